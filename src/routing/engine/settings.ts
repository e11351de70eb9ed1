import { z } from "zod";
import { type FeatureValues, PUBLISHED_SCORING } from "../../signals/difficulty.js";
import { InputError } from "../../support/errors.js";
import { amount, fraction, group, positive, wholeFrom } from "../../support/schema.js";

export const STRATEGY_NAMES = ["cheapest", "quality", "balanced", "linucb", "gated_adaptive"] as const;
const TRIGGERS = ["explicit", "difficulty", "strikes", "progress"] as const;

const keyPart = z.string().regex(/^[\w.-]+$/, "use letters, digits, dots, dashes and underscores");
const modelNames = z.array(z.string().min(1));

const features = (value: z.ZodNumber, defaults: FeatureValues) =>
  group({
    tokens: value.default(defaults.tokens),
    reasoning: value.default(defaults.reasoning),
    system: value.default(defaults.system),
    code: value.default(defaults.code),
    tools: value.default(defaults.tools),
    math: value.default(defaults.math),
  });

const apiKey = z.strictObject({ weight: amount.default(1), enabled: z.boolean().default(true) });

/** The `keys` setting is a number of equal keys, a list of weights, or a list of `{weight, enabled}`. */
const apiKeys = z
  .union([wholeFrom(1).max(1000), z.array(z.union([amount, apiKey])).min(1)], {
    error: "expected a number of keys from 1 to 1000, or a list of weights",
  })
  .default(1);

const channel = z.strictObject({
  name: z.string().min(1),
  /** Null means that the channel serves every model. */
  models: modelNames.nullable().default(null),
  weight: amount.default(1),
  enabled: z.boolean().default(true),
  healthy: z.boolean().default(true),
  keys: apiKeys,
});

export const routerSchema = z.strictObject({
  router: keyPart.default("default"),
  workspace: keyPart.default("default"),
  strategy: z.enum(STRATEGY_NAMES).default("balanced"),
  allowed_models: modelNames,
  strong_pool: modelNames.min(1, "the strong pool is empty"),
  escalation_pool: modelNames.min(1, "the strong pool is empty").nullable().default(null),
  weak_pool: modelNames.default([]),
  quality_bar: fraction.default(0.5),
  bandit: group({
    exploration: amount.default(0.5),
    min_observations: wholeFrom(1).default(10),
    cost_weight: amount.default(1),
  }),
  keys: apiKeys,
  channels: z.array(channel).default([]),

  t1: fraction.default(0.3),
  t2: fraction.default(0.7),
  weights: features(fraction, PUBLISHED_SCORING.weights),
  caps: features(positive, PUBLISHED_SCORING.caps),

  escalation_mode: z.enum(["off", "manual", "shadow", "auto"]).default("off"),
  canary_percent: z.number().min(0).max(100).default(0),
  routed_models: modelNames.min(1, "name a model, or leave it null").nullable().default(null),
  triggers: z.array(z.enum(TRIGGERS)).default(["explicit", "difficulty", "strikes"]),
  trigger_score: z.enum(["delta", "full"]).default("delta"),
  delta_threshold: fraction.nullable().default(null),
  delta_top_percent: z.number().min(0).max(100).nullable().default(null),
  delta_top_min_scores: wholeFrom(1).default(100),
  difficult_turns: wholeFrom(1).default(2),
  strikes: group({
    needed: wholeFrom(1).default(2),
    window_turns: wholeFrom(1).default(3),
    errored_results: wholeFrom(1).default(2),
    from_response: z.boolean().default(false),
    remembered_requests: wholeFrom(1).default(32),
  }),
  // These defaults were chosen on the public sets that docs/policies.md names. The volume of replies told failing runs
  // from passing ones best. Counts of errors were near chance, so their limits are set high, to catch only plain loops.
  progress: group({
    reply_allowance_bytes: amount.default(500),
    excess_bytes: positive.default(20_000),
    failing_turns: wholeFrom(1).default(5),
    same_failures: wholeFrom(1).default(4),
    stretch_bytes: positive.default(6000),
    follow_ups: wholeFrom(0).default(2),
  }),
  may_return: z.boolean().default(false),
  clean_turns: wholeFrom(0).default(3),
  come_down_idle_minutes: amount.nullable().default(null),

  escalation_max_per_session: wholeFrom(0).default(1),
  share_cap: fraction.nullable().default(0.2),
  workspace_share_cap: fraction.nullable().default(null),
  share_basis: z.enum(["requests", "spend"]).default("requests"),
  share_warmup_requests: wholeFrom(0).nullable().default(null),

  tier_state_hours: positive.default(4),
  escalation_count_days: positive.default(30),
  model_pin_days: positive.default(30),
  pin_window_minutes: group({
    anthropic: positive.default(5),
    openai: positive.default(5),
    google: positive.default(5),
    deepseek: positive.default(60),
    other: positive.default(5),
  }),
});

export type RouterSettings = z.output<typeof routerSchema>;
export type ChannelSettings = z.output<typeof channel>;

/** The engine is handed what it needs to know of each model, and looks nothing up. */
export interface EngineModel {
  /** Any measure of price that orders the models. */
  price: number;
  quality: number;
  provider: keyof RouterSettings["pin_window_minutes"];
}

interface Tiers {
  base: string[];
  strong: string[];
}

export function tiersOf(settings: RouterSettings): Tiers {
  const strong = settings.escalation_pool ?? settings.strong_pool;
  const keepsFullSet = settings.strategy === "gated_adaptive" && settings.escalation_pool === null;
  return { strong, base: settings.allowed_models.filter((model) => keepsFullSet || !strong.includes(model)) };
}

/** Checks the rules that span several settings. */
export function checkRouter(settings: RouterSettings): void {
  const { t1, t2, channels, allowed_models, weak_pool } = settings;
  if (t1 > t2) throw new InputError(`t1 (${t1}) is above t2 (${t2})`);
  const { base } = tiersOf(settings);
  if (base.length === 0)
    throw new InputError("allowed_models: every model is in the strong pool, so none is cheap");
  const stray = weak_pool.find((model) => !allowed_models.includes(model));
  if (stray !== undefined) throw new InputError(`weak_pool: "${stray}" is not in allowed_models`);
  if (new Set(channels.map(({ name }) => name)).size < channels.length) {
    throw new InputError("channels: two have the same name");
  }
  if (
    channels.length > 0 &&
    !channels.some(({ models }) => base.some((model) => models?.includes(model) ?? true))
  ) {
    throw new InputError("channels: none serves a model of the base tier");
  }
}

const SETTINGS_OF_TRIGGERS = {
  difficulty: ["delta_threshold", "delta_top_percent", "delta_top_min_scores", "difficult_turns"],
  strikes: ["strikes"],
  progress: ["progress"],
};

/** Lists the engine's settings, without those of the triggers that are off. */
export function engineSettingsUsed({ triggers }: RouterSettings): string[] {
  const unused = (["difficulty", "strikes", "progress"] as const).flatMap((name) =>
    triggers.includes(name) ? [] : SETTINGS_OF_TRIGGERS[name],
  );
  return Object.keys(routerSchema.shape).filter((key) => !unused.includes(key));
}
