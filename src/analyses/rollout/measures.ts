import { ratioOfMeans, ratioSample } from "../../stats/sequential.js";
import { cellsOf } from "../../tables/columns.js";
import type { Row } from "../../tables/findings.js";
import type { RootSession } from "./sessions.js";
import { MOST_UNPRICED, summarise } from "./verdict.js";

type Measure = Row<"measures">["measure"];
type Total = "cost" | "turns" | "messages";

export const MEASURES: Record<Measure, { of: Total; per: Total; words: string }> = {
  cost_per_message: { of: "cost", per: "messages", words: "the cost per user message" },
  cost_per_turn: { of: "cost", per: "turns", words: "the cost per turn" },
  turns_per_message: { of: "turns", per: "messages", words: "the number of turns per message" },
};

/** Sets an arm's ratios against the control's. The session stays the unit, since its turns are not independent. */
export function measureRows(
  arm: RootSession[],
  control: RootSession[],
  names: Pick<Row<"measures">, "trial" | "arm">,
): Row<"measures">[] {
  const unpriced = Math.max(summarise(arm).unpricedShare, summarise(control).unpricedShare);
  return (Object.keys(MEASURES) as Measure[]).map((measure) => {
    const { of, per } = MEASURES[measure];
    // The turns that could not be priced must not be what makes the difference.
    const margin = of === "cost" ? unpriced : 0;
    const [own, other] = [arm, control].map((sessions) => {
      const replied = sessions.filter(({ turns }) => turns > 0);
      const column = (total: Total): number[] => replied.map((session) => session[total]);
      return margin > MOST_UNPRICED ? null : ratioSample(column(of), column(per));
    });
    const ratio = (own && other && ratioOfMeans(own, other)) ?? { value: null, low: null, high: null };
    return {
      ...names,
      measure,
      arm_value: own?.mean ?? null,
      control_value: other?.mean ?? null,
      ...cellsOf<"ratio", number | null>("ratio", ratio),
      settled: (ratio.high ?? Infinity) < 1 - margin || (ratio.low ?? 0) > 1 + margin,
    };
  });
}

export function measureSentences(rows: Row<"measures">[]): string[] {
  const known = rows.filter(({ ratio }) => ratio !== null);
  const listed = (settled: boolean): string =>
    new Intl.ListFormat("en-GB").format(
      known
        .filter((row) => row.settled === settled)
        .map(({ measure, ratio }) => `${MEASURES[measure].words} (${ratio?.toFixed(2)} times the control's)`),
    );
  const cheaper = (name: Measure): boolean =>
    known.some(({ measure, settled, ratio }) => measure === name && settled && (ratio ?? 1) < 1);
  const parts = [
    listed(true) && `A difference is shown in ${listed(true)}.`,
    listed(false) && `No difference is shown yet in ${listed(false)}.`,
    cheaper("cost_per_turn") &&
      !cheaper("cost_per_message") &&
      "A cheaper turn alone is no saving, since the work may take more turns.",
  ].filter(Boolean);
  return parts.length === 0 ? [] : [parts.join(" ")];
}
