import { expect, test } from "vitest";
import { runComparison } from "../../src/analyses/main/index.js";
import { qualityAt } from "../../src/analyses/quality/rivals.js";
import { summaryOf } from "../../src/analyses/sweep/summary.js";
import { findBuiltIn } from "../../src/routing/policies/index.js";
import { wilson } from "../../src/stats/wilson.js";
import { byKey } from "../helpers/cli.js";
import { HARD } from "../helpers/engine.js";
import { calls, contextWith, label, times } from "../helpers/runs.js";

const ESCALATES = times(5, HARD);
const sessions = (n, name, turns, labelOf) =>
  Array.from({ length: n }, (_, i) => calls(`${name}${i}`, turns, labelOf(i))).flat();
const compare = (records, settings = {}, ...names) =>
  runComparison(contextWith(records, settings), names.map(findBuiltIn));
const find = (rows, policy, metric) => rows.find((row) => row.policy === policy && row.metric === metric);

test("Wilson's interval matches the worked examples of Newcombe (1998)", () => {
  expect(wilson(81 / 263, 263)).toEqual([expect.closeTo(0.2553, 4), expect.closeTo(0.3662, 4)]);
  expect(wilson(0, 20)).toEqual([0, expect.closeTo(0.1611, 4)]);
});

test("a half of 200 sessions has the binomial's interval, and of 10 groups a far wider one", async () => {
  const interval = async (groupOf) => {
    const half = (name, turns) => sessions(100, name, turns, (i) => label(true, null, groupOf(name, i)));
    const { tables } = await compare([...half("a", ESCALATES), ...half("b", times(5))]);
    return find(tables.intervals, "escalation", "catch_rate");
  };
  // 1.96 × √(0.25 / 200) is 0.069.
  const alone = await interval(() => null);
  expect(alone.value).toBe(0.5);
  expect(Math.abs(alone.high - alone.low - 2 * 0.069)).toBeLessThan(0.015);
  // Student's, with one of the 10 groups counted again: 2.262 × √(11 × 0.25 / 90) is 0.395.
  expect(await interval((name, i) => `${name}${i % 5}`)).toMatchObject({
    low: expect.closeTo(0.105, 2),
    high: expect.closeTo(0.895, 2),
  });
});

test("five right out of five is not certainty", async () => {
  const { tables } = await compare(sessions(5, "a", ESCALATES, () => label(true)));
  // Wilson: 5 / (5 + 1.96²).
  expect(tables.gate).toMatchObject([{ precision: 1, low: expect.closeTo(0.5655, 4), verdict: "undecided" }]);
});

test.each([1, 4])("there is no interval on too few sessions: %i", async (n) => {
  const { tables, notes } = await compare(sessions(n, "a", times(3), () => null));
  expect(find(tables.intervals, "cheap", "cost_usd")).toMatchObject({ low: null, high: null });
  expect(notes.intervals).toContain("Fewer than 5 sessions give no interval.");
});

test.each([
  [5, 5],
  // Among many with no bill, five are often drawn one at a time, and such a draw has no spread.
  [8, 40],
])("a saving has no interval on four sessions with a bill, and has one on %i of %i", async (enough, all) => {
  const withBill = (i) => times(2 + i, { model: "claude-opus-4-6", usage: { input: 5000 } });
  const savingWith = async (billed) => {
    const records = Array.from({ length: all }, (_, i) =>
      calls(`s${i}`, i < billed ? withBill(i) : times(3)),
    );
    const { tables, notes } = await compare(records.flat());
    expect(notes.intervals.join()).toContain(`over ${all} sessions`);
    return tables.policies.find(({ policy }) => policy === "cheap");
  };
  expect(await savingWith(4)).toMatchObject({
    saving: expect.any(Number),
    saving_low: null,
    saving_high: null,
  });
  const { saving_low, saving_high } = await savingWith(enough);
  expect(saving_low).toBeLessThan(saving_high);
});

test.each([
  [1, { low: null, high: null }],
  [4, { low: null, high: null }],
  // Wilson: 5 / (5 + 1.96²).
  [5, { low: expect.closeTo(0.5655, 4), high: 1 }],
])(
  "a catch rate's interval rests on its %i hard sessions, whatever else the input holds",
  async (n, ends) => {
    const { tables } = await compare([
      ...sessions(n, "a", ESCALATES, () => label(true)),
      ...sessions(9, "b", times(5), () => label(false)),
    ]);
    expect(find(tables.intervals, "escalation", "catch_rate")).toMatchObject({ value: 1, ...ends });
  },
);

test("differences are paired: sessions that vary widely, served alike, differ by exactly nothing", async () => {
  const records = Array.from({ length: 20 }, (_, i) => calls(`s${i}`, times(1 + 3 * i))).flat();
  const { tables } = await compare(records, { baseline: "cheap" });
  const cost = find(tables.intervals, "escalation", "cost_usd");
  expect(cost.high / cost.low).toBeGreaterThan(1.3);
  expect(find(tables.differences, "escalation", "cost_usd")).toMatchObject({
    baseline: "cheap",
    difference: 0,
    low: 0,
    high: 0,
  });
  expect(find(tables.differences, "strong", "cost_usd").low).toBeGreaterThan(0);
});

test("a rival's quality at a cost lies between its two nearest settings", () => {
  const settings = [
    { cost: 10, q: 0 },
    { cost: 6, q: 0.4 },
    { cost: 2, q: 0.1 },
  ];
  const at = (cost) => qualityAt(settings, "cost", cost, ({ q }) => q);
  expect([at(1), at(3), at(8), at(12)]).toEqual([0.1, 0.175, 0.2, 0].map((q) => expect.closeTo(q, 10)));
});

test.each([
  ["better", 20, (escalates) => escalates],
  ["worse", 20, (escalates) => !escalates],
  ["cannot be told", 20, (_, i) => i % 2 === 0],
  ["cannot be told", 4, (escalates) => escalates],
])("against chance: %s, with %i sessions of a kind", async (verdict, n, needsStrong) => {
  const { tables, notes } = await compare([
    ...sessions(n, "a", ESCALATES, (i) => label(needsStrong(true, i))),
    ...sessions(n, "b", times(5), (i) => label(needsStrong(false, i))),
  ]);
  expect(tables.comparisons).toMatchObject([
    { policy: "escalation", against_random: verdict, against_after_turn: verdict },
  ]);
  expect(notes.comparisons[0].toLowerCase()).toMatch(
    new RegExp(`^${verdict} \\w+ random at the same cost: escalation`),
  );
});

test("a policy that only finds the long sessions beats random, and not after-turn", async () => {
  const { tables } = await compare([
    ...sessions(20, "long", [...times(6), ...ESCALATES], () => label(true)),
    ...sessions(20, "short", times(5), () => label(false)),
  ]);
  const { escalation } = byKey(tables.comparisons, "policy");
  expect(escalation).toMatchObject({
    quality: 1,
    against_random: "better",
    against_after_turn: "cannot be told",
  });
  expect(new Set(tables.frontier.map(({ kind, policy }) => `${kind} ${policy}`))).toEqual(
    new Set([
      "policy cheap",
      "policy escalation",
      "policy strong",
      "bound oracle",
      "line random",
      "line after-turn",
    ]),
  );
});

test("APGR and CPT of a curve worked by hand", () => {
  const points = [
    { share: 0.6, quality: 0.9 },
    { share: 0.2, quality: 0.6 },
  ];
  // 0.2 × 0.3 + 0.4 × 0.75 + 0.4 × 0.95.
  expect(summaryOf(points, { share: 0, quality: 0 }, { share: 1, quality: 1 })).toEqual({
    apgr: expect.closeTo(0.74, 10),
    random_apgr: 0.5,
    cpt_50: expect.closeTo(1 / 6, 10),
    cpt_80: expect.closeTo(0.2 + (0.4 * 2) / 3, 10),
  });
  expect(summaryOf([points[1]], { share: 0, quality: 0 }, { share: 1, quality: 0 }).cpt_80).toBeNull();
});
