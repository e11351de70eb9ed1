import { extent, mean } from "d3-array";
import { isReviewSample } from "../../labels/kinds.js";
import type { RunTotals } from "../../replay/totals.js";
import type { PolicyDefinition } from "../../routing/policies/definition.js";
import type { RunContext } from "../../run/context.js";
import { count } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { dollars, percent, whole } from "../../support/format.js";
import type { Findings, Row } from "../../tables/findings.js";
import { combine } from "../../tables/findings.js";
import type { Trace } from "../../trace/types.js";
import { whatIfCaveats } from "../input/what-if.js";
import { runMain } from "../main/replays.js";

export const DEFAULT_PREVALENCES = [0, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1];

export const PREVALENCE_NEEDS = "labels that mark some sessions as needing the strong model and some as not";

export function hasBothKinds({ sessions }: Trace): boolean {
  if (isReviewSample({ sessions })) return false;
  return [true, false].every((kind) => sessions.some(({ label }) => label?.needsStrong === kind));
}

/** Each kind of session keeps its measured cost, and only the mix changes. */
export function prevalenceRows(
  trace: Trace,
  runs: Iterable<RunTotals>,
  prevalences: number[],
): Row<"prevalence">[] {
  const costs = [...runs].map(({ policy, sessions }) => {
    const meanCost = (needsStrong: boolean): number =>
      mean(
        sessions.flatMap(({ cost }, i) =>
          trace.sessions[i]?.label?.needsStrong === needsStrong ? cost : [],
        ),
      ) ?? Number.NaN;
    return { policy, hard: meanCost(true), easy: meanCost(false) };
  });
  return prevalences.flatMap((prevalence) =>
    costs.map(({ policy, hard, easy }) => ({
      prevalence,
      policy,
      cost_per_1k_sessions: 1000 * (prevalence * hard + (1 - prevalence) * easy),
    })),
  );
}

function answerOf({ sessions }: Trace, rows: Row<"prevalence">[]): string[] {
  const labels = sessions.flatMap(({ label }) => label ?? []);
  const hard = count(labels, ({ needsStrong }) => needsStrong);
  const shares = [...new Set(extent(rows, (row) => row.prevalence))];
  const costOf = (policy: string, share = 0): number =>
    rows.find((row) => row.prevalence === share && row.policy === policy)?.cost_per_1k_sessions ?? 0;
  // Each cost is linear in the share, so what holds at both ends holds between them.
  const cheaper = shares.map((share) => costOf("escalation", share) < costOf("strong", share));
  const ends = shares.map((share = 0) => {
    const cost = (policy: string): string => dollars(costOf(policy, share));
    return `If ${percent(share)} of sessions are hard, 1,000 sessions would cost ${cost("escalation")} under escalation. They would cost ${cost("cheap")} always on the cheap model and ${cost("strong")} always on the strong one.`;
  });
  return [
    new Set(cheaper).size === 1
      ? `Escalation costs ${cheaper[0] ? "less" : "no less"} than always using the strong model, at each share of hard sessions tried.`
      : "Whether escalation costs less than always using the strong model depends on the share of hard sessions.",
    ...ends,
    `These costs are simulated from ${whole(hard)} hard and ${whole(labels.length - hard)} easy labelled sessions. They assume that each kind costs what it does here.`,
    "Next, read the row nearest to your own share of hard sessions, or give that share with --at.",
  ];
}

export async function runPrevalence(
  context: RunContext,
  policies: PolicyDefinition[],
  shares: number[],
): Promise<Findings> {
  if (!hasBothKinds(context.trace))
    throw new InputError(`prevalence needs ${PREVALENCE_NEEDS}; pass --labels`);
  const { runs } = await runMain(context, policies);
  const prevalence = prevalenceRows(context.trace, runs.values(), shares);
  return combine(
    { answer: answerOf(context.trace, prevalence), backing: ["prevalence"], tables: { prevalence } },
    whatIfCaveats(context, "prevalence"),
  );
}
