import { expect, test } from "vitest";
import { parseValues, runSweep } from "../../src/analyses/sweep/index.js";
import { escalation } from "../../src/routing/policies/escalation.js";
import { corpusContext } from "../../src/run/corpus.js";
import { ablationRows } from "../../src/study/ablations.js";
import { readExperiment, shippedExperiment } from "../../src/study/experiment/file.js";
import { byKey, expectRefusal } from "../helpers/cli.js";
import { MIDDLING } from "../helpers/engine.js";
import { fileWith, jsonl } from "../helpers/files.js";
import { calls, contextWith, times } from "../helpers/runs.js";

test("a range includes both ends, without binary dust", () => {
  expect(parseValues("--values", "0.35:0.5:0.05")).toEqual([0.35, 0.4, 0.45, 0.5]);
  expect(parseValues("--values", "3,1")).toEqual([3, 1]);
});

test.each(["1,,2", "1:2", "0:1:0", "1:0:1", "a"])("the values %s are refused", (text) => {
  expect(() => parseValues("--values", text)).toThrow(`--values ${text}`);
});

test("any numeric setting can be swept, a nested one too", async () => {
  // These turns score 0.203 and 0.2 for math, so they pass 0.7 once that weight is above 0.497.
  const context = contextWith(calls("s", times(3, MIDDLING)));
  const { tables } = await runSweep(context, escalation, "weights.math", [0.49, 0.5]);
  expect(tables.sweep).toMatchObject([
    { escalated: 0, missed: null },
    { escalated: 1, by_difficulty: 1 },
  ]);
});

test("each ablation moves what it should", async () => {
  const { ablations } = readExperiment(shippedExperiment("ablations"), []);
  const rows = byKey(await ablationRows(corpusContext({}), ablations), "ablation");
  expect(rows["own delta threshold"]).toMatchObject({ by_difficulty: 140, missed: 0 });
  expect(rows["no pastes"]).toMatchObject({ by_difficulty: 0, by_strikes: 60 });
  expect(rows["strikes alone"]).toMatchObject({ escalated: 60, missed: 140 });
  expect(rows["difficulty alone"]).toMatchObject({ by_strikes: 0, escalated: rows.baseline.by_difficulty });
  expect(rows["explicit asks alone"].escalated).toBe(0);
  expect(rows["measured code cap"].by_difficulty).toBeGreaterThan(rows.baseline.by_difficulty);
  expect(rows["weighted keys"].pin_saving).toBeLessThan(rows.baseline.pin_saving);
  expect(rows["strong model writes twice as much"].cost_per_1k_sessions).toBeGreaterThan(
    rows.baseline.cost_per_1k_sessions,
  );
});

const unlabelled = fileWith(jsonl([{ model: "m", messages: [{ role: "user", content: "hi" }] }]));

test.each([
  [["sweep", "--param", "nothing", "--values", "1"], /unknown setting "nothing"/],
  [["sweep", unlabelled, "--param", "t2"], /needs --values/],
  [["prevalence", unlabelled], /needs labels.*--labels/],
  [["prevalence", "--at", "5"], /fractions from 0 to 1/],
])("%j is refused", (args, message) => expectRefusal(args, message));
