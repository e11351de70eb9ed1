import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

// The package as a user has it, in the working folder.
export const BIN = "node_modules/.bin/orca-replay";
export const LOGS = "node_modules/orca-replay/corpora/logs";

export const run = (args, env) => spawnSync(BIN, args, { encoding: "utf8", env });

export function tables(args, env) {
  const { status, stdout, stderr } = run([...args, "--json"], env);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout).tables;
}
