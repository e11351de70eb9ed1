import { readdirSync } from "node:fs";
import { join } from "node:path";
import { mean } from "d3-array";
import { describe, expect, test } from "vitest";
import { attemptsOf } from "../../src/analyses/compare/attempts.js";
import { runCompare } from "../../src/analyses/compare/index.js";
import { findBuiltIn } from "../../src/routing/policies/index.js";
import { Rng } from "../../src/stats/rng.js";
import { byKey, expectRefusal, json } from "../helpers/cli.js";
import { HARD } from "../helpers/engine.js";
import { DATA, fileWith, folderWith, hasData } from "../helpers/files.js";
import { calls, contextWith, times } from "../helpers/runs.js";

const BLANK = { cost: null, calls: null, trial: null, group: null, session: null };
const run = (task, model, passed, cost = null, more = {}) => ({
  ...BLANK,
  task,
  model,
  passed,
  cost,
  ...more,
});

async function compare(
  rows,
  { settings = {}, policies = [], logs = [], pair = { cheap: "weak", strong: "best" } } = {},
) {
  const context = contextWith(logs, settings);
  const { attempts, warnings } = attemptsOf(context, rows);
  const found = await runCompare(context, attempts, { ...pair, policies: policies.map(findBuiltIn) });
  const { tables, answer } = found;
  return {
    ...tables,
    answer,
    warnings: [...warnings, ...found.warnings],
    pair: tables.pair[0],
    strategies: byKey(tables.strategies, "strategy"),
  };
}

const near = (figures) =>
  Object.fromEntries(Object.entries(figures).map(([name, n]) => [name, expect.closeTo(n, 9)]));

// Cheap solves 40% for $2 a task and strong 60% for $5, so a mix gains 20 points for $3.
const TABLE = [
  ["a", true, 1, 2, true, 4],
  ["b", true, 1, 2, false, 4],
  ["c", false, 3, 6, true, 4],
  ["d", false, 3, 6, false, 8],
  ["e", false, 2, 4, true, 5],
];
const rowsOf = (table) =>
  table.flatMap(([task, passed, cost, calls, rescued, price]) => [
    run(task, "weak", passed, cost, { calls, session: task }),
    run(task, "best", rescued, price),
  ]);
const ROWS = rowsOf(TABLE);
const mixAt = (cost) => 0.4 + (0.2 * (cost - 2)) / 3;

describe("a table worked by hand", () => {
  test("models and pair", async () => {
    const { models, pair } = await compare(ROWS);
    expect(models).toMatchObject([
      {
        model: "best",
        on_frontier: true,
        ...near({ solved: 0.6, cost_per_task: 5, cost_per_solved: 25 / 3 }),
      },
      { model: "weak", on_frontier: true, ...near({ solved: 0.4, cost_per_task: 2, cost_per_solved: 5 }) },
    ]);
    // The differences 0, 1, -1, 0, -1 have a variance of 0.56, and (3 + 2) / 7 - 1 / 49 with a pair added.
    expect(pair).toMatchObject({
      ...near({
        tasks: 5,
        both: 1,
        cheap_only: 1,
        strong_only: 2,
        neither: 1,
        solved_difference: -0.2,
        cost_ratio: 0.4,
      }),
      list_price_ratio: null,
      tasks_needed: Math.ceil((34 / 49) * (1.959964 / 0.05) ** 2),
    });
  });

  test.each([
    ["cheap", {}, 0.4, 2, 0, 0],
    ["strong", {}, 0.6, 5, 1, 0],
    ["oracle", {}, 0.8, (1 + 1 + 4 + 3 + 5) / 5, 0.4, 0.8 - mixAt(2.8)],
    ["retry", {}, 0.8, (10 + 4 + 8 + 5) / 5, 0.6, 0.2],
    // A checker that tosses a coin sends half of the tasks on, and both models solve their share.
    [
      "retry",
      { checker_cost: 0.1, checker_miss_rate: 0.5, checker_false_alarm_rate: 0.5 },
      0.5,
      4.6,
      0.5,
      0.5 - mixAt(4.6),
    ],
    ["spend-cap", { spend_cap: 2 }, 0.6, (1 + 1 + 6 + 10 + 2) / 5, 0.4, 0.6 - mixAt(4)],
    ["turn-cap", { turn_cap: 3 }, 0.8, (1 + 1 + 5.5 + 9.5 + 6.5) / 5, 0.6, 0.8 - mixAt(4.7)],
    [
      "turn-cap",
      { turn_cap: 3, handover: { recovery: 0.5, cost: 0.5 } },
      0.6,
      (2 + 4.5 + 8.5) / 5,
      0.6,
      0.6 - mixAt(3),
    ],
  ])("%s with %j", async (name, settings, solved, cost_per_task, strong_share, over_mix) => {
    const { strategies } = await compare(ROWS, { settings: { compare: settings } });
    expect(strategies[name]).toMatchObject(near({ solved, cost_per_task, strong_share, over_mix }));
    expect(/handover/.test(strategies[name].assumes)).toBe("handover" in settings);
    expect(strategies[name].verdict).not.toBe("better");
  });

  test("a policy restarts at the turn where it fires, and pays for the turns before", async () => {
    const logs = TABLE.flatMap(([task, , , turns]) => calls(task, times(turns)));
    const { strategies } = await compare(ROWS, {
      logs,
      policies: ["after-turn"],
      settings: { after_turn: { turn: 4 } },
    });
    expect(strategies["after-turn"]).toMatchObject(
      near({ solved: 0.8, cost_per_task: 4.7, strong_share: 0.6 }),
    );
  });

  test("the best ladder takes in a third model", async () => {
    const copies = Array.from({ length: 10 }, (_, copy) =>
      TABLE.map(([task, ...rest]) => [`${task}${copy}`, ...rest]),
    ).flat();
    const third = copies.map(([task]) => run(task, "tiny", /^[cde]/.test(task), 0.5));
    const { strategies } = await compare([...rowsOf(copies), ...third]);
    // It solves c, d and e for $0.50, and weak then solves a and b for $1.
    expect(strategies.ladder).toMatchObject({
      setting: "tiny, then weak",
      cross_validated: true,
      verdict: "better",
      ...near({ solved: 1, cost_per_task: 0.9 }),
    });
  });
});

test("gives no credit for beating a cheap model that is both worse and costlier", async () => {
  // Strong solves everything for $1, so nothing can improve on it.
  const rows = rowsOf(Array.from({ length: 40 }, (_, i) => [`t${i}`, i < 10, i < 10 ? 0.1 : 4, 1, true, 1]));
  const { strategies, answer } = await compare(rows, { settings: { compare: { spend_cap: 2 } } });
  expect(strategies.retry).toMatchObject({ over_mix: 0, verdict: "cannot be told" });
  expect(strategies["spend-cap"]).toMatchObject({ solved: 1, verdict: "dominated" });
  expect(answer[0]).toMatch(/^Stay on best/);
});

test("trials are averaged by task, and an unknown verdict is no failure", async () => {
  const trials = [true, true, true, false, null].map((passed) => run("a", "weak", passed));
  const rest = [
    run("b", "weak", false),
    run("a", "best", true),
    run("b", "best", true),
    run("c", "best", true),
  ];
  const { pair, strategies, warnings } = await compare([...trials, ...rest]);
  expect(pair).toMatchObject({
    tasks: 2,
    both: 0.75,
    strong_only: 1.25,
    solved_difference: -0.625,
    cost_ratio: null,
  });
  expect(strategies.retry).toMatchObject({ solved: 1, cost_per_task: null, over_mix: null, verdict: null });
  expect(warnings.join()).toMatch(/1 run with no verdict \(a on weak\).*2 model names.*1 task \(c\)/);
});

describe("runs with no cost", () => {
  // Weak passes 30 tasks for $1 each and fails 10 for $3 each. Best passes all for $5.
  const pilot = (missing, written = null) =>
    rowsOf(
      Array.from({ length: 40 }, (_, i) => [
        `t${i}`,
        i >= 10,
        i < missing ? written : i < 10 ? 3 : 1,
        1,
        true,
        5,
      ]),
    );

  test("up to 5% cost what runs with their verdict do, and every task counts", async () => {
    const { models, pair, strategies, answer } = await compare(pilot(2));
    expect(models[1]).toMatchObject(
      near({ tasks: 40, solved: 0.75, cost_per_task: 1.5, cost_per_solved: 2 }),
    );
    expect(pair).toMatchObject(near({ tasks: 40, cost_ratio: 0.3 }));
    expect(strategies.retry).toMatchObject(near({ tasks: 40, solved: 1, cost_per_task: 1.5 + 5 / 4 }));
    expect(answer[2]).toContain("an assumed cost for 2 runs");
  });

  test("one on a task that cost the other model four times as much costs four times as much", async () => {
    const rows = pilot(1).map((row) =>
      row.task === "t0" && row.model === "best" ? { ...row, cost: 20 } : row,
    );
    expect((await compare(rows)).pair.cost_ratio).toBeCloseTo((30 + 9 * 3 + 12) / (39 * 5 + 20), 9);
  });

  test("a $0 of a run that surely made calls is one of them, and discredits the model's other zeros", async () => {
    const costOf = async (rows) => (await compare(rows)).models[1].cost_per_task;
    const withCalls = (made) => pilot(2, 0).map((row) => (row.cost === 0 ? { ...row, calls: made } : row));
    // Thirty passes cost $1 each, and ten failures $3.
    expect(await costOf(withCalls(7))).toBeCloseTo(60 / 40, 9);
    expect(await costOf(withCalls(0))).toBeCloseTo(54 / 40, 9);
    const freePass = pilot(1, 0).map((row) =>
      row.task === "t39" && row.model === "weak" ? { ...row, cost: 0 } : row,
    );
    expect(await costOf(freePass)).toBeCloseTo(60 / 40, 9);
  });

  const asTrials = (rows) => rows.map((row) => ({ ...row, task: `t${row.task.slice(1) % 10}` }));

  test.each([
    ["over 5%", pilot(3)],
    ["every failure", pilot(10)],
    ["every failure, written as $0", pilot(10, 0)],
    ["the failed trial of each task", asTrials(pilot(10))],
    ["the only failure", pilot(10).slice(18)],
  ])("%s make the cost unknown in every table", async (_, rows) => {
    const { models, pair, strategies, answer, warnings } = await compare(rows);
    expect(models).toMatchObject([
      { model: "best", cost_per_task: 5 },
      { model: "weak", cost_per_task: null, cost_per_solved: null, on_frontier: null },
    ]);
    expect(pair.cost_ratio).toBeNull();
    for (const row of Object.values(strategies))
      expect(row).toMatchObject({ tasks: pair.tasks, cost_per_task: null, over_mix: null });
    expect(answer[2]).toMatch(/^The cost of weak is unknown/);
    expect(warnings.join()).toMatch(/No cost was recorded for \d+ of \d+ runs of weak/);
  });

  test("the pair's share of them is of its own tasks", async () => {
    const others = Array.from({ length: 60 }, (_, i) => run(`other${i}`, "weak", false, 3));
    const { models, pair } = await compare([...pilot(3), ...others]);
    expect(models[1].cost_per_task).toBeCloseTo((30 + 70 * 3) / 100, 9);
    expect(pair.cost_ratio).toBeNull();
  });
});

describe("the suggested pair", () => {
  const suggested = (models) =>
    compare(
      models.flatMap(([model, solved, cost]) =>
        Array.from({ length: 10 }, (_, i) => run(`t${i}`, model, i < solved, cost)),
      ),
      { pair: {} },
    );

  test("has no model that another beats", async () => {
    const { pair } = await suggested([
      ["a", 9, 20],
      ["b", 9, 10],
      ["c", 6, 4],
      ["d", 6, 2],
    ]);
    expect(pair).toMatchObject({ cheap: "d", strong: "b" });
  });

  test("is none where one model beats all the others", async () => {
    const { answer } = await suggested([
      ["a", 9, 1],
      ["b", 7, 2],
      ["c", 6, 4],
    ]);
    expect(answer[3]).toMatch(/^Of 3 models, none is suggested/);
  });
});

test.each([
  ["tasks", ROWS.slice(0, 8)],
  ["groups of tasks", ROWS.map((row) => ({ ...row, group: row.task < "c" ? "x" : "y" }))],
])("under five %s there is no interval, and no decision", async (units, rows) => {
  const { pair, answer } = await compare(rows);
  expect(pair).toMatchObject({ cost_ratio_high: null, solved_difference_low: null });
  expect(answer.join()).not.toMatch(/95%|null|NaN|Switch|Stay/);
  expect(answer[0]).toContain(`Fewer than 5 ${units} give no interval`);
});

test("logs give the cost and the calls, and sessions on one side only are named", async () => {
  const turn = { model: "weak", usage: { input: 1_000_000, output: 0 } };
  const settings = { models: { weak: { input: 2, output: 1 }, best: { input: 8, output: 4 } } };
  const rows = [
    run("a", "weak", true, null, { session: "s" }),
    run("a", "best", true, 12, { session: "lost" }),
  ];
  const { pair, warnings } = await compare(rows, {
    settings,
    logs: [...calls("s", times(3, turn)), ...calls("stray", [turn])],
  });
  expect(pair).toMatchObject(near({ cost_ratio: 0.5, list_price_ratio: 0.25 }));
  expect(warnings.join()).toMatch(/lack 1 session.*\(lost\).*No outcome names 1 session.*\(stray\)/);
});

test("two models that agree on 30 tasks are not called identical", async () => {
  const { pair, answer } = await compare(
    rowsOf(Array.from({ length: 30 }, (_, i) => [`t${i}`, true, 1, 1, true, 2])),
  );
  // Bonett and Price: 1.96 × √2 / 32.
  expect(pair.solved_difference_low).toBeCloseTo(-0.0866, 4);
  expect(answer.at(-1)).toMatch(/run about 97 tasks/);
});

test("tasks of a group are resampled together", async () => {
  const rows = rowsOf(Array.from({ length: 100 }, (_, i) => [`t${i}`, i < 50, 1, 1, true, 2]));
  const width = ({ pair }) => pair.solved_difference_high - pair.solved_difference_low;
  const grouped = rows.map((row) => ({ ...row, group: `g${Math.floor(row.task.slice(1) / 10)}` }));
  // Ten groups of ten are √10 times less sure.
  expect(width(await compare(grouped)) / width(await compare(rows))).toBeGreaterThan(2.5);
});

test("APGR is 0.5 for a score that ties, and 1 less half the hard share for a perfect one", async () => {
  const rows = rowsOf(Array.from({ length: 40 }, (_, i) => [`t${i}`, i >= 10, 1, 1, true, 2]));
  const scored = async (turnOf) =>
    (await compare(rows, { logs: Array.from({ length: 40 }, (_, i) => calls(`t${i}`, [turnOf(i)])).flat() }))
      .score_routing[0];
  expect(await scored(() => ({}))).toMatchObject({ apgr: 0.5, cpt_50: 0.5, verdict: "cannot be told" });
  expect(await scored((i) => (i < 10 ? HARD : {}))).toMatchObject({
    ...near({ apgr: 0.875, cpt_50: 0.125, cpt_80: 0.2 }),
    verdict: "better",
  });
});

test("finds no gain for a policy that fires at random, nor for limits on costs that mean nothing", async () => {
  const found = [];
  for (let seed = 0; seed < 20; seed++) {
    const rng = new Rng("pilot", seed);
    const table = Array.from({ length: 80 }, (_, i) => [
      `t${i}`,
      rng.next() < 0.4,
      1 + rng.next(),
      rng.between([2, 9]),
      rng.next() < 0.7,
      4 + 2 * rng.next(),
    ]);
    const logs = table.flatMap(([task]) => calls(task, [{}]));
    found.push(
      (
        await compare(rowsOf(table), {
          logs,
          policies: ["random"],
          settings: { seed, random: { share: 0.5 } },
        })
      ).strategies,
    );
  }
  for (const name of ["random", "spend-cap", "turn-cap"]) {
    // One run in 40 may say so by chance, and one run's margin deviates by about 0.04.
    expect(found.filter((rows) => rows[name].verdict === "better").length, name).toBeLessThanOrEqual(2);
    expect(
      mean(found, (rows) => rows[name].over_mix),
      name,
    ).toBeLessThan(0.025);
  }
});

describe("the command", () => {
  const csv = (rows) =>
    fileWith(
      [
        "task,model,passed,cost",
        ...rows.map(({ task, model, passed, cost }) => [task, model, passed, cost]),
      ].join("\n"),
      "outcomes.csv",
    );

  test("finds the pair, answers first, and writes the tables, figures and page", async () => {
    const out = folderWith();
    const { answer, tables } = await json(["compare", csv(ROWS), "--out", out, "--margin", "0.1"]);
    expect(tables.pair).toMatchObject([{ cheap: "weak", strong: "best", margin: 0.1 }]);
    expect(answer.join()).toContain("a free and perfect checker");
    expect(readdirSync(out)).toEqual(
      expect.arrayContaining([
        "models.csv",
        "pair.csv",
        "strategies.csv",
        "solved-and-cost.svg",
        "compare.html",
      ]),
    );
  });

  test.each([
    [["--cheap", "nobody"], /no model "nobody"; they have weak, best/],
    [["--policy", "progress"], /needs the logs of weak/],
    [["--margin", "5"], /--margin 5: expected a fraction/],
  ])("refuses %j", (flags, message) => expectRefusal(["compare", csv(ROWS), ...flags], message));

  test("refuses one model", () =>
    expectRefusal(["compare", csv(ROWS.filter(({ model }) => model === "weak"))], /two models/));

  test.skipIf(!hasData)("on public runs, Sonnet 4.6 cost more than Opus 4.6", async () => {
    const outcomes = join(DATA, "paired", "openhands-swe-bench", "outcomes.csv");
    const { tables } = await json([
      "compare",
      outcomes,
      "--cheap",
      "claude-sonnet-4-6",
      "--strong",
      "claude-opus-4-6",
    ]);
    expect(tables.pair[0]).toMatchObject({ tasks: 500, list_price_ratio: 0.6 });
    expect(tables.pair[0].cost_ratio_low).toBeGreaterThan(1);
  });
});
