import { group, sum } from "d3-array";
import { AS_LOGGED } from "../../cost/models.js";
import type { Pricing } from "../../cost/pricing.js";
import { ONE_ACCOUNT, SessionCaches } from "../../cost/session-caches.js";
import { joinSessions } from "../../labels/outcomes/join.js";
import type { RunOutcome } from "../../labels/outcomes/types.js";
import type { RunContext } from "../../run/context.js";
import { examples, plural } from "../../support/format.js";
import type { Session } from "../../trace/types.js";

/** An outcome, with what its log adds. */
export interface Attempt extends RunOutcome {
  log: Session | null;
  /** Each turn's cost at list prices, or null if there is no log or no price. */
  turnCosts: number[] | null;
  /** The cost was `reported` in the outcomes, priced from `billed` tokens, or `simulated` from counted tokens. */
  costSource: "reported" | "billed" | "simulated" | null;
}

function turnCostsOf({ turns }: Session, name: string, pricing: Pricing): number[] | null {
  const caches = new SessionCaches(pricing);
  const costs: number[] = [];
  for (const turn of turns) {
    const model = pricing.models.find(turn.model ?? name) ?? pricing.models.find(name);
    if (model === null) return null;
    const { input, output } = turn.usage
      ? pricing.bill(turn, turn.usage, model)
      : caches.charge(turn, { ...model, whatIf: AS_LOGGED }, ONE_ACCOUNT);
    costs.push(input + output);
  }
  return costs;
}

function attemptOf(row: RunOutcome, log: Session | null, subagents: Session[], pricing: Pricing): Attempt {
  const turnCosts = log && turnCostsOf(log, row.model, pricing);
  const fromLog = turnCosts && (log?.turns.some((turn) => turn.usage !== null) ? "billed" : "simulated");
  return {
    ...row,
    cost:
      row.cost ??
      (turnCosts &&
        sum(turnCosts) + sum(subagents.flatMap((own) => turnCostsOf(own, row.model, pricing) ?? []))),
    calls: row.calls ?? log?.turns.length ?? null,
    log,
    turnCosts,
    costSource: row.cost === null ? fromLog : "reported",
  };
}

export function attemptsOf(
  { trace, pricing }: RunContext,
  rows: RunOutcome[],
): { attempts: Attempt[]; warnings: string[] } {
  const joined = trace.sessions.length > 0 ? joinSessions(rows, trace.sessions) : null;
  const byParent = group(trace.sessions, ({ parent }) => parent);
  const paid = new Set(rows.filter(({ cost }) => cost).map(({ model }) => model));
  const attempts = rows.map((row) => {
    const log = joined?.sessionOf.get(row) ?? null;
    // A paid model's run that has a log was not free.
    const own = log && row.cost === 0 && paid.has(row.model) ? { ...row, cost: null } : row;
    return attemptOf(own, log, (log && byParent.get(log.loggedId)) ?? [], pricing);
  });
  const byModel = group(attempts, ({ model }) => model);
  for (const own of byModel.values()) {
    // Tokens counted from a log's text are not on the scale of the model's real bills.
    if (!own.some(({ costSource }) => costSource === "reported" || costSource === "billed")) continue;
    for (const attempt of own)
      if (attempt.costSource === "simulated") Object.assign(attempt, { cost: null, costSource: null });
  }
  const unjudged = attempts.filter(({ passed }) => passed === null);
  const unknown = unjudged.filter((run) => !run.stopped).map(({ task, model }) => `${task} on ${model}`);
  const stopped = unjudged.length - unknown.length;
  const unpriced = [...byModel.keys()].filter((model) => pricing.models.find(model) === null);
  const warnings = [
    unknown.length > 0 && `Left out ${plural(unknown.length, "run")} with no verdict (${examples(unknown)}).`,
    stopped > 0 &&
      `The pilot stopped ${plural(stopped, "run")} before a verdict. A stopped run is left out, unless the answer says that it counts as unsolved.`,
    unpriced.length > 0 &&
      `The price list does not know ${plural(unpriced.length, "model name")} (${examples(unpriced, 5)}), so only the outcomes can give their costs. Set models.NAME.input, .cache_read and .output to add one.`,
  ];
  return {
    attempts,
    warnings: [...(joined?.warnings ?? []), ...warnings.filter((warning) => warning !== false)],
  };
}

/** What the attempt's first calls cost. Without a log, each call is assumed to cost the same. */
export function costOfFirst(calls: number, attempt: Attempt): number | null {
  const { cost, turnCosts } = attempt;
  if (cost === null) return null;
  const share = turnCosts
    ? sum(turnCosts.slice(0, calls)) / sum(turnCosts)
    : calls / (attempt.calls ?? calls);
  return cost * Math.min(1, share || 0);
}
