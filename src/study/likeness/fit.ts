import { mean, median } from "d3-array";
import type { Layer } from "../../config/layers.js";
import { type CacheEntry, isAlive, readableTokens } from "../../cost/cache.js";
import { listingOf } from "../../cost/price-list.js";
import type { RunContext } from "../../run/context.js";
import { isoDay } from "../../support/format.js";
import type { Session } from "../../trace/types.js";
import { RECIPE_VERSION, type Recipe } from "../corpus/recipe-schema.js";
import { archetypesOf } from "./archetypes.js";
import { IDLE_MS, rounded, stepsOf } from "./traffic.js";

export type FittedRecipe = Pick<Recipe, "version" | "start" | "seconds_between_turns" | "archetypes"> & {
  settings: Layer;
};

/** Generated turns have no bills to learn from, so what the logs showed of the cache and the tokenizer is spelt out. */
function costSettingsOf({ pricing, settings }: RunContext, sessions: Session[]): Layer {
  const model = pricing.models.get(settings.strong);
  const all = { logged: 0, recounted: 0, held: 0, read: 0, coldTurns: 0, coldRead: 0 };
  for (const { turns } of sessions) {
    let entry: CacheEntry | null = null;
    for (const turn of turns) {
      const ratio = pricing.tokenRatio(turn, model);
      const read = pricing.quote(turn, model, entry).readTokens / ratio;
      all.logged += turn.request.promptTokens;
      all.recounted += turn.request.promptTokens * ratio;
      if (entry !== null && isAlive(entry, turn, model.cache)) {
        all.held += readableTokens(entry.promptTokens * ratio, Infinity, model.cache) / ratio;
        all.read += read;
      } else {
        all.coldTurns++;
        all.coldRead += read;
      }
      entry = pricing.entryAfter(turn);
    }
  }
  return {
    counted_token_ratio: rounded((model.tokenizer * all.logged) / all.recounted || 1),
    shared_prefix_tokens: { "request-log": Math.round(all.coldRead / all.coldTurns) },
    ...(all.held > 0 && {
      cache: { [model.provider]: { hit_rate: Math.min(1, Number((all.read / all.held).toFixed(4))) } },
    }),
  };
}

/** A model is named as the price list names it, and never as the logs do, whose spelling may be private. */
function listedPair({ pricing, settings }: RunContext): Layer {
  const [cheap, strong] = [settings.cheap, settings.strong].map(
    (name) => listingOf(pricing.models.get(name).family)?.family,
  );
  return cheap && strong && cheap !== strong ? { cheap, strong } : {};
}

/** Fits a recipe to some of a run's sessions. It holds counts, one month and two models' names. */
export function fitRecipe(context: RunContext, sessions: Session[]): FittedRecipe {
  const pauses = sessions.flatMap(({ turns }) => stepsOf(turns).map(({ pauseMs }) => pauseMs));
  const usualSeconds = (mean(pauses.filter((pause) => pause <= IDLE_MS)) ?? 0) / 1000;
  const spread = Math.min(usualSeconds, IDLE_MS / 1000 - usualSeconds);
  // Prices are dated, so the corpus is set in the logs' middle month.
  const middle = median(sessions.flatMap(({ turns }) => turns.map(({ request }) => request.time))) ?? 0;
  return {
    version: RECIPE_VERSION,
    settings: {
      ...listedPair(context),
      keys: 1,
      cost_model: "providers",
      ...costSettingsOf(context, sessions),
    },
    start: `${isoDay(middle).slice(0, 7)}-15T08:00:00Z`,
    seconds_between_turns: [
      Math.max(1, Math.round(usualSeconds - spread)),
      Math.max(1, Math.round(usualSeconds + spread)),
    ],
    archetypes: archetypesOf(sessions, context.settings.output_tokens),
  };
}
