import { signed } from "../../support/format.js";
import { amount, nullable, text, withInterval } from "../columns.js";
import { rangeCell, shown } from "../display.js";
import { METRIC_COLUMNS, type RankingName } from "../shared-columns.js";
import { defineTable, type RowOf, type ShownColumn } from "../table.js";

/** With `cheaper turns`, a policy leads at the same cost, but is not shown to lead for as many strong turns. */
export type RivalVerdict = "better" | "cheaper turns" | "worse" | "cannot be told";

const columns = {
  policy: text(),
  cost_per_1k_sessions: METRIC_COLUMNS.cost_per_1k_sessions,
  metric: text<RankingName>(),
  quality: nullable(amount()),
  ...withInterval("over_random", amount()),
  against_random: nullable(text<RivalVerdict>()),
  ...withInterval("over_after_turn", amount()),
  against_after_turn: nullable(text<RivalVerdict>()),
};

/** A margin is in the unit of the metric, which the labels decide. */
function margins(rows: RowOf<{ columns: typeof columns }>[]): ShownColumn[] {
  const metric = rows[0]?.metric ?? "separation";
  const unit = METRIC_COLUMNS[metric];
  const against = (rival: "random" | "after_turn"): ShownColumn[] => [
    {
      heading: `over ${rival.replace("_", "-")}`,
      numeric: true,
      cells: rows.map((row) => {
        const over = `over_${rival}` as const;
        const cell = rangeCell(unit, {
          value: row[over],
          low: row[`${over}_low`],
          high: row[`${over}_high`],
        });
        return cell && signed(cell);
      }),
    },
    shown(
      "verdict",
      text(),
      rows.map((row) => row[`against_${rival}`]),
    ),
  ];
  return [
    shown(
      "policy",
      text(),
      rows.map((row) => row.policy),
    ),
    shown(
      metric,
      unit,
      rows.map((row) => row.quality),
    ),
    ...against("random"),
    ...against("after_turn"),
  ];
}

export const comparisons = defineTable({
  name: "comparisons",
  description: "Each policy against two rules that read nothing of a session, at the policy's own cost.",
  columns,
  views: [{ title: "Against chance, at the same cost", layout: margins }],
});

export const frontier = defineTable({
  name: "frontier",
  description: "Cost and quality of each policy, of the bound, and along the lines of the two rivals.",
  columns: {
    kind: text<"policy" | "bound" | "line">(),
    policy: text(),
    cost_per_1k_sessions: METRIC_COLUMNS.cost_per_1k_sessions,
    metric: text<RankingName>(),
    quality: nullable(amount()),
    low: nullable(amount()),
    high: nullable(amount()),
  },
  views: [],
});
