import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { grid } from "./grid.mjs";
import { growth } from "./growth.mjs";
import { memory, overlap } from "./memory.mjs";
import { readers } from "./readers.mjs";
import { reading } from "./reading.mjs";
import { release } from "./release.mjs";
import { replaying } from "./replaying.mjs";
import { serving } from "./serving.mjs";

const PARTS = { reading, readers, replaying, grid, release, growth, serving, overlap, memory };

const { values, positionals } = parseArgs({
  options: { logs: { type: "string" }, release: { type: "string" }, turns: { type: "string" } },
  allowPositionals: true,
});
const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`no part is named ${unknown}; there are ${Object.keys(PARTS).join(", ")}`);

// The real logs that the tests use, where they are present.
const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const data = process.env.ORCA_TEST_DATA ?? inProject("../shared/data");
const real = join(data, "claude-code");
const source = values.logs ?? (existsSync(real) ? real : inProject("corpora/logs/claude-code.jsonl"));

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`);
console.log(`Inputs are built from ${relative(".", source)}\n`);
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  const scratch = mkdtempSync(join(tmpdir(), "orca-bench-"));
  process.env.XDG_CACHE_HOME = join(scratch, "cache");
  try {
    await PARTS[name](source, scratch, { ...values, data });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
