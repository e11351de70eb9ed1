import { z } from "zod";
import { MOST_IDLE_MINUTES, MOST_PADDING, MOST_SESSIONS, MOST_TURNS_A_PHASE } from "../../config/schema.js";
import { costSchema } from "../../cost/settings.js";
import { amount, fraction, positive, wholeFrom } from "../../support/schema.js";

export const RECIPE_VERSION = 1;

/** The most that one message may grow to, in characters. */
export const LONGEST_TEXT = 200_000;

const rangeUpTo = (most: number) =>
  z
    .tuple([wholeFrom(0), wholeFrom(0).max(most)], { error: "expected a range such as [2, 7]" })
    .refine(([low, high]) => low <= high, "the range ends before it starts");

/** One of the values is drawn, each as likely as the next. */
const tokens = z.array(wholeFrom(0).max(MOST_PADDING)).min(1);

const phase = z.strictObject({
  kind: z.union([z.string(), z.record(z.string(), positive)], {
    error: "expected a kind of turn, or several with their weights",
  }),
  turns: rangeUpTo(MOST_TURNS_A_PHASE),
  total: wholeFrom(0).optional(),
  hard: z.boolean().default(false),
});

/** These counts replace those of the text. */
const traffic = z.strictObject({
  opening_tokens: tokens,
  /** There is one list for each equal part of the session. */
  growth_tokens: z.array(tokens).min(1),
  output_tokens: tokens,
  one_hour_cache: fraction.default(0),
  idle: z
    .strictObject({ share: fraction, minutes: z.array(amount.max(MOST_IDLE_MINUTES)).min(1) })
    .optional(),
  compaction: z.strictObject({ above_tokens: amount, chance: fraction, keeps: fraction }).optional(),
});

const turn = z.strictObject({
  user: z.string().optional(),
  reply: z.string(),
  pastes: z
    .array(
      z.strictObject({
        weight: positive,
        before: z.string(),
        block: z.string(),
        bytes: rangeUpTo(LONGEST_TEXT),
      }),
    )
    .default([]),
  calls: z
    .array(
      z.strictObject({ tool: z.string(), arguments: z.record(z.string(), z.string()), result: z.string() }),
    )
    .default([]),
});

const { cost_model, counted_token_ratio, cache, shared_prefix_tokens } = costSchema.shape;

/** A recipe is passed from hand to hand, so it may set nothing that names a file or runs code. */
const settings = z
  .strictObject({
    cheap: z.string(),
    strong: z.string(),
    keys: wholeFrom(1),
    cost_model,
    counted_token_ratio,
    cache,
    shared_prefix_tokens,
  })
  .partial();

export const recipeSchema = z.strictObject({
  version: z.literal(RECIPE_VERSION, `this release reads recipe version ${RECIPE_VERSION}`),
  settings: settings.optional(),
  start: z.iso.datetime(),
  sessions_start_within_minutes: wholeFrom(1).max(MOST_IDLE_MINUTES),
  seconds_between_turns: rangeUpTo(86_400),
  per_session: z.array(z.string()),
  system: z.string(),
  tools: z.array(
    z.strictObject({ name: z.string(), description: z.string(), arguments: z.array(z.string()) }),
  ),
  archetypes: z
    .array(
      z.strictObject({
        name: z.string().min(1),
        sessions: wholeFrom(1).max(MOST_SESSIONS),
        phases: z.array(phase).min(1),
        traffic: traffic.optional(),
      }),
    )
    .min(1),
  turns: z.record(z.string(), turn),
  phrases: z.record(z.string(), z.array(z.string()).min(1)),
});

export type Phase = z.output<typeof phase>;
export type Traffic = z.output<typeof traffic>;
export type TurnRecipe = z.output<typeof turn>;
export type Recipe = z.output<typeof recipeSchema>;
export type Archetype = Recipe["archetypes"][number];
