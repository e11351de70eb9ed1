import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { copyLogs } from "./inputs.mjs";
import { atMost, cli, medians, PROJECT, peakMegabytes, run, seconds, withoutTarget } from "./measure.mjs";

const PEER = "ccusage@20.0.24";

function installPeer(scratch) {
  const prefix = join(scratch, "peer");
  run("npm", ["install", "--no-save", "--prefix", prefix, PEER]);
  return join(prefix, "node_modules", ".bin", "ccusage");
}

export async function reading(source, scratch) {
  const [small, large, trace] = ["small", "large", "trace.jsonl"].map((name) => join(scratch, name));
  const { copies } = copyLogs(source, small, { leastBytes: 30e6 });
  const { bytes } = copyLogs(source, large, { copies: 10 * copies });
  const cached = (folder) => ["ingest", folder, "-o", trace];
  // A first read is timed with --no-cache.
  const ingest = (folder, ...flags) => [...cached(folder), "--no-cache", ...flags];
  const peer = installPeer(scratch);
  const env = { ...process.env, CLAUDE_CONFIG_DIR: large };

  const [theirs, ours, oneThread, tenth, repeated, parsing] = await medians(5, [
    () => run(peer, ["claude", "daily", "--offline", "--json"], { env }),
    () => cli(...ingest(large)),
    () => cli(...ingest(large, "--workers", "1")),
    () => cli(...ingest(small)),
    // The first round fills the cache, and the median passes over it.
    () => cli(...cached(large)),
    () => run(process.execPath, [join(PROJECT, "bench", "parse-only.mjs"), large]),
  ]);
  atMost(
    2,
    `ingest of ${Math.round(bytes / 1e6)} MB, over ccusage`,
    ours / theirs,
    `${seconds(ours, theirs)}; one thread ${seconds(oneThread)}`,
  );
  const floor = parsing / availableParallelism();
  withoutTarget("its floor: parsing alone, on every core", floor / theirs, `one thread ${seconds(parsing)}`);
  atMost(500, "its peak memory, MB", await peakMegabytes(...ingest(large)));
  const inThreads = readFileSync(trace);
  cli(...ingest(large, "--workers", "1"));
  assert(inThreads.equals(readFileSync(trace)), "the trace depends on the number of workers");
  cli(...cached(large));
  assert(inThreads.equals(readFileSync(trace)), "the trace depends on the cache");
  atMost(1, "a repeated ingest, over ccusage", repeated / theirs, seconds(repeated, theirs));
  atMost(12, "ten times the bytes of logs", ours / tenth, seconds(ours, tenth));
}
