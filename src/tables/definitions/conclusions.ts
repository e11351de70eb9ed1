import { groups } from "d3-array";
import { amount, decimals, flag, nullable, share, signedShare, text, usd, withInterval } from "../columns.js";
import { CONCLUSIONS, type Conclusion, STUDY_TRAFFIC, type Standing } from "../conclusions.js";
import { defineTable, type ShownColumn } from "../table.js";

/** Lays rows out with a line for each group of them, and a column for each claim. */
function byClaim<Row extends { claim: Conclusion }>(
  rows: Row[],
  leading: Record<string, (row: Row) => string | null>,
  cell: (row: Row) => string,
): ShownColumn[] {
  const lines = groups(rows, (row) =>
    Object.values(leading)
      .map((of) => of(row))
      .join(),
  ).map(([, own]) => own);
  const column = (heading: string, of: (row: Row) => string | null, claim?: string): ShownColumn => ({
    heading,
    numeric: false,
    cells: lines.map((own) => of(own.find((row) => row.claim === claim) ?? (own[0] as Row))),
  });
  return [
    ...Object.entries(leading).map(([heading, of]) => column(heading, of)),
    ...Object.entries(CONCLUSIONS).map(([claim, { short }]) => column(short.toLowerCase(), cell, claim)),
  ];
}

export const conclusions = defineTable({
  name: "conclusions",
  description: "The values of each dial at which each of the study's conclusions holds.",
  columns: {
    traffic: text(),
    dial: text(),
    claim: text<Conclusion>(),
    tried_from: amount(),
    tried_to: amount(),
    holds_at: text(),
    holds_from: nullable(amount()),
    holds_to: nullable(amount()),
    public_value: nullable(amount()),
    at_public: nullable(text<Standing>()),
  },
  views: [
    {
      title: "The values at which each conclusion holds, on the study's corpus",
      keeps: ({ traffic }) => traffic === STUDY_TRAFFIC,
      layout: (rows) =>
        byClaim(
          rows,
          {
            dial: ({ dial }) => dial.replace(/^corpus\./, ""),
            tried: (row) => [row.tried_from, row.tried_to].map(amount().format).join(" to "),
            "public logs": ({ public_value }) =>
              public_value === null ? null : amount().format(public_value),
          },
          (row) => row.holds_at,
        ),
    },
  ],
});

export const conclusionPoints = defineTable({
  name: "conclusion_points",
  description: "Each conclusion's figure at each value of each dial.",
  columns: {
    traffic: text(),
    dial: text(),
    value: amount(),
    public: flag(),
    claim: text<Conclusion>(),
    figure: nullable(share()),
    standing: text<Standing>(),
  },
  views: [
    {
      title: "Each conclusion on the fitted traffic",
      keeps: ({ traffic }) => traffic !== STUDY_TRAFFIC,
      layout: (rows) =>
        byClaim(
          rows,
          { recipe: (row) => row.traffic, overlap: (row) => String(row.value) },
          ({ standing, figure }) => (figure === null ? standing : `${standing} (${share().format(figure)})`),
        ),
    },
  ],
});

export const bestPolicies = defineTable({
  name: "best_policies",
  description: "The policy that best beats chance on the fitted traffic, at each overlap.",
  columns: {
    overlap: amount(),
    policy: text(),
    cost_per_1k_sessions: nullable(usd("per 1,000 sessions")),
    hard_turn_coverage: nullable(share("hard turns covered")),
    ...withInterval("over_random", signedShare()),
    ...withInterval("over_after_turn", signedShare("over after-turn")),
  },
  views: [
    {
      title: "The best policy on the fitted traffic",
    },
  ],
});

export const breakEven = defineTable({
  name: "break_even",
  description:
    "The multiple of the cheap model's turns at which escalation costs as much as the strong model alone.",
  columns: {
    traffic: text(),
    cheap: text(),
    strong: text(),
    saving: share("saving at equal usage"),
    turns_multiple: nullable(decimals(1, "multiple that erases it")),
    public_benchmarks: amount(),
    public_multiple_min: nullable(decimals(1, "least multiple there")),
    public_multiple_max: nullable(decimals(1, "largest multiple there")),
  },
  views: [{ title: "When the cheap model's extra turns erase the saving" }],
});
