import { expect, test } from "vitest";
import { runMain } from "../../src/analyses/main/replays.js";
import { findBuiltIn } from "../../src/routing/policies/index.js";
import { corpusContext } from "../../src/run/corpus.js";
import { bestPolicyOn } from "../../src/study/conclusions/best-policy.js";
import { breakEvenOn } from "../../src/study/conclusions/break-even.js";
import { checksOf } from "../../src/study/conclusions/checks.js";
import { meanReadings } from "../../src/study/conclusions/readings.js";
import { byKey, json } from "../helpers/cli.js";
import { recipeWith, sameSessions } from "../helpers/corpus.js";
import { fileWith, folderWith } from "../helpers/files.js";

const checksOn = async (context) => checksOf(await meanReadings(context, 1));

const standingsOn = async (own) =>
  Object.fromEntries(
    Object.entries(await checksOn(corpusContext(own))).map(([claim, { standing }]) => [claim, standing]),
  );

test("on the study's corpus, only the cap on requests fails, and coming down is not tested", async () => {
  expect(await standingsOn({})).toEqual({
    pinning: "holds",
    coverage: "holds",
    false_alarms: "holds",
    thresholds: "holds",
    request_cap: "fails",
    spend_cap: "holds",
    coming_down: "not tested",
  });
});

test.each([
  [{ corpus: { overlap: 1 } }, { coverage: "fails", false_alarms: "fails", pinning: "holds" }],
  // The coverage stays, but the cost does not.
  [{ models: { CHEAP: { turns_multiplier: 10 } } }, { coverage: "fails" }],
  [{ corpus: { opening_tokens: 50_000 } }, { pinning: "saves more" }],
  [{ corpus: { idle_share: 1 } }, { pinning: "fails" }],
  // So large a result takes an easy turn past the lowest threshold.
  [{ corpus: { tool_result_tokens: 20_000 } }, { thresholds: "fails" }],
  // A cold turn on the cheap model costs less than a warm one on the strong.
  [{ corpus: { easy_turns_after: 10 } }, { coming_down: "fails" }],
])("under %j, the standings are %j", async (own, standings) => {
  expect(await standingsOn(own)).toMatchObject(standings);
});

test("under the providers' rules, each key keeps its cache, so pinning saves two writes of each token at most", async () => {
  const traffic = { opening_tokens: [100_000], growth_tokens: [[0]], output_tokens: [0] };
  const recipe = recipeWith([sameSessions(3, [["agent_prompt", 60]], traffic)], {
    seconds_between_turns: [1, 1],
  });
  const own = { corpus: { recipe }, cost_model: "providers", cache: { anthropic: { hit_rate: 1 } } };
  // In units of the input price, one key costs 1.25 + 59 × 0.1, and three cost 3 × 1.25 + 57 × 0.1.
  expect((await checksOn(corpusContext(own))).pinning.figure).toBeCloseTo(1 - 7.15 / 9.45, 9);
});

test("at the break-even multiple, escalation costs as much as the strong model alone", async () => {
  const own = { corpus: { sessions: 40 } };
  const { turns_multiple } = await breakEvenOn(corpusContext(own), "study");
  const { tables } = await runMain(
    corpusContext({ ...own, models: { CHEAP: { turns_multiplier: turns_multiple } } }),
  );
  expect(byKey(tables.policies, "policy").escalation.cost_over_strong).toBeCloseTo(1, 9);
});

test("an experiment gives each claim's range, the public mark and a verdict", async () => {
  const text = `analyses: []
corpus: { sessions: 100 }
conclusions:
  public_recipe: five-archetypes
  public_sessions: 100
  public_overlaps: [0, 1]
  dials:
    corpus.overlap: { values: [0, 0.01, 0.9], public: 1 }
`;
  const { answer, tables } = await json([
    "report",
    "--experiment",
    fileWith(text, "mine.yaml"),
    "--out",
    folderWith(),
  ]);
  // One session dealt again keeps its own label.
  expect(tables.conclusions.find(({ claim }) => claim === "false_alarms")).toMatchObject({
    holds_at: "0 to 0.01",
    tried_to: 1,
    public_value: 1,
    at_public: "fails",
  });
  expect(tables.best_policies.map((row) => row.policy !== "none")).toEqual([true, false]);
  expect(answer.join(" ")).toMatch(
    /Ship pinning.*count the cap in spend.*keep automatic escalation in shadow mode.*cannot show/,
  );
});

test("coming down only when cold is a trade-off where coming down sooner saves, but loses hard turns", async () => {
  const phases = [
    ["hard", 4, true],
    ["simple", 1, true],
    ["hard", 4, true],
  ];
  const corpus = { recipe: recipeWith([sameSessions(5, phases)]) };
  expect(await standingsOn({ corpus, delta_threshold: 0.5, t1: 0.4 })).toMatchObject({
    coming_down: "trade-off",
  });
});

test("the leader is scored on the next seed, and not on the one that chose it", async () => {
  const corpus = { sessions: 40 };
  const { policy, cost_per_1k_sessions } = await bestPolicyOn(corpusContext({ corpus, seed: 3 }));
  const { tables } = await runMain(corpusContext({ corpus, seed: 4 }), [findBuiltIn(policy)]);
  expect(cost_per_1k_sessions).toBeCloseTo(byKey(tables.policies, "policy")[policy].cost_per_1k_sessions, 9);
});

test.each([
  [[-0.1, 0, -0.1, 0], "holds"],
  [[0.005, 0, -0.1, 0], "tie"],
  [[0, 0, 0, 0], "not tested"],
  [[-0.1, 0, 0, 0.1], "fails"],
])(
  "where the other rules save and gain %j, coming down only when cold is judged: %s",
  (figures, standing) => {
    const [anyTimeSaves, anyTimeGains, neverSaves, neverGains] = figures;
    expect(checksOf({ anyTimeSaves, anyTimeGains, neverSaves, neverGains }).coming_down.standing).toBe(
      standing,
    );
  },
);

test("a reading is the mean over its seeds", async () => {
  const coverageOn = async (seed, seeds) =>
    (await meanReadings(corpusContext({ seed, corpus: { sessions: 20 } }), seeds)).coverage;
  expect(await coverageOn(1, 2)).toBeCloseTo(((await coverageOn(1, 1)) + (await coverageOn(2, 1))) / 2, 12);
});
