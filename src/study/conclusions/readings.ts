import { extent, mean, range } from "d3-array";
import { runAdversarial } from "../../analyses/adversarial/index.js";
import { outcomeOf } from "../../analyses/quality/outcome.js";
import type { Layer } from "../../config/layers.js";
import { replayEach } from "../../replay/totals.js";
import type { PolicyDefinition } from "../../routing/policies/definition.js";
import { escalation } from "../../routing/policies/escalation.js";
import { cheap, cheapUnpinned, strong, strongUnpinned } from "../../routing/policies/fixed.js";
import { type RunContext, varied } from "../../run/context.js";
import { contextUnder } from "../../run/corpus.js";
import { Rng } from "../../stats/rng.js";
import { at } from "../../support/collections.js";

type Outcome = ReturnType<typeof outcomeOf>;

const THRESHOLDS = [0.35, 0.5, 0.65];
const STUDY_KEYS = 3;
const NEVER_MINUTES = 1e9;

const costOf = (outcome: Outcome): number => outcome.cost_per_1k_sessions;
const savingOf = (own: Outcome, other: Outcome): number => 1 - costOf(own) / costOf(other);
const coverageOf = (outcome: Outcome): number => outcome.hard_turn_coverage ?? Number.NaN;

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
async function pinningSavings(context: RunContext): Promise<number[]> {
  const isStudy = context.settings.cost_model === "report";
  const unpinned = isStudy
    ? [cheapUnpinned, strongUnpinned]
    : [onRandomKeys("cheap"), onRandomKeys("strong")];
  const outcomes = await outcomesOf(
    context,
    [cheap, strong, ...unpinned].map((policy) => [policy, { keys: STUDY_KEYS }]),
  );
  return [0, 1].map((tier) => savingOf(at(outcomes, tier), at(outcomes, tier + 2)));
}

function spreadOf(outcomes: Outcome[], amount: (outcome: Outcome) => number): number {
  const [least = 0, most = 0] = extent(outcomes, amount);
  return most === 0 ? 0 : 1 - least / most;
}

/** The figures that the conclusions are judged by. One that the corpus cannot give is NaN. */
export type Readings = Record<
  | `${"cheap" | "strong"}Pinning`
  | `${"anyTime" | "never"}${"Saves" | "Gains"}`
  | `spendUnder${"Request" | "Spend"}Cap`
  | "cap"
  | "coverage"
  | "costOverStrong"
  | "falseAlarms"
  | "thresholdSpread",
  number
>;

async function readingsOf(context: RunContext): Promise<Readings> {
  const [always, cold, anyTime, never, ...swept] = (await outcomesOf(context, [
    [strong, {}],
    ...[null, 0, NEVER_MINUTES].map((minutes): [PolicyDefinition, Layer] => [
      escalation,
      { come_down_idle_minutes: minutes },
    ]),
    ...THRESHOLDS.map((gate): [PolicyDefinition, Layer] => [escalation, { delta_threshold: gate }]),
  ])) as [Outcome, Outcome, Outcome, Outcome, ...Outcome[]];
  const { adversarial: capped = [] } = (await runAdversarial(context)).tables;
  const pinning = await pinningSavings(context);
  return {
    cheapPinning: at(pinning, 0),
    strongPinning: at(pinning, 1),
    coverage: coverageOf(cold),
    costOverStrong: costOf(cold) / costOf(always),
    falseAlarms: cold.false_alarm_rate ?? Number.NaN,
    thresholdSpread: Math.max(
      spreadOf(swept, costOf),
      spreadOf(swept, ({ escalated }) => escalated),
    ),
    cap: at(capped, 0).cap,
    spendUnderRequestCap: at(capped, 0).strong_spend_share ?? Number.NaN,
    spendUnderSpendCap: at(capped, 1).strong_spend_share ?? Number.NaN,
    anyTimeSaves: savingOf(anyTime, cold),
    anyTimeGains: coverageOf(anyTime) - coverageOf(cold),
    neverSaves: savingOf(never, cold),
    neverGains: coverageOf(never) - coverageOf(cold),
  };
}

/** Gives each figure's mean over this seed and the ones after it. */
export async function meanReadings(context: RunContext, seeds: number): Promise<Readings> {
  const all = [await readingsOf(context)];
  for (const offset of range(1, seeds))
    all.push(await readingsOf(contextUnder(context, { seed: context.settings.seed + offset })));
  const names = Object.keys(at(all, 0)) as (keyof Readings)[];
  return Object.fromEntries(
    names.map((name) => [name, mean(all, (own) => own[name]) ?? Number.NaN]),
  ) as Readings;
}
