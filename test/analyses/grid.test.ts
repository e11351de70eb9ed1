import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runGrid } from "../../src/analyses/grid/index.js";
import { runMain } from "../../src/analyses/main/replays.js";
import { afterTurn } from "../../src/routing/policies/after-turn.js";
import { escalation } from "../../src/routing/policies/escalation.js";
import { corpusContext } from "../../src/run/corpus.js";
import { byKey, expectRefusal, json, tables } from "../helpers/cli.js";
import { corpusLines, recipeWith, sameSessions } from "../helpers/corpus.js";
import { fileWith, folderWith, jsonl } from "../helpers/files.js";

const SMALL = { corpus: { sessions: 60 } };
const gridOf = async (own, policies, axes, seeds = 1) =>
  (await runGrid(corpusContext(own), policies, axes, seeds)).tables.grid;
const flagsOf = (axes) =>
  Object.entries(axes).flatMap(([key, values]) => ["--param", key, "--values", values]);

test("has a row for each point, priced by hand", async () => {
  const traffic = { opening_tokens: [1000], growth_tokens: [[0]], output_tokens: [1] };
  const recipe = recipeWith([sameSessions(5, [["agent_prompt", 2]], traffic)]);
  const axes = { "models.CHEAP.turns_multiplier": [1, 3], "corpus.opening_tokens": [0, 9000] };
  const rows = await gridOf({ corpus: { recipe }, after_turn: { turn: 9 } }, [afterTurn], axes);
  // A session sends its prompt at $0.25, reads it again at a tenth of that, and puts out twice 500 tokens at $2.
  const per1k = (tokens) => (tokens * 0.275 + 2000) / 1000;
  expect(
    rows.map((row) => [
      row["models.CHEAP.turns_multiplier"],
      row["corpus.opening_tokens"],
      row.cost_per_1k_sessions,
    ]),
  ).toEqual(
    [
      [1, 0, per1k(1000)],
      [1, 9000, per1k(10_000)],
      [3, 0, 3 * per1k(1000)],
      [3, 9000, 3 * per1k(10_000)],
    ].map(([turns, opening, cost]) => [turns, opening, expect.closeTo(cost, 9)]),
  );
});

test("a point is the mean of main over its seeds, and more seeds narrow its interval", async () => {
  const axes = { delta_threshold: [0.5] };
  const [[one], [four]] = [
    await gridOf({ ...SMALL, seed: 5 }, [escalation], axes),
    await gridOf({ ...SMALL, seed: 5 }, [escalation], axes, 4),
  ];
  let total = 0;
  for (const seed of [5, 6, 7, 8]) {
    const { tables } = await runMain(corpusContext({ ...SMALL, seed, delta_threshold: 0.5 }));
    total += byKey(tables.policies, "policy").escalation.cost_per_1k_sessions;
  }
  expect(four.cost_per_1k_sessions).toBeCloseTo(total / 4, 9);
  const width = (row) => row.cost_per_1k_sessions_high - row.cost_per_1k_sessions_low;
  expect(width(four) / width(one)).toBeGreaterThan(0.3);
  expect(width(four) / width(one)).toBeLessThan(0.7);
});

test("on logs, more seeds do not pass for more sessions", async () => {
  const args = [
    "sweep",
    fileWith(jsonl(corpusLines(SMALL.corpus))),
    ...flagsOf({ t2: "0.6", difficult_turns: "2" }),
  ];
  const [[one], [five]] = [(await tables(args)).grid, (await tables([...args, "--seeds", "5"])).grid];
  expect(one.false_alarm_rate_high).toBeGreaterThan(0.05);
  for (const column of ["cost_per_1k_sessions_high", "catch_rate_low", "false_alarm_rate_high"])
    expect(five[column]).toBeCloseTo(one[column], 5);
});

test("a price of the strong model moves its own yardstick, in a plain sweep as in a grid", async () => {
  const args = [
    "sweep",
    "--set",
    "corpus.sessions=20",
    "--policy",
    "strong",
    ...flagsOf({ "models.STRONG.output": "25,50" }),
  ];
  for (const more of [[], ["--seeds", "2"]]) {
    const { grid } = await tables([...args, ...more]);
    expect(grid[1].cost_per_1k_sessions).toBeGreaterThan(grid[0].cost_per_1k_sessions);
    expect(grid.map((row) => row.cost_over_strong)).toEqual([1, 1]);
  }
});

test("two settings give a heat map, the same on any number of threads, and an idle setting is named", async () => {
  const [one, two] = [folderWith(), folderWith()];
  const args = [
    "sweep",
    "--set",
    "corpus.sessions=30",
    "--seeds",
    "2",
    ...flagsOf({ "corpus.overlap": "0,1", "stall.repeats": "2,3" }),
    "--policy",
    "escalation",
  ];
  const { answer } = await json([...args, "--workers", "1", "--out", one]);
  await json([...args, "--workers", "2", "--out", two]);
  expect(answer.filter((sentence) => sentence.startsWith("No value"))).toEqual([
    "No value of stall.repeats changes anything here.",
  ]);
  for (const name of ["grid.csv", "grid.svg", "grid.pdf", "grid.vl.json"])
    expect(readFileSync(join(two, name))).toEqual(readFileSync(join(one, name)));
  expect(readFileSync(join(one, "grid.csv"), "utf8")).toMatch(
    /^policy,corpus\.overlap,stall\.repeats,seeds,.*\nescalation,0,2,2,/,
  );
  const [cost] = JSON.parse(readFileSync(join(one, "grid.vl.json"), "utf8")).vconcat;
  expect([cost.layer[0].mark, cost.encoding.x.title, cost.encoding.y.title, cost.data.values.length]).toEqual(
    ["rect", "corpus.overlap", "stall.repeats", 4],
  );
});

test.each([
  [["--param", "t1", "--param", "t2", "--values", "0.1"], /one --values for each --param/],
  [[...flagsOf({ t1: "0.1" }), ...flagsOf({ t1: "0.2" })], /given twice/],
  [flagsOf({ t1: "0.1,0.6", t2: "0.5,0.7" }), /t1 \(0\.6\) is above t2 \(0\.5\)/],
  [flagsOf({ t1: "0:1:0.005", t2: "0:1:0.005" }), /40,401 points, and the limit is 10,000/],
  [["corpora/logs", ...flagsOf({ "corpus.overlap": "0,1" })], /cannot change your logs/],
  [["--seeds", "0"], /--seeds 0/],
  [["--seeds", "2", "--labels", "corpora/labels.csv"], /--labels are of one corpus/],
])("sweep refuses %j", (args, message) => expectRefusal(["sweep", ...args], message));
