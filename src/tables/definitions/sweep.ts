import { amount, type Column, decimals, nullable, share, text, usd, withInterval } from "../columns.js";
import { METRIC_COLUMNS, OUTCOME_COLUMNS, OUTCOME_SHOWN, type RankingName } from "../shared-columns.js";
import { defineTable } from "../table.js";

export const sweep = defineTable({
  name: "sweep",
  description: "A policy's outcome at each value of a setting.",
  columns: { value: amount(), ...OUTCOME_COLUMNS, setting: text(), policy: text() },
  views: [{ title: "Sweep", columns: ["policy", "value", ...OUTCOME_SHOWN] }],
  brief: {
    title: "Sweep",
    columns: [
      "policy",
      "setting",
      "value",
      "escalated",
      "cost_per_1k_sessions",
      "strong_turn_share",
      "hard_turn_coverage",
      "separation",
    ],
  },
});

export const sweepSummary = defineTable({
  name: "sweep_summary",
  description: "A sweep summed up as RouteLLM does it.",
  columns: {
    metric: text<RankingName>(),
    apgr: nullable(decimals(3, "APGR")),
    random_apgr: nullable(decimals(3, "APGR of random")),
    cpt_50: nullable(share("CPT 50%")),
    cpt_80: nullable(share("CPT 80%")),
    policy: text(),
  },
  views: [
    {
      title: "Each sweep in one line",
      columns: ["policy", "metric", "apgr", "random_apgr", "cpt_50", "cpt_80"],
    },
  ],
});

export const scoreHistogram = defineTable({
  name: "score_histogram",
  description: "How many turns have each delta score.",
  columns: { from: amount(), to: amount(), turns: amount() },
  views: [],
});

export const curves = defineTable({
  name: "curves",
  description: "Cost and quality at each swept value, at the ends of the random line, and at the bound.",
  columns: {
    kind: text<"policy" | "line" | "bound">(),
    policy: text(),
    setting: nullable(text()),
    value: nullable(amount()),
    cost_per_1k_sessions: usd(),
    strong_turn_share: share(),
    metric: nullable(text<RankingName>()),
    ...withInterval("quality", amount()),
  },
  views: [],
});

const metric = <Name extends keyof typeof METRIC_COLUMNS>(
  name: Name,
): ReturnType<typeof withInterval<Name>> => withInterval(name, METRIC_COLUMNS[name] as Column<number>);

export const grid = defineTable({
  name: "grid",
  description: "A policy's outcome at each point of a grid. Each swept setting has a column of its own name.",
  columns: {
    policy: text(),
    seeds: amount(),
    ...metric("cost_per_1k_sessions"),
    ...withInterval("cost_over_strong", share("of always strong")),
    ...metric("strong_turn_share"),
    ...metric("hard_turn_coverage"),
    ...metric("catch_rate"),
    ...metric("false_alarm_rate"),
    ...metric("precision"),
    ...metric("separation"),
  },
  hasSettingColumns: true,
  views: [
    {
      title: "Grid: cost",
      columns: ["policy", "cost_per_1k_sessions", "cost_over_strong", "strong_turn_share"],
    },
    {
      title: "Grid: quality",
      columns: ["policy", "hard_turn_coverage", "false_alarm_rate", "separation"],
      keeps: (row) => (row.hard_turn_coverage ?? row.false_alarm_rate) !== null,
    },
  ],
  brief: {
    title: "Grid",
    columns: ["policy", "cost_per_1k_sessions", "hard_turn_coverage", "false_alarm_rate"],
  },
});
