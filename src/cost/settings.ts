import { z } from "zod";
import { amount, fraction, group, positive, wholeFrom } from "../support/schema.js";
import { LOG_FORMATS, type LogFormat } from "../trace/call.js";

export const PROVIDERS = ["anthropic", "openai", "google", "deepseek", "other"] as const;
export type Provider = (typeof PROVIDERS)[number];

/** Adds a model to the price list, or overrides a listed one. Prices are US dollars a million tokens. */
const model = z.strictObject({
  input: amount.optional(),
  output: amount.optional(),
  cache_read: amount.optional(),
  cache_write: amount.optional(),
  cache_write_1h: amount.optional(),
  image_output: amount.optional(),
  search: amount.optional(),
  fast_multiplier: positive.optional(),
  ultrafast_multiplier: positive.optional(),
  priority_multiplier: positive.optional(),
  flex_multiplier: positive.optional(),
  batch_multiplier: positive.optional(),
  provider: z.enum(PROVIDERS).optional(),
  window: wholeFrom(1).optional(),
  max_input: wholeFrom(1).optional(),
  max_output: wholeFrom(1).optional(),
  min_prefix: wholeFrom(0).optional(),
  quality: fraction.optional(),
  output_tokens: amount.optional(),
  output_multiplier: positive.optional(),
  turns_multiplier: positive.optional(),
  token_ratio: positive.optional(),
});
export type ModelSettings = z.output<typeof model>;

/** What a model uses on a task. The first four factors have meaning only relative to another model's. */
const usageFactors = z.strictObject({
  turns: positive.default(1),
  prompt_tokens: positive.default(1),
  /** The prompt tokens that no earlier prompt held. By default they scale as `prompt_tokens` do. */
  new_tokens: positive.optional(),
  output_tokens: positive.default(1),
  /** The share of repeated prompt tokens that it read from cache. */
  hit_rate: fraction.optional(),
  /** The model's real bill divided by what the other factors predict. */
  residual_cost: positive.default(1),
  /** The model's largest prompt in the pilot, whose tasks the other models also ran. */
  largest_prompt: amount.default(0),
  /** The model's real bill divided by the simulated cost of its own logs. It is only reported, and scales nothing. */
  bill_over_simulated: positive.optional(),
  /** The low end of the interval of its solve rate less that of the pilot's strong model. */
  solved_difference_low: z.number().min(-1).max(1).optional(),
});
export type UsageFactors = z.output<typeof usageFactors>;

// What the simulator starts from, where the settings are null and the logs have shown nothing yet.
export const DEFAULT_HIT_RATES: Record<Provider, number> = {
  anthropic: 0.997,
  openai: 0.99,
  google: 0.88,
  deepseek: 1,
  other: 1,
};
export const DEFAULT_SHARED_PREFIXES: Partial<Record<LogFormat, number>> = { "claude-code": 10_000 };

const profile = (defaults: { lifetime: number; step: number; cachesReply?: boolean }) =>
  group({
    lifetime_minutes: amount.default(defaults.lifetime),
    step: wholeFrom(1).default(defaults.step),
    hit_rate: fraction.nullable().default(null),
    caches_reply: z.boolean().default(defaults.cachesReply ?? false),
  });

// docs/costs.md says where the cache rules' defaults come from.
export const costSchema = z.strictObject({
  cost_model: z.enum(["report", "providers"]).default("providers"),
  report_cache_minutes: amount.nullable().default(null),
  counted_token_ratio: positive.default(1),
  price_date: z.iso.date("expected a date such as 2026-08-14").default("2026-08-14"),
  price_list: z.string().min(1).nullable().default(null),
  output_tokens: amount.default(500),
  models: z.record(z.string(), model).default({}),
  usage_factors: z.record(z.string(), usageFactors).default({}),
  learn_cache: z.boolean().default(true),
  cache: group({
    anthropic: profile({ lifetime: 5, step: 1 }),
    openai: profile({ lifetime: 30, step: 128 }),
    google: profile({ lifetime: 5, step: 1 }),
    deepseek: profile({ lifetime: 240, step: 64, cachesReply: true }),
    other: profile({ lifetime: 5, step: 1 }),
  }),
  shared_prefix_tokens: group(
    Object.fromEntries(LOG_FORMATS.map((format) => [format, amount.nullable().default(null)])),
  ),
});
export type CostSettings = z.output<typeof costSchema>;

export const DEFAULT_COST_SETTINGS = costSchema.parse({});
