import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runTune } from "../../src/analyses/tune/index.js";
import { foldsOf } from "../../src/labels/groups.js";
import { findBuiltIn } from "../../src/routing/policies/index.js";
import { Rng } from "../../src/stats/rng.js";
import { byKey, expectRefusal, tables } from "../helpers/cli.js";
import { result } from "../helpers/engine.js";
import { fileWith, folderWith } from "../helpers/files.js";
import { calls, contextWith, label, times, traceFile, traceOf } from "../helpers/runs.js";

const OPTIONS = { folds: 5, budget: null, strongShare: null, grid: null };
const progress = findBuiltIn("progress");

/** Session i runs 100 × i bytes over the allowance on turn 2. From 60 up they are the hard ones. */
const TRUTH = Array.from({ length: 100 }, (_, i) => i >= 60);
const records = (labels) =>
  TRUTH.flatMap((_, i) => {
    const wordy = { fromUser: false, toolResults: [result()], lastReplyBytes: 500 + 100 * i };
    return calls(`s${i}`, [{}, wordy, ...times(3, { fromUser: false })], labels && label(labels[i]));
  });
const GRID = { "progress.excess_bytes": Array.from({ length: 20 }, (_, i) => 500 * (i + 1)) };
const tune = (labels, options) =>
  runTune(contextWith(records(labels)), [progress], { ...OPTIONS, grid: GRID, ...options });

test("finds the threshold that the labels were made with", async () => {
  const { tables, config } = await tune(TRUTH);
  expect(config).toMatchObject({
    policy: ["progress"],
    progress: { excess_bytes: 6000 },
    escalation_mode: "auto",
    canary_percent: 100,
    share_cap: null,
  });
  expect(tables.tuning).toMatchObject([{ separation: 1, gain: true }]);
});

test("gives the paired difference from the defaults and from after-turn", async () => {
  const { tables } = await tune(TRUTH);
  // No session reaches the default of 20,000 bytes, and all are as long, so both baselines separate nothing.
  expect(tables.differences.filter(({ metric }) => metric === "separation")).toMatchObject([
    { baseline: "defaults", difference: 1, low: expect.closeTo(1, 6), high: expect.closeTo(1, 6) },
    { baseline: "after-turn", difference: 1, low: expect.closeTo(1, 6), high: expect.closeTo(1, 6) },
  ]);
});

test.each([1, 2, 3, 4, 5])("with shuffled labels it reports no gain: shuffle %i", async (seed) => {
  const { tables, answer } = await tune(new Rng(seed).shuffled(TRUTH));
  expect(tables.tuning[0].gain).toBe(false);
  expect(tables.tuning[0].quality_low).toBeLessThanOrEqual(0);
  expect(answer[0]).toContain("not shown to beat");
});

test("a setting that fits one session is never credited with it", async () => {
  const lookup = {
    name: "lookup",
    needs: [],
    uses: () => ["options"],
    create: ({ settings }) => ({
      decide: ({ session }, view) => ({
        model: session === `s${settings.options.id}` ? view.strong : view.cheap,
        reason: "",
      }),
    }),
  };
  const grid = { "options.id": [...TRUTH.keys()] };
  const { tables } = await runTune(contextWith(records(TRUTH)), [lookup], { ...OPTIONS, grid });
  expect(tables.tuning[0].catch_rate).toBe(0);
});

test("a tighter budget buys less", async () => {
  const { tables, config } = await tune(TRUTH, { budget: 0.3 });
  expect(config.progress.excess_bytes).toBeGreaterThan(6000);
  expect(tables.tuning[0].separation).toBeLessThan(1);
  await expect(tune(TRUTH, { budget: 0.001 })).rejects.toThrow("no setting tried is within the limit");
});

test("without labels it finds the threshold that meets a strong share", async () => {
  // 25 sessions with 4 strong turns of 5 are 20%: those from 7,500 bytes up.
  const { config, tables } = await tune(null, { grid: null, strongShare: 0.2 });
  expect(config.progress).toEqual({ excess_bytes: 7500 });
  expect(tables.tuning[0]).toMatchObject({ quality: null, gain: null });
  await expect(tune(null)).rejects.toThrow("needs --labels, or else a --budget");
});

test("folds hold every session once, split no group, and share out each kind", () => {
  const all = Array.from({ length: 40 }, (_, i) => calls(`s${i}`, [{}], label(i < 10, null, `g${i >> 1}`)));
  const trace = traceOf(all.flat());
  const folds = foldsOf(trace, 5, 1);
  expect(new Set(folds.flat()).size).toBe(40);
  for (const fold of folds) {
    const labels = fold.map((index) => trace.sessions[index].label);
    expect([labels.length, new Set(labels.map(({ group }) => group)).size]).toEqual([8, 4]);
    expect(labels.filter(({ needsStrong }) => needsStrong)).toHaveLength(2);
  }
});

test("the winner is a config that main takes, and replaces no file of the user's", async () => {
  const trace = traceFile(records(TRUTH));
  const config = join(folderWith(), "tuned.yaml");
  const search = [
    "tune",
    trace,
    "--policy",
    "progress",
    "--param",
    "progress.excess_bytes",
    "--values",
    "2000:8000:2000",
  ];
  await tables([...search, "--cheap", "claude-haiku-4-5", "-o", config]);
  expect(readFileSync(config, "utf8")).toContain("cheap: claude-haiku-4-5");
  const { policies } = await tables(["main", trace, "--config", config]);
  expect(byKey(policies, "policy").progress.separation).toBe(1);
  await expectRefusal([...search, "-o", fileWith("t2: 0.5", "mine.yaml")], /may hold your work/);
  await expectRefusal(
    ["tune", trace, "--policy", "oracle", "--param", "output_tokens", "--values", "0.5"],
    /reads the labels/,
  );
  await expectRefusal(["tune", trace, "--budget", "30"], /--budget 30: expected a fraction/);
});
