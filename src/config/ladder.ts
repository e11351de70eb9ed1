import { InputError } from "../support/errors.js";
import { isObject } from "../support/json.js";
import { type Layer, merge } from "./layers.js";

export const DEFAULT_MODELS = { cheap: "gpt-5-mini", strong: "claude-opus-4-6" };

/** Each of these settings names models, and so decides the pair unless `cheap` and `strong` do. */
export const MODEL_POOLS = ["ladder", "allowed_models", "strong_pool", "escalation_pool"];

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Under `models`, CHEAP and STRONG stand for the pair, so that one experiment serves any two models. */
function withRolesNamed(own: Layer, cheap: string, strong: string): Layer {
  if (!isObject(own.models)) return own;
  const { CHEAP, STRONG, ...named } = own.models;
  return { ...own, models: merge(named, { [cheap]: CHEAP, [strong]: STRONG }) };
}

/**
 * Fills in the pair, the ladder and the pools from whichever of them is given. `cheap` and `strong` take precedence.
 */
export function withModels(own: Layer): Layer {
  const rungs = listOf(own.ladder);
  if (own.ladder !== undefined && rungs.length < 2)
    throw new InputError("ladder: expected a list of two or more models, from cheap to strong");
  const strongPool = [...listOf(own.escalation_pool), ...listOf(own.strong_pool)];
  const strong = own.strong ?? rungs.at(-1) ?? strongPool[0] ?? DEFAULT_MODELS.strong;
  const cheap =
    own.cheap ??
    rungs[0] ??
    listOf(own.allowed_models).find((model) => model !== strong && !strongPool.includes(model)) ??
    DEFAULT_MODELS.cheap;
  if (cheap === strong) throw new InputError(`cheap and strong are both "${String(cheap)}"`);
  const pools = { allowed_models: [String(cheap), String(strong)], strong_pool: [String(strong)] };
  const between = new Set(rungs.slice(1, -1).filter((model) => model !== cheap && model !== strong));
  const ladder = [String(cheap), ...between, String(strong)];
  return merge({ cheap, strong, ...pools }, withRolesNamed(own, String(cheap), String(strong)), { ladder });
}
