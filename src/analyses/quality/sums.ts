import { groupsOf } from "../../labels/groups.js";
import type { SessionTotals } from "../../replay/reducers/session-totals.js";
import type { RunTotals } from "../../replay/totals.js";
import type { RunContext } from "../../run/context.js";
import { Bootstrap, type Sample } from "../../stats/bootstrap.js";
import { addFields } from "../../stats/sums.js";
import { at } from "../../support/collections.js";
import type { Label } from "../../trace/label.js";

// These sums are where labels are joined with a replay's totals.

const NOTHING = {
  sessions: 0,
  cost: 0,
  comparableCost: 0,
  turns: 0,
  strongTurns: 0,
  hardTurns: 0,
  hardTurnsCovered: 0,
  positives: 0,
  truePositives: 0,
  fullyCovered: 0,
  negatives: 0,
  falseAlarms: 0,
  unlabelledFlagged: 0,
  /** Reviewed sessions in which this policy did not escalate where the reviewed one did. */
  unlikeReview: 0,
};

/** Amounts that add up across sessions. Every metric is a function of them. */
export type Sums = typeof NOTHING;

/** Counts the turns from `first` on in which the policy had a choice. */
const chosenFrom = ({ turns, forced }: SessionTotals, first: number): number =>
  Math.max(0, turns - first + 1) - forced.from(first);

/**
 * Counts the hard turns served cheap before the escalation. Returns null if there is no escalation or no first hard
 * turn.
 */
export function latencyOf(totals: SessionTotals, label: Label | null): number | null {
  if (totals.escalation === null || !label?.needsStrong || label.fromTurn === null) return null;
  return Math.max(0, chosenFrom(totals, label.fromTurn) - chosenFrom(totals, totals.escalation.turn));
}

/** One rule flags both a catch and a false alarm. With two rules, meaningless labels would not score 0. */
export const isFlagged = ({ strong }: SessionTotals, { settings }: RunContext): boolean =>
  strong.size >= settings.flag_after_turns;

function addSession(sums: Sums, totals: SessionTotals, label: Label | null, flagged: number): void {
  sums.sessions++;
  sums.cost += totals.cost;
  sums.comparableCost += totals.comparableCost;
  sums.turns += totals.turns;
  sums.strongTurns += totals.strong.size + totals.forced.size;
  if (label?.reviewedTurn && label.reviewedTurn !== totals.escalation?.turn) sums.unlikeReview++;
  if (label === null) sums.unlabelledFlagged += flagged;
  else if (label.needsStrong) {
    const firstHard = label.fromTurn ?? Infinity;
    const pastHard = Math.max(firstHard, (label.toTurn ?? Infinity) + 1);
    const hard = chosenFrom(totals, firstHard) - chosenFrom(totals, pastHard);
    const covered = totals.strong.from(firstHard) - totals.strong.from(pastHard);
    sums.positives++;
    sums.truePositives += flagged;
    sums.hardTurns += hard;
    sums.hardTurnsCovered += covered;
    sums.fullyCovered += +(covered === hard);
  } else {
    sums.negatives++;
    sums.falseAlarms += flagged;
  }
}

/** Sums over the sessions whose indexes are given, or else over all sessions. */
export function sumsOf(
  run: RunTotals,
  context: RunContext,
  sessions: Iterable<number> = run.sessions.keys(),
): Sums {
  const sums = { ...NOTHING };
  for (const index of sessions) {
    const totals = run.sessions.at(index);
    addSession(sums, totals, at(context.trace.sessions, index).label, +isFlagged(totals, context));
  }
  return sums;
}

export const addSums = (parts: Sums[]): Sums => addFields(NOTHING, parts);

/** Resamples any run over the context's sessions, always with the same draws. */
export type Resampler = (run: RunTotals) => Sample<Sums>;

export const bootstrapOf = ({ trace, settings }: RunContext): Bootstrap =>
  new Bootstrap(groupsOf(trace), settings.seed, "heavy");

export function resamplerOf(context: RunContext): Resampler {
  const bootstrap = bootstrapOf(context);
  return (run) => bootstrap.sample((sessions) => sumsOf(run, context, sessions));
}
