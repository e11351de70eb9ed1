import { amount, flag, nullable, share, text } from "../columns.js";
import { OUTCOME_COLUMNS, OUTCOME_SHOWN } from "../shared-columns.js";
import { defineTable } from "../table.js";

export const ablations = defineTable({
  name: "ablations",
  description: "The escalation policy with one thing changed at a time.",
  columns: {
    ablation: text(),
    setting: nullable(text()),
    ...OUTCOME_COLUMNS,
    cost_over_strong: nullable(share()),
    pin_saving: nullable(share("saved by pinning")),
  },
  views: [
    {
      title: "Ablations",
      columns: ["ablation", "setting", ...OUTCOME_SHOWN, "cost_over_strong", "pin_saving"],
    },
  ],
});

const reading = nullable(amount());

export const reproduction = defineTable({
  name: "reproduction",
  description: "Each published figure beside ours, with its spread over seeds.",
  columns: {
    figure: text(),
    origin: text<"fixed" | "calibrated" | "outcome">(),
    published: amount(),
    ours: reading,
    seeds_mean: reading,
    seeds_min: reading,
    seeds_max: reading,
    band_low: reading,
    band_high: reading,
    in_band: nullable(flag()),
    seeds_in_band: reading,
  },
  views: [{ title: "Reproduction" }],
});

export const claims = defineTable({
  name: "claims",
  description: "Each claim of an experiment, its figure on the first seed, and its spread over all.",
  columns: {
    claim: text(),
    holds: nullable(flag()),
    value: reading,
    at_least: reading,
    at_most: reading,
    published: reading,
    seeds: amount(),
    seeds_holding: reading,
    seeds_mean: reading,
    seeds_min: reading,
    seeds_max: reading,
  },
  views: [{ title: "Claims" }],
  brief: { title: "Claims", columns: ["claim", "holds", "value", "at_least", "at_most", "published"] },
});
