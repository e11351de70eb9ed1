import { extent, range } from "d3-array";
import { runAdversarial } from "../../analyses/adversarial/index.js";
import { outcomeOf } from "../../analyses/quality/outcome.js";
import type { Layer } from "../../config/layers.js";
import { replayEach } from "../../replay/totals.js";
import type { PolicyDefinition } from "../../routing/policies/definition.js";
import { escalation } from "../../routing/policies/escalation.js";
import { cheap, cheapUnpinned, strong, strongUnpinned } from "../../routing/policies/fixed.js";
import { type RunContext, varied } from "../../run/context.js";
import { Rng } from "../../stats/rng.js";
import { at } from "../../support/collections.js";
import type { Conclusion, Standing } from "../../tables/conclusions.js";

type Outcome = ReturnType<typeof outcomeOf>;

/** A claim's figure at one point, and whether the claim holds there. */
export interface Check {
  figure: number | null;
  standing: Standing;
}

// A claim holds within the margins by which the study counts as reproduced.
const PINNING_SAVES = [0.19, 0.4] as const;
const [LEAST_COVERAGE, MOST_COST] = [0.61, 0.51];
const CAP_HELD_WITHIN = 0.02;

const THRESHOLDS = [0.35, 0.5, 0.65];
const THRESHOLDS_ALIKE_WITHIN = 0.05;
/** A smaller difference in cost, or in the share of hard turns covered, is a tie. */
const TIE = 0.01;
const STUDY_KEYS = 3;
const NEVER_MINUTES = 1e9;

const checked = (figure: number | null, holds: boolean): Check => ({
  figure,
  standing: figure === null ? "not tested" : holds ? "holds" : "fails",
});

const costOf = (outcome: Outcome): number => outcome.cost_per_1k_sessions;

async function outcomesOf(context: RunContext, variants: [PolicyDefinition, Layer][]): Promise<Outcome[]> {
  const replays = variants.map(([policy, change]) => ({
    context: varied(context, change),
    policy,
    reducers: [],
  }));
  return (await replayEach(replays)).map((run, index) => outcomeOf(run, at(replays, index).context));
}

/** Sends each request to one of several keys at random. Each key keeps the prefix that it saw last. */
const onRandomKeys = (tier: "cheap" | "strong"): PolicyDefinition => ({
  name: `${tier} on random keys`,
  needs: [],
  ownLimits: true,
  create({ settings }) {
    const rng = new Rng(settings.seed, "keys");
    const accounts = range(STUDY_KEYS).map((key) => ({ name: String(key), warmChance: 1 }));
    return { decide: () => ({ model: settings[tier], reason: "always", account: rng.pick(accounts) }) };
  },
});

/**
 * The study takes a turn on another key to be wholly cold. That would flatter pinning in long sessions, so under the
 * providers' rules each key keeps its own cache.
 */
async function pinning(context: RunContext): Promise<Check> {
  const isStudy = context.settings.cost_model === "report";
  const unpinned = isStudy
    ? [cheapUnpinned, strongUnpinned]
    : [onRandomKeys("cheap"), onRandomKeys("strong")];
  const policies = [cheap, strong, ...unpinned];
  const costs = (
    await outcomesOf(
      context,
      policies.map((policy) => [policy, { keys: STUDY_KEYS }]),
    )
  ).map(costOf);
  const savings = [0, 1].map((tier) => 1 - at(costs, tier) / at(costs, tier + 2));
  const [least, most] = [Math.min(...savings), Math.max(...savings)];
  const figure = at(savings, 1);
  return least >= PINNING_SAVES[0] && most > PINNING_SAVES[1]
    ? { figure, standing: "saves more" }
    : checked(figure, least >= PINNING_SAVES[0]);
}

function thresholds(outcomes: Outcome[]): Check {
  const spreads = [costOf, (own: Outcome): number => own.escalated].map((amount) => {
    const [least = 0, most = 0] = extent(outcomes, amount);
    return most === 0 ? 0 : 1 - least / most;
  });
  return checked(Math.max(...spreads), Math.max(...spreads) <= THRESHOLDS_ALIKE_WITHIN);
}

/** The rule is best unless another is cheaper or covers more, and is no worse at the other. */
function comingDown(cold: Outcome, anyTime: Outcome, never: Outcome): Check {
  const beats = (other: Outcome): boolean => {
    const saves = 1 - costOf(other) / costOf(cold);
    const gains = (other.hard_turn_coverage ?? 0) - (cold.hard_turn_coverage ?? 0);
    return Math.max(saves, gains) > TIE && Math.min(saves, gains) >= -TIE;
  };
  const isTested = [anyTime, never].some((other) => Math.abs(costOf(other) / costOf(cold) - 1) > TIE);
  return checked(isTested ? 1 - costOf(anyTime) / costOf(cold) : null, !beats(anyTime) && !beats(never));
}

/** Checks each of the study's conclusions on one corpus. */
export async function checksOn(context: RunContext): Promise<Record<Conclusion, Check>> {
  const [always, cold, anyTime, never, ...swept] = (await outcomesOf(context, [
    [strong, {}],
    ...[null, 0, NEVER_MINUTES].map((minutes): [PolicyDefinition, Layer] => [
      escalation,
      { come_down_idle_minutes: minutes },
    ]),
    ...THRESHOLDS.map((gate): [PolicyDefinition, Layer] => [escalation, { delta_threshold: gate }]),
  ])) as [Outcome, Outcome, Outcome, Outcome, ...Outcome[]];
  const caps = ((await runAdversarial(context)).tables.adversarial ?? []).map(
    ({ strong_spend_share: share, cap }) => checked(share, (share ?? 1) <= cap + CAP_HELD_WITHIN),
  );
  const [coverage, cost] = [cold.hard_turn_coverage, costOf(cold) / costOf(always)];
  return {
    pinning: await pinning(context),
    coverage: checked(coverage, (coverage ?? 0) >= LEAST_COVERAGE && cost <= MOST_COST),
    false_alarms: checked(cold.false_alarm_rate, cold.false_alarm_rate === 0),
    thresholds: thresholds(swept),
    request_cap: at(caps, 0),
    spend_cap: at(caps, 1),
    coming_down: comingDown(cold, anyTime, never),
  };
}
