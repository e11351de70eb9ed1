import { FEWEST_UNITS } from "../../stats/interval.js";
import { at, ratio } from "../../support/collections.js";
import { dollars, percent, signed, withRange } from "../../support/format.js";
import { changeWords } from "../../tables/change-words.js";
import type { Row } from "../../tables/findings.js";

const namesOf = (set: string): string =>
  new Intl.ListFormat("en-GB").format(set.split(" + ").map((change) => `"${changeWords(change)}"`));

function verdictOf({ change_low: low, change_high: high }: Row<"split">, sameWork: boolean): string {
  if (low === null || high === null)
    return `It is too early to say whether the cost changed. That takes ${FEWEST_UNITS} days of work on each side of the date, so look again later.`;
  if (low <= 0 && high >= 0)
    return "The change in cost cannot be told from chance, so look again after more days.";
  if (!sameWork) return "The two periods did different work, so these logs cannot say what a setting did.";
  return high < 0
    ? "A turn is surely cheaper than it was, though a comparison of periods cannot prove why."
    : "A turn surely costs more than it did, so look at what else changed before you keep the setting.";
}

export function splitAnswer(
  rows: Row<"split">[],
  { named, billed, sameWork }: { named: boolean; billed: boolean; sameWork: boolean },
): string[] {
  const change = (value: number): string => signed(percent(value));
  const [turn, session] = rows.map(
    (row) =>
      `from ${dollars(row.before ?? 0)} to ${dollars(row.after ?? 0)}, a change of ${withRange(change, row.change ?? 0, row.change_low, row.change_high)}`,
  );
  const { predicted_for: made, predicted, before, change_low: low, change_high: high } = at(rows, 0);
  const expected = (ratio(predicted ?? 0, before ?? 0) ?? 1) - 1;
  const agrees = expected >= (low ?? -Infinity) && expected <= (high ?? Infinity);
  return [
    verdictOf(at(rows, 0), sameWork),
    `A turn's ${billed ? "measured" : "simulated"} cost went ${turn}. A session's went ${session}.`,
    made === null
      ? "No change that can be replayed shows in the later sessions, which may be too short to show one. Name the one that you made with --change."
      : `${named ? "You changed to" : "The later sessions seem to use"} ${namesOf(made)}. For that, the earlier days predicted ${change(expected)} per turn${low !== null ? `, which is ${agrees ? "inside" : "outside"} the interval for a turn` : ""}.`,
  ];
}
