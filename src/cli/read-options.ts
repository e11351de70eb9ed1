import { join } from "node:path";
import type { ReadOptions } from "../logs/read-logs.js";
import { parseIsoTime } from "../logs/time.js";
import { DAY_MS } from "../support/durations.js";
import { InputError } from "../support/errors.js";
import type { Flags } from "./flags.js";
import { ProgressBar } from "./progress-bar.js";

function boundOf(flag: "since" | "until", text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const time = parseIsoTime(text);
  if (Number.isNaN(time))
    throw new InputError(`--${flag} ${text}: expected a date such as 2026-08-14, or an ISO time`);
  return flag === "until" && !text.includes(":") ? time + DAY_MS : time;
}

export function workersOf({ workers }: Flags): number | undefined {
  if (workers === undefined) return undefined;
  if (/^[1-9]\d{0,2}$/.test(workers)) return Number(workers);
  throw new InputError(`--workers ${workers}: expected a whole number from 1 to 999`);
}

/** A user who has no home folder gets no cache. */
async function cacheFolder(): Promise<string | undefined> {
  // env-paths heeds this variable only on Linux.
  if (process.env.XDG_CACHE_HOME) return join(process.env.XDG_CACHE_HOME, "orca-replay");
  const paths = await import("env-paths").catch(() => undefined);
  return paths?.default("orca-replay", { suffix: "" }).cache;
}

/** Runs `read` with the flags that narrow and speed up reading, under a progress bar. */
export async function withReadOptions<Read>(
  flags: Flags,
  read: (options: ReadOptions) => Promise<Read>,
): Promise<Read> {
  const bar = new ProgressBar();
  try {
    return await read({
      workers: workersOf(flags),
      format: flags.format,
      cache: flags.cache === false ? undefined : await cacheFolder(),
      since: boundOf("since", flags.since),
      until: boundOf("until", flags.until),
      onProgress: (bytesRead, bytesInAll) => bar.update(bytesRead, bytesInAll),
    });
  } finally {
    bar.clear();
  }
}
