import { MODEL_POOLS } from "../config/ladder.js";
import type { Model } from "../cost/models.js";
import { type RunContext, varied } from "../run/context.js";
import { censusOf } from "../trace/census.js";
import type { Client } from "./change.js";
import { clientsIn } from "./clients.js";
import { SmallerModels } from "./smaller-models.js";

/** Gives the pair to route between: the user's own, or else the model with most of the bill and its provider's small one. */
export function routedPair(
  { own, pricing, settings }: RunContext,
  smaller: SmallerModels,
): { cheap: Model; strong: Model } | null {
  const strong =
    "strong" in own || "ladder" in own ? pricing.models.get(settings.strong) : smaller.main.model;
  const cheap = smaller.below({ ...smaller.main, model: strong }, "cheap");
  return cheap && { cheap, strong };
}

/** Fills in the models that the user did not name from the logs. The defaults stay where the logs suggest no pair. */
export function withLoggedPair(context: RunContext): RunContext {
  const { own, pricing, settings, source, trace } = context;
  const named = MODEL_POOLS.some((key) => key in own) || ("cheap" in own && "strong" in own);
  if (named || source !== "logs" || settings.cost_model === "report") return context;
  const { groups, billed } = censusOf(trace);
  const clientOf = clientsIn(trace.sessions);
  const costs = new Map<Client, number>();
  // With one model there is nothing to weigh, and a pass is saved.
  for (const turn of groups.length === 1 ? groups.map(({ first }) => first) : trace.turns) {
    const model =
      billed > 0 ? pricing.billedModel(turn) : turn.model === null ? null : pricing.models.find(turn.model);
    if (model === null) continue;
    const { input, output } = turn.usage
      ? pricing.bill(turn, turn.usage, model)
      : pricing.quote(turn, model, null);
    const client = clientOf({ turn, model });
    costs.set(client, (costs.get(client) ?? 0) + input + output);
  }
  const pair = costs.size === 0 ? null : routedPair(context, new SmallerModels(context, clientOf, costs));
  return pair === null
    ? context
    : varied(context, { cheap: pair.cheap.name, strong: pair.strong.name, ...own });
}
