import { lifetimeOf } from "../../cost/cache.js";
import { PER_MILLION, writeCost } from "../../cost/rates.js";
import type { MissCause } from "../../tables/definitions/advice.js";
import { promptTokensOf } from "../../trace/usage.js";
import type { BilledCall } from "./logged-calls.js";

export interface Miss {
  cause: MissCause;
  tokens: number;
  /** Beyond what reading them from cache would have cost. */
  cost: number;
}

// Providers cache in steps, and clients trim the end of a prompt, so a small shortfall is no miss.
const LEAST_TOKENS = 1024;
const LEAST_SHARE = 0.05;

function causeOf({ turn, model }: BilledCall, last: BilledCall): MissCause {
  if (model.id !== last.model.id) return "model_change";
  const lifetime = lifetimeOf(last.turn.longWrites, model.cache);
  const expired = turn.timed && turn.request.time - last.turn.request.time > lifetime;
  // A rewritten prompt would have missed in any case.
  return expired && !turn.request.compacted ? "expiry" : "prefix_change";
}

/**
 * The part of a prompt that the session had sent before, or all of a first one, that a cache could have held and that
 * was billed as not read from it. A simulated miss would say more of the simulator than of the logs.
 */
export function missOf(call: BilledCall, last: BilledCall | undefined): Miss | null {
  const { usage, rates, turn, model } = call;
  if (turn.usage === null || rates.cacheRead >= rates.input) return null;
  const prompt = promptTokensOf(usage);
  const known = last === undefined ? prompt : Math.min(prompt, promptTokensOf(last.usage));
  if (known < model.cache.minPrefix && usage.cacheRead === 0) return null;
  const tokens = known - usage.cacheRead;
  if (tokens < Math.max(LEAST_TOKENS, LEAST_SHARE * known)) return null;
  const paid =
    (usage.input * rates.input * PER_MILLION + writeCost(rates, usage)) / (usage.input + usage.cacheWrite);
  return {
    cause: last === undefined ? "first_turn" : causeOf(call, last),
    tokens,
    cost: tokens * (paid - rates.cacheRead * PER_MILLION),
  };
}
