import { z } from "zod";
import { costSchema } from "../cost/settings.js";
import { routerSchema } from "../routing/engine/settings.js";
import { baselineSchema } from "../routing/policies/settings.js";
import { amount, fraction, group, oneOrMore, positive, wholeFrom } from "../support/schema.js";

export const CONFIG_VERSION = 1;

// These limits hold for the corpus's dials and for a recipe.
export const MOST_SESSIONS = 100_000;
export const MOST_TURNS_A_PHASE = 100_000;
export const MOST_PADDING = 10_000_000;
export const MOST_IDLE_MINUTES = 525_600;

function isTimeZone(timeZone: string): boolean {
  try {
    return timeZone === "UTC" || Boolean(new Intl.DateTimeFormat("en-US", { timeZone }));
  } catch {
    return false;
  }
}

export const configSchema = z.strictObject({
  version: z
    .literal(CONFIG_VERSION, `this release reads config version ${CONFIG_VERSION}; upgrade orca-replay`)
    .default(CONFIG_VERSION),
  seed: z.number().int().default(20260814),
  cheap: z.string().min(1),
  strong: z.string().min(1),
  ladder: z.array(z.string().min(1)),
  policy: oneOrMore,
  baseline: z.string().min(1).default("escalation"),
  flag_after_turns: wholeFrom(1).default(1),
  ...routerSchema.shape,
  ...baselineSchema.shape,
  code_cap_percentile: positive.max(100).nullable().default(null),
  ...costSchema.shape,
  turn_gap_seconds: amount.default(30),
  session_gap_seconds: amount.default(60),
  compare: group({
    margin: positive.max(1).default(0.05),
    checker_cost: amount.default(0),
    checker_miss_rate: fraction.default(0),
    checker_false_alarm_rate: fraction.default(0),
    spend_cap: positive.nullable().default(null),
    turn_cap: wholeFrom(1).nullable().default(null),
    handover: group({ recovery: fraction.default(1), cost: amount.default(1) }),
  }),
  advise: group({
    compact_at: z.array(wholeFrom(1000)).max(10).default([100_000, 150_000, 200_000, 400_000]),
    trim_opening_to: z.array(wholeFrom(1000)).max(10).default([20_000, 30_000]),
    cap_reads_at: z.array(wholeFrom(1000)).max(10).default([5000]),
    cap_shell_at: z.array(wholeFrom(1000)).max(10).default([2000]),
    clear_above: wholeFrom(1000).default(100_000),
    clear_idle_minutes: wholeFrom(1).default(60),
    summary_tokens: amount.nullable().default(null),
    reread_tokens: amount.nullable().default(null),
    compaction_turns: amount.max(100).nullable().default(null),
    max_loss: z.number().min(0).max(1).default(0.05),
  }),
  arms: z
    .record(
      z.string(),
      z.strictObject({
        model: z.string().min(1).optional(),
        env: z.record(z.string(), z.union([z.string(), z.number()])).default({}),
        flags: z.array(z.string()).default([]),
        files: z.record(z.string(), z.string()).default({}),
      }),
    )
    .default({}),
  timezone: z.string().refine(isTimeZone, "expected a zone such as UTC or Europe/Paris").default("UTC"),
  project_names: z.boolean().default(true),
  person_names: z.boolean().default(false),
  corpus: group({
    pastes: z.boolean().default(true),
    recipe: z.string().min(1).nullable().default(null),
    sessions: wholeFrom(1).max(MOST_SESSIONS).nullable().default(null),
    overlap: fraction.default(0),
    opening_tokens: wholeFrom(0).max(MOST_PADDING).default(0),
    tool_result_tokens: wholeFrom(0).max(MOST_PADDING).default(0),
    idle_share: fraction.nullable().default(null),
    idle_minutes: positive.max(MOST_IDLE_MINUTES).nullable().default(null),
    easy_turns_before: wholeFrom(0).max(MOST_TURNS_A_PHASE).default(0),
    easy_turns_after: wholeFrom(0).max(MOST_TURNS_A_PHASE).nullable().default(null),
  }),
});

export type Config = z.output<typeof configSchema>;
