import { amount, decimals, nullable, text, usd } from "../columns.js";
import { defineTable } from "../table.js";

export const input = defineTable({
  name: "input",
  description:
    "What was read. The token counts are the billed ones, but prompt_tokens also counts turns with no bill.",
  columns: {
    sessions: amount(),
    turns: amount(),
    skipped_lines: amount(),
    input_tokens: nullable(amount("uncached in")),
    cache_read_tokens: nullable(amount("cache read")),
    cache_write_tokens: nullable(amount("cache write")),
    output_tokens: nullable(amount("output")),
    labelled_sessions: amount("labelled"),
    first_day: nullable(text()),
    last_day: nullable(text()),
    days: nullable(decimals(1)),
    prompt_tokens: amount("all prompts"),
  },
  views: [{ title: "Input" }],
});

export const missingBill = defineTable({
  name: "missing_bill",
  description: "Estimates of what was billed and is in no log. No other cost includes them.",
  columns: {
    cause: text<"output" | "cut_streams" | "subagents" | "own_total">(),
    count: amount(),
    estimate_usd: usd("estimate"),
    basis: text(),
  },
  views: [{ title: "Billed, and missing from the logs", columns: ["cause", "count", "estimate_usd"] }],
});
