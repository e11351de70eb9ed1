import { expect, it } from "vitest";
import { compareArms } from "../../src/analyses/compare/arms/index.js";
import { callsRatios, settingEvidence } from "../../src/analyses/evidence/index.js";
import { readOutcomes } from "../../src/labels/outcomes/read.js";
import { expectRefusal, json, tables } from "../helpers/cli.js";
import { fileWith } from "../helpers/files.js";

const fileOf = (lines) => fileWith(["task,model,arm,trial,passed,cost,calls", ...lines].join("\n"));
const rowsOf = (lines) =>
  compareArms(readOutcomes(fileOf(lines)).rows, { baseline: "plain", seed: 1, margin: 0.05 }).tables
    .arm_differences;
const runs = (arm, tasks, costOf, passes = (_) => true) =>
  Array.from({ length: tasks }, (_, task) => `t${task},m,${arm},1,${passes(task)},${costOf(task)},4`);

it("averages a task's trials, and leaves out unknown results and unpaired tasks", () => {
  const lines =
    "a,m,plain,1,1,4,10 a,m,x,1,1,1,4 a,m,x,2,0,3,6 b,m,plain,1,1,6,10 b,m,x,1,1,1,25 b,m,x,2,,90,1 c,m,plain,1,1,50,9 c,m,x,1,,1,1";
  // The costs are (2 + 1) / (4 + 6), the calls (5 + 25) / 20, and the outcomes (-0.5 + 0) / 2.
  expect(rowsOf(lines.split(" "))).toMatchObject([
    {
      arm: "x",
      model: "m",
      cost_ratio: 0.3,
      cost_ratio_low: null,
      calls_ratio: 1.5,
      solved_difference: -0.25,
      verdict: "cannot be told",
    },
  ]);
});

it.each([
  ["better", 200, 0.5, () => true],
  ["cheaper", 10, 0.5, () => true],
  ["trade-off", 200, 0.5, (task) => task % 2 === 0],
  ["worse", 200, 2, () => true],
  ["worse", 200, 1, (task) => task % 2 === 0],
])("says %s of %d tasks at %d times the cost", (verdict, tasks, cost, passes) => {
  expect(rowsOf([...runs("plain", tasks, () => 1), ...runs("x", tasks, () => cost, passes)])[0].verdict).toBe(
    verdict,
  );
});

it("asks more of an arm that is one of many", () => {
  // The mean is 0.9 with a standard error of 0.04: beyond 1.96 errors, and within the 3.02 that 20 arms need.
  const two = [...runs("plain", 100, () => 1), ...runs("a", 100, (task) => (task % 2 ? 0.5 : 1.3))];
  const others = Array.from({ length: 19 }, (_, arm) => runs(`b${arm}`, 5, () => 1)).flat();
  const [[alone], [among]] = [rowsOf(two), rowsOf([...two, ...others])];
  expect(alone.verdict).toBe("better");
  expect(among).toEqual({ ...alone, verdict: "cannot be told" });
});

it("compares arms from the command line, and models on the plain arm alone", async () => {
  const file = fileOf(["a,m,,1,1,4,", "a,m,x,1,1,1,", "a,n,,1,1,8,", "a,n,x,1,1,4,"]);
  expect((await tables(["compare", file, "--baseline", "x"])).arm_differences).toMatchObject([
    { arm: "baseline", model: "m", cost_ratio: 4, calls_ratio: null },
    { arm: "baseline", model: "n", cost_ratio: 2 },
  ]);
  expect((await tables(["compare", file, "--cheap", "m", "--strong", "n"])).pair[0].cost_ratio).toBe(0.5);
  await expectRefusal(["compare", file, "--baseline", "y"], /no arm "y".*baseline, x/);
});

it("cites public runs only for the families that they tried", () => {
  expect(settingEvidence("shell")).toMatch(/10 of 12 add-ons.* 0\.92 to 1\.0[34] times/);
  expect(settingEvidence("compaction")).toMatch(/5 models.* 0\.42 to 0\.98 times/);
  expect(callsRatios("compaction")).toHaveLength(5);
  expect([settingEvidence("effort"), callsRatios("effort")]).toEqual([null, []]);
});

it("calls an arm worse that costs more on every task, though one task is half of the bill", () => {
  const plain = runs("plain", 17, (task) => (task === 0 ? 16 : 1));
  const dear = runs("a", 17, (task) => (task === 0 ? 64 : 1.2 + task / 20));
  const others = Array.from({ length: 11 }, (_, arm) => runs(`b${arm}`, 5, () => 1)).flat();
  expect(rowsOf([...plain, ...dear, ...others])[0].verdict).toBe("worse");
});

it("gives no verdict on a saving that only the costliest task shows", () => {
  const plain = runs("plain", 17, (task) => (task === 0 ? 1000 : 1));
  const lucky = runs("a", 17, (task) => (task === 0 ? 900 : 0.6 + task / 25));
  expect(rowsOf([...plain, ...lucky])[0].verdict).toBe("cannot be told");
});

/** The arm solves 100 of 130 tasks at half the cost, and the other 30 of its runs end with this status. */
function pilotFile(status, model) {
  const lines = Array.from({ length: 130 }, (_, task) => [
    `${task},m,baseline,true,1,passed`,
    task < 100 ? `${task},${model},a,true,0.5,passed` : `${task},${model},a,,3,${status}`,
  ]);
  return fileWith(["task,model,arm,passed,cost,status", ...lines.flat()].join("\n"));
}

it.each([
  ["arms", "m", "arm_differences", []],
  ["models", "n", "pair", ["--cheap", "n", "--strong", "m"]],
])("counts a pilot's stopped runs against their arm, in comparing %s", async (_, model, table, flags) => {
  const compared = (status) => json(["compare", pilotFile(status, model), ...flags]);
  const [stopped, erred] = await Promise.all([compared("over its share"), compared("agent error")]);
  expect(stopped.tables[table][0].solved_difference).toBeCloseTo(-30 / 130, 6);
  expect(stopped.tables[table][0].cost_ratio).toBeCloseTo((50 + 90) / 130, 6);
  expect(stopped.answer.join(" ")).toMatch(/^Stay on .*count each stopped run/);
  expect(stopped.warnings.join()).not.toMatch(/ignored the column|Left out/);
  expect(erred.tables[table][0]).toMatchObject({ solved_difference: 0, cost_ratio: 0.5 });
  expect(erred.answer[0]).toMatch(/^Switch to /);
});
