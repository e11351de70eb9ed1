import { dollars, percent, signed, withRange } from "../../support/format.js";
import type { Row } from "../../tables/findings.js";
import { METRIC_COLUMNS } from "../../tables/shared-columns.js";
import type { Limits } from "./cross-validation.js";

export const DEFAULTS = "defaults";

function heldOutResult({
  metric,
  quality,
  quality_low,
  quality_high,
  cost_over_strong,
}: Row<"tuning">): string {
  const cost = `a simulated ${percent(cost_over_strong)} of the cost of always using the strong model`;
  if (metric === null || quality === null) return `On held-out sessions, the tuned settings spend ${cost}.`;
  const reached = withRange(METRIC_COLUMNS[metric].format, quality, quality_low, quality_high);
  return `On held-out sessions, the tuned settings reach a ${metric.replaceAll("_", " ")} of ${reached}. They spend ${cost}.`;
}

function pairedResult({ policy, metric }: Row<"tuning">, differences: Row<"differences">[]): string[] {
  const compared = metric ?? "cost_per_1k_sessions";
  const format = (value: number): string =>
    signed(metric === null ? dollars(value) : METRIC_COLUMNS[metric].format(value));
  const what = metric === null ? "the cost of 1,000 sessions" : metric.replaceAll("_", " ");
  const sentences = differences
    .filter((row) => row.policy === policy && row.metric === compared)
    .map(({ baseline, difference, low, high }) => {
      const other =
        baseline === DEFAULTS ? "your current settings" : `a tuned ${baseline} policy, whose cost may differ`;
      return `Against ${other}, ${what} changes by ${withRange(format, difference, low, high)}.`;
    });
  return sentences.length === 0 ? [] : [sentences.join(" ")];
}

function verdictOf({ gain }: Row<"tuning">): string {
  if (gain === null)
    return "The settings were tuned for cost alone. Without labels, what they miss was not measured.";
  const rivals = "both choosing at random and escalating at a fixed turn, at the same cost";
  return gain
    ? `The tuned settings beat ${rivals}.`
    : `The tuned settings are not shown to beat ${rivals}. Label more sessions, or keep the simpler rule.`;
}

export function tuneAnswer(
  flags: string,
  winner: Row<"tuning">,
  differences: Row<"differences">[],
  limits: Limits,
): string[] {
  const over =
    winner.cost_over_strong > (limits.budget ?? Infinity) ||
    winner.strong_turn_share > (limits.strongShare ?? 1);
  return [
    verdictOf(winner),
    heldOutResult(winner),
    ...pairedResult(winner, differences),
    ...(over ? ["On held-out sessions they went over your limit, so leave a margin."] : []),
    `Fitted to every session, the best settings are: ${flags}`,
  ];
}
