import { MODEL_POOLS } from "../config/ladder.js";
import { type Layer, merge } from "../config/layers.js";
import { resolveConfig } from "../config/resolve.js";
import { settingsOfRecipe } from "../study/corpus/recipe.js";
import { corpusTrace } from "../study/corpus/trace.js";
import { contextOf, type RunContext, varied } from "./context.js";

/** Puts the user's settings over those that their recipe comes with. */
export function withRecipeSettings(own: Layer): Layer {
  const { recipe } = resolveConfig("corpus", own).corpus;
  if (recipe === null) return own;
  const { cheap, strong, ...rest } = settingsOfRecipe(recipe);
  return merge(MODEL_POOLS.some((key) => key in own) ? {} : { cheap, strong }, rest, own);
}

export function corpusContext(own: Layer): RunContext {
  return contextOf(corpusTrace(resolveConfig("corpus", own)), "corpus", own, "memory");
}

/** Says whether a change needs the corpus to be generated again. */
const changesCorpus = ({ source }: RunContext, change: Layer): boolean =>
  source === "corpus" && ("corpus" in change || "seed" in change);

/** The run under other settings, on another corpus if they call for one. */
export const contextUnder = (context: RunContext, change: Layer): RunContext =>
  changesCorpus(context, change)
    ? { ...corpusContext(merge(context.own, change)), workers: context.workers }
    : varied(context, change);
