import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { FIGURE_NAMES } from "../../src/report/figures/index.js";
import { claimRow, claimSchema, figureOf } from "../../src/study/experiment/claims.js";
import { readExperiment } from "../../src/study/experiment/file.js";
import { cli, json } from "../helpers/cli.js";
import { corpusLines } from "../helpers/corpus.js";
import { fileWith, folderWith, jsonl, ROOT } from "../helpers/files.js";

const MINE = `version: 1
title: Late <b>turns</b>
input: traffic.jsonl
policies: [after-turn]
grid:
  after_turn.turn: [1, 1000]
  models.CHEAP.turns_multiplier: "1:2:1"
figures: [grid]
claims:
  - claim: turn 1 is always strong
    table: grid
    column: cost_over_strong
    where: { after_turn.turn: 1 }
    at_least: 1
`;

describe("a claim", () => {
  const grid = [
    { policy: "a", t2: 0.5, cost_per_1k_sessions: 10 },
    { policy: "a", t2: 0.7, cost_per_1k_sessions: 6 },
    { policy: "b", t2: 0.5, cost_per_1k_sessions: 40 },
    { policy: "b", t2: 0.7, cost_per_1k_sessions: 8 },
    { policy: "c", t2: 0.7, cost_per_1k_sessions: null },
  ];
  const claimOf = (more) =>
    claimSchema.parse({ claim: "it is so", table: "grid", column: "cost_per_1k_sessions", ...more });

  test.each([
    [{ where: { policy: "a" }, at_most: 7 }, 10],
    [{ where: { policy: "a" }, at_least: 7 }, 6],
    [{ where: { policy: "a" }, over: { policy: "b" }, at_most: 1 }, 0.75],
    [{ where: { policy: "a", t2: 0.5 }, saving_against: { policy: "b" }, at_least: 0 }, 0.75],
    [{ where: { policy: "a" }, over: { t2: 0.7 }, published: 1 }, 10 / 6],
    [{ where: { policy: "z" }, at_most: 7 }, null],
    [{ where: { t2: 0.7 }, at_most: 9 }, null],
  ])("%j has the figure of its worst row, %s", (more, figure) => {
    expect(figureOf(claimOf(more), { grid })).toBe(figure);
  });

  test("is judged on the first seed, and an unknown figure never holds", () => {
    expect(claimRow(claimOf({ at_most: 2 }), [1, 3, null, 2])).toMatchObject({
      holds: true,
      seeds: 4,
      seeds_holding: 2,
      seeds_mean: 2,
    });
    expect(claimRow(claimOf({ at_most: 2 }), [null]).holds).toBe(false);
  });
});

test.each([
  ["version: 1", "version: 2", /mine\.yaml:1: .*version 1/],
  ["policies:", "polices:", /:4: unknown key "polices"/],
  ["after_turn.turn: [", "after_turn.trun: [", /:6: unknown setting "after_turn\.trun"/],
  ["[1, 1000]", "[0, 1000]", /:6: after_turn\.turn/],
  ['"1:2:1"', '"1:2"', /:7: .*FROM:TO:STEP/],
  ["[grid]", "[grids]", /:8: no such figure/],
  ["table: grid", "table: grids", /:11: .*no table is named "grids"/],
  ["column: cost_over_strong", "column: policy", /:12: .*expected one of seeds, /],
  ["    at_least: 1\n", "", /:10: .*needs at_least or at_most/],
  [
    "{ after_turn.turn: 1 }",
    "{ after_turn.trun: 1 }",
    /:13: the grid has no setting or column "after_turn\.trun"/,
  ],
  ["at_least: 1", "at_least: 1\n    at_most: 0", /:14: .*above at_most/],
  ["figures:", "prevalences: [0.5]\nfigures:", /:8: no analysis uses the prevalences/],
  [
    "figures:",
    "strikes.needed: 1\nfigures:",
    /:8: unknown key "strikes\.needed"; in a file, nest it under strikes/,
  ],
  ["figures:", "corpus: { overlap: 1 }\nfigures:", /:3: an input takes the place of the corpus/],
  ["figures:", "analyses: [main]\nfigures:", /:8: no analysis uses the grid/],
])("an experiment with %j as %j is refused by its line", (good, bad, message) => {
  expect(() => readExperiment(fileWith(MINE.replace(good, bad), "mine.yaml"), FIGURE_NAMES)).toThrow(message);
});

test.each(readdirSync(join(ROOT, "experiments")))("the shipped %s is an experiment", (name) => {
  expect(readExperiment(join(ROOT, "experiments", name), FIGURE_NAMES).settings.version).toBe(1);
});

test("report runs an experiment from another folder, and --check names the cell that moved", async () => {
  const cwd = folderWith({
    "lab/mine.yaml": MINE,
    "lab/traffic.jsonl": jsonl(corpusLines({ sessions: 20 })),
  });
  const args = ["report", "--experiment", "lab/mine.yaml"];
  const { answer, tables } = await json(args, { cwd });
  expect([answer[0], tables.grid.length]).toEqual(["Claims that hold in this simulation: 1 of 1.", 4]);
  expect(answer.filter((sentence) => /1,000 sessions|would cost/.test(sentence))).toEqual([answer[1]]);
  const out = join(cwd, "reports", "mine");
  expect(readdirSync(out).filter((name) => name.endsWith(".svg"))).toEqual(["grid.svg"]);
  expect(readFileSync(join(out, "report.html"), "utf8")).toContain("Late &lt;b&gt;turns");

  const stored = readFileSync(join(out, "grid.csv"), "utf8");
  writeFileSync(join(out, "grid.csv"), stored.replaceAll("\n", "\r\n"));
  expect((await cli([...args, "--check"], { cwd })).code).toBe(0);
  const cost = tables.grid[2].cost_per_1k_sessions;
  writeFileSync(join(out, "grid.csv"), stored.replace(`1000,1,1,${cost}`, "1000,1,1,9.5"));
  const moved = await cli([...args, "--check"], { cwd });
  expect([moved.code, moved.stderr.split("\n").filter((line) => line.startsWith("check failed"))]).toEqual([
    1,
    [
      `check failed: reports/mine/grid.csv differs at line 4 (policy=after-turn, after_turn.turn=1000, models.CHEAP.turns_multiplier=1): cost_per_1k_sessions was 9.5, and is now ${cost}`,
    ],
  ]);
});

test("a claim that fails is named, exits 1, and is read on every seed", async () => {
  const text =
    "corpus: { sessions: 20 }\nseeds: 3\nclaims:\n  - { claim: it is small, table: input, column: sessions, at_most: 19 }\n";
  const { code, stdout, stderr } = await cli([
    "report",
    "--experiment",
    fileWith(text, "small.yaml"),
    "--out",
    folderWith(),
    "--json",
  ]);
  expect([code, stderr]).toEqual([
    1,
    expect.stringContaining('check failed: "it is small": it is 20, which is over 19'),
  ]);
  expect(JSON.parse(stdout).tables.claims).toMatchObject([{ seeds: 3, seeds_holding: 0, seeds_min: 20 }]);
});
