import { describe, expect, test } from "vitest";
import { FIGURE_NAMES } from "../../src/report/figures/index.js";
import { corpusContext } from "../../src/run/corpus.js";
import { readExperiment, shippedExperiment } from "../../src/study/experiment/file.js";
import { runExperiments } from "../../src/study/experiment/run.js";
import { byKey } from "../helpers/cli.js";

// Later tables replace earlier ones, so the corpus without pastes comes first.
const STUDY = ["no-pastes", "scores", "policies", "threshold", "prevalence", "adversarial"].map((name) => ({
  ...readExperiment(shippedExperiment(name), FIGURE_NAMES),
  seeds: 1,
}));

describe.each([20260814, 1])("seed %i", async (seed) => {
  const results = await runExperiments(corpusContext({ seed }), [], STUDY);
  const tables = Object.assign({}, ...results.map(({ findings }) => findings.tables));
  const banded = results.flatMap(({ claims }) => claims).filter(({ holds }) => holds !== null);

  test("the study has 25 outcomes with a band", () => expect(banded).toHaveLength(25));

  test.each(banded)("$claim is inside its band", ({ value, at_least, at_most }) => {
    expect(value).toBeGreaterThanOrEqual(at_least);
    expect(value).toBeLessThanOrEqual(at_most);
  });

  test("a spend cap of 20% ends within 2 points of it, and a request cap does not", () => {
    const { requests, spend } = byKey(tables.adversarial, "basis");
    expect(Math.abs(spend.strong_spend_share - 0.2)).toBeLessThan(0.02);
    expect(requests.strong_spend_share).toBeGreaterThan(0.5);
    expect(requests.strong + requests.denied).toBe(3968);
    expect(requests.cache_loss_usd).toBeGreaterThan(0);
  });

  test("no turn scores between 0.35 and 0.55", () => {
    expect(tables.score_histogram.filter((bin) => bin.from >= 0.35 && bin.to <= 0.55)).toEqual([]);
  });

  test("the delta score stays flat over 25 trivial turns", () => {
    const scores = tables.length_drift.map((row) => row.delta_score);
    expect(Math.max(...scores) - Math.min(...scores)).toBeLessThan(0.02);
  });

  test("at the corpus's own prevalence, reweighting changes no cost", () => {
    const costs = byKey(tables.policies, "policy");
    for (const row of tables.prevalence.filter(({ prevalence }) => prevalence === 0.5)) {
      expect(row.cost_per_1k_sessions).toBeCloseTo(costs[row.policy].cost_per_1k_sessions, 8);
    }
  });
});
