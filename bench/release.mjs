import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { median } from "d3-array";
import { byTime, writeTrace } from "./inputs.mjs";
import { atMost, binOf, medians, PROJECT, run, seconds } from "./measure.mjs";

const RELEASE = "d839c1a";
const [SESSIONS, TURNS_EACH] = [2000, 50];
const MILLION_SESSIONS = 1e6 / TURNS_EACH;

/** Needs the git history. `npm ci` builds too, through the package's `prepare`. */
function buildRelease(scratch) {
  const [folder, archive] = ["release", "release.tar"].map((name) => join(scratch, name));
  mkdirSync(folder);
  run("git", ["archive", "--output", archive, RELEASE], { cwd: PROJECT });
  run("tar", ["-xf", archive, "-C", folder]);
  run("npm", ["ci"], { cwd: folder });
  return folder;
}

/** Each version has a process of its own, so that neither inherits the other's heap or compiled code. */
function timeReplay(version, folder, trace) {
  const { stdout } = run(process.execPath, [
    join(PROJECT, "bench", "time-replay.mjs"),
    version,
    folder,
    trace,
  ]);
  const timed = JSON.parse(stdout);
  assert.equal(timed.turns, SESSIONS * TURNS_EACH, `the ${version} version did not read every turn`);
  return timed.seconds;
}

export async function release(source, scratch, options) {
  const built = options.release ?? buildRelease(scratch);
  const trace = await writeTrace(source, join(scratch, "trace.jsonl"), SESSIONS, TURNS_EACH);

  const rounds = Array.from({ length: 7 }, () => ({
    now: timeReplay("current", PROJECT, trace),
    before: timeReplay("release", built, trace),
  }));
  const [now, before] = ["now", "before"].map((key) => median(rounds, (round) => round[key]));
  atMost(0.5, `escalation's replay alone, over ${RELEASE}`, now / before, seconds(now, before));

  const million = join(scratch, "million.jsonl");
  for (const [name, order] of [
    [`main on a million turns, over ${RELEASE}`],
    ["the same, with its sessions interleaved", byTime],
  ]) {
    await writeTrace(source, million, MILLION_SESSIONS, TURNS_EACH, order);
    const mains = await medians(
      3,
      [PROJECT, built].map((folder) => () => run(process.execPath, [binOf(folder), "main", million])),
    );
    atMost(0.5, name, mains[0] / mains[1], seconds(...mains));
  }
}
