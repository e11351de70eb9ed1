import { sum } from "d3-array";
import type { SequentialEstimate } from "../../stats/sequential.js";
import { percent, plural, whole } from "../../support/format.js";
import { points } from "../../tables/columns.js";
import type { Row } from "../../tables/findings.js";
import { type Comparison, MOST_UNPRICED, type Reason, SMALLEST_SAVING } from "./verdict.js";

export const VERDICTS: Record<Reason, Row<"rollout">["verdict"]> = {
  saves: "go on",
  "costs more": "stop",
  "solves less": "stop",
  "fails more": "stop",
  unclear: "wait",
  "one arm": "none",
  unpriced: "none",
  "few routed": "none",
};

export function range({ low, high }: SequentialEstimate, format: (value: number) => string): string {
  if (low !== null && high !== null) return `97.5% interval ${format(low)} to ${format(high)}`;
  return high !== null && high < 1
    ? `at most ${format(high)}, with no lower end yet`
    : "too few sessions for an interval";
}

const inPoints = (gap: SequentialEstimate): string =>
  `${points().format(gap.value)} points (${range(gap, points().format)})`;

export function waiting({ needed, saving }: Comparison): string {
  if (needed !== null) {
    const what = `${needed.saving > 0 ? "a saving" : "an extra cost"} of ${percent(Math.abs(needed.saving))}`;
    return `Wait: no difference in cost is shown yet. It takes about ${plural(needed.sessions, "more session")}, in both arms together at this split, to show ${what}. That count is rough, and a larger difference shows sooner.`;
  }
  return saving?.low == null
    ? "Wait: there are too few billed sessions to compare, or to say how many more are needed."
    : `Wait: no difference in cost is shown, and these sessions are enough to show one of about ${percent(SMALLEST_SAVING)}. More are unlikely to show a saving worth having.`;
}

function verdictSentence(comparison: Comparison, arms: Row<"arms">[]): string {
  const empty = arms.filter(({ sessions }) => sessions === 0).map(({ arm }) => `the ${arm}`);
  const sentences: Record<Reason, string> = {
    saves: `Go on: the canary costs less${comparison.solved ? ", and is not shown to solve less" : ", though its quality is unmeasured"}.`,
    "costs more": "Stop: the canary costs more than the control.",
    "solves less": "Stop: the canary solves fewer sessions than the control, whatever it saves.",
    "fails more": "Stop: more of the canary's calls fail, whatever it saves.",
    unclear: waiting(comparison),
    "one arm": `No verdict: there is no session to compare in ${empty.join(" or ")}. Both arms need escalation_mode: auto, and a canary_percent above 0 and below 100.`,
    "few routed": "No verdict: remove that cause, and then start a new trace.",
    unpriced: `No verdict: over ${percent(MOST_UNPRICED)} of an arm's turns have no price or no usage, so its bill is unknown.`,
  };
  return sentences[comparison.reason];
}

function billedSentence(saving: SequentialEstimate, [canary, control]: Row<"arms">[]): string {
  return `The billed saving is ${percent(saving.value)} per session (${range(saving, percent)}), on ${whole(canary?.sessions ?? 0)} canary and ${whole(control?.sessions ?? 0)} control sessions. The intervals hold however often you look.`;
}

function predictedSentence(predicted: number | null, saving: SequentialEstimate | null): string {
  if (predicted === null)
    return "To see the saving that a replay predicts, pass the same --config that you gave to serve.";
  const outside = predicted > (saving?.high ?? Infinity) || predicted < (saving?.low ?? -Infinity);
  return `A replay of the control predicts a saving of ${percent(predicted)}, which is simulated${outside ? ". It lies outside that interval, so trust the bill" : ", not billed"}.`;
}

export function qualitySentence({ solved }: Comparison, side: "canary" | "arm" = "canary"): string {
  if (solved === null)
    return `Quality is unmeasured: ${side === "arm" ? "an" : "a"} ${side} that gives up early looks cheap too. Give outcomes for both arms with --labels, as a CSV of session and passed.`;
  const open = solved.low !== null && solved.low < 0 && (solved.high ?? 0) >= 0;
  return `The ${side}'s solve rate differs by ${inPoints(solved)}${open ? ", so a loss is not ruled out" : ""}.`;
}

export function rolloutAnswer(
  comparison: Comparison,
  arms: Row<"arms">[],
  predicted: number | null,
): string[] {
  const { saving, errors } = comparison;
  const failed = errors !== null && arms.some((arm) => (arm.errors ?? 0) > 0);
  return [
    verdictSentence(comparison, arms),
    ...(saving === null ? [] : [billedSentence(saving, arms)]),
    ...(predicted === null && saving === null ? [] : [predictedSentence(predicted, saving)]),
    ...(errors === null ? [] : [qualitySentence(comparison)]),
    ...(failed ? [`The share of a session's calls that fail differs by ${inPoints(errors)}.`] : []),
  ];
}

export function shadowAnswer(rows: Row<"shadow">[], moved: number): string[] {
  const before = sum(rows, (row) => row.cost);
  const priced = before > 0 && rows.every((row) => row.cost !== null && row.shadow_cost !== null);
  const saving = priced
    ? `for a saving of ${percent(1 - sum(rows, (row) => row.shadow_cost) / before)}. That is simulated, not billed, and assumes the same replies`
    : "and the saving is unknown, since a model has no price";
  const turns = sum(rows, (row) => row.turns);
  return [
    "No verdict: shadow mode changed no request, so there is no difference to find, and quality is unmeasured.",
    `It would have sent ${whole(moved)} of ${plural(turns, "turn")} to another model, ${saving}.`,
    "To measure it, run serve with escalation_mode: auto and a canary_percent such as 20.",
  ];
}
