import { resolveConfig } from "../config/resolve.js";
import { writeFolder } from "../report/out-folder.js";
import { corpusLog } from "../study/corpus/log.js";
import { InputError } from "../support/errors.js";
import type { JsonObject } from "../support/json.js";
import { writeLines } from "../support/write-file.js";
import type { Flags } from "./flags.js";
import { refuseForeignFile } from "./overwrite.js";
import { ownSettings } from "./own-settings.js";

interface CorpusFlags extends Flags {
  output?: string;
  like?: string[];
  recipeOut?: string;
}

const A_CORPUS = /^\{"timestamp":"[^"]+","request_id":"s\d+-1",.*"model":"auto"/;
const MOST_BYTES_IN_A_FOLDER = 2 ** 30;
const FITTING_FLAGS = [
  "recipeOut",
  "json",
  "details",
  "cheap",
  "strong",
  "workers",
  "format",
  "since",
  "until",
] as const;

function* linesOf(requests: Iterable<JsonObject>): Generator<string> {
  for (const request of requests) yield JSON.stringify(request);
}

/** A folder is written all at once, so its files must fit in memory. */
function joined(lines: Iterable<string>): Buffer {
  const parts: Buffer[] = [];
  let bytes = 0;
  for (const line of lines) {
    parts.push(Buffer.from(`${line}\n`));
    bytes += line.length;
    if (bytes > MOST_BYTES_IN_A_FOLDER)
      throw new InputError("this corpus is over 1 GB, too large for --out; use -o FILE");
  }
  return Buffer.concat(parts);
}

export async function corpus(flags: CorpusFlags): Promise<void> {
  if (flags.like !== undefined) return (await import("./corpus-like.js")).corpusLike(flags.like, flags);
  const stray = FITTING_FLAGS.find((flag) => flags[flag] !== undefined);
  if (stray !== undefined) throw new InputError(`--${stray.replace("Out", "-out")} needs --like LOGS`);
  if (flags.output !== undefined) await refuseForeignFile(flags.output, A_CORPUS);
  const lines = linesOf(corpusLog(resolveConfig("corpus", ownSettings(flags))));
  if (flags.out === undefined) await writeLines(flags.output ?? "-", lines);
  else writeFolder(flags.out, "corpus", new Map([["corpus.jsonl", joined(lines)]]));
}
