import { FEWEST_GROUPS } from "../../stats/bootstrap.js";
import { at, ratio } from "../../support/collections.js";
import { dollars, percent, signed, withRange } from "../../support/format.js";
import type { Row } from "../../tables/findings.js";

export function splitAnswer(
  rows: Row<"split">[],
  named: boolean,
  enough: boolean,
  billed: boolean,
): string[] {
  const change = (value: number): string => signed(percent(value));
  const [turn, session] = rows.map(
    (row) =>
      `from ${dollars(row.before ?? 0)} to ${dollars(row.after ?? 0)}, ${withRange(change, row.change ?? 0, row.change_low, row.change_high)}`,
  );
  const { predicted_for: made, predicted, before, change_low: low, change_high: high } = at(rows, 0);
  const expected = (ratio(predicted ?? 0, before ?? 0) ?? 1) - 1;
  const agrees = expected >= (low ?? -Infinity) && expected <= (high ?? Infinity);
  const verdict = !enough
    ? `With fewer than ${FEWEST_GROUPS} sessions on a side there is no interval, so look again later.`
    : (high ?? 0) < 0
      ? "A turn is surely cheaper than it was, though a comparison of periods cannot prove why."
      : (low ?? 0) > 0
        ? "A turn surely costs more than it did, so look at what else changed before you keep the setting."
        : "The difference cannot be told from chance, so look again after more sessions.";
  return [
    `Across the split, a turn's ${billed ? "measured" : "simulated"} cost went ${turn}, and a session's ${session}.`,
    made === null
      ? "The later sessions show none of the changes that can be replayed, or are too short to; name the one that you made with --change."
      : `For ${made}${named ? "" : ", which the later sessions seem to use"}, the days before predicted ${change(expected)} a turn${enough ? `, which is ${agrees ? "inside" : "outside"} that interval` : ""}.`,
    verdict,
  ];
}
