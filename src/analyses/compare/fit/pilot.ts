import { greatest, group, max, mean, rollup, sum } from "d3-array";
import { type CacheEntry, heldTokens, reportCache } from "../../../cost/cache.js";
import type { Pricing } from "../../../cost/pricing.js";
import { familyOf } from "../../../cost/usage-factors.js";
import { at } from "../../../support/collections.js";
import { plural } from "../../../support/format.js";
import type { Session } from "../../../trace/types.js";
import type { Attempt } from "../attempts.js";

export interface Tokens {
  turns: number;
  prompt: number;
  /** The prompt tokens that no earlier prompt held. */
  fresh: number;
  output: number;
  /** These count only turns with usage: the prompt tokens that an earlier prompt held, and those read from cache. */
  repeated: number;
  read: number;
}

/** One model on one task, as the mean of its trials. */
export interface TaskUsage extends Tokens {
  cost: number;
  largestPrompt: number;
  logs: Session[];
}

export interface PilotModel {
  /** The model's name in the logs, by which a replay finds its factors. */
  name: string;
  /** The model's name in the outcomes. */
  label: string;
  /** The model has a price and real costs, so its bill can be predicted and checked. */
  billed: boolean;
  /** Some of the model's turns log a cache read. */
  logsReads: boolean;
  /** The model's usage, by the task's index. */
  tasks: Map<number, TaskUsage>;
}

export interface Pilot {
  models: PilotModel[];
  /** Each group holds the indexes of tasks that are not independent of each other. */
  groups: number[][];
  warnings: string[];
}

type LoggedAttempt = Attempt & { log: Session };

function tokensOf(pricing: Pricing, { turns }: Session): Tokens {
  const tokens = { turns: turns.length, prompt: 0, fresh: 0, output: 0, repeated: 0, read: 0 };
  let last: CacheEntry | null = null;
  for (const turn of turns) {
    // A cache that never expires measures every model alike.
    const held = Math.max(pricing.expected.sharedPrefix(turn), heldTokens(last, turn, reportCache(null)));
    last = pricing.entryAfter(turn);
    const repeated = Math.min(held, last.promptTokens);
    tokens.prompt += last.promptTokens;
    tokens.fresh += last.promptTokens - repeated;
    tokens.output += last.outputTokens;
    if (turn.usage === null) continue;
    tokens.repeated += repeated;
    tokens.read += turn.usage.cacheRead;
  }
  return tokens;
}

function usageOf(pricing: Pricing, trials: LoggedAttempt[]): TaskUsage {
  const logs = trials.map(({ log }) => log);
  const tokens = logs.map((log) => tokensOf(pricing, log));
  const meanOf = (field: keyof Tokens): number => sum(tokens, (own) => own[field]) / tokens.length;
  return {
    turns: meanOf("turns"),
    prompt: meanOf("prompt"),
    fresh: meanOf("fresh"),
    output: meanOf("output"),
    repeated: meanOf("repeated"),
    read: meanOf("read"),
    cost: mean(trials, ({ cost }) => cost) ?? 0,
    largestPrompt: max(logs, ({ turns }) => max(turns, ({ request }) => request.promptTokens)) ?? 0,
    logs,
  };
}

/** Names the model that read most of the prompt tokens, since an agent may hand small jobs to another. */
function loggedName(attempts: LoggedAttempt[]): string | null {
  const tokens = rollup(
    attempts.flatMap(({ log }) => log.turns),
    (turns) => sum(turns, ({ request }) => request.promptTokens),
    ({ model }) => model,
  );
  return greatest(tokens, ([, total]) => total)?.[0] ?? null;
}

export function pilotOf(pricing: Pricing, attempts: readonly Attempt[]): Pilot {
  const logged = attempts.filter((attempt): attempt is LoggedAttempt => attempt.log !== null);
  const tasks = [...group(logged, ({ task }) => task).values()].map((own) => at(own, 0));
  const indexes = new Map(tasks.map(({ task }, index) => [task, index]));
  const models = new Map<string, PilotModel>();
  const warnings: string[] = [];
  for (const [label, own] of group(logged, ({ model }) => model)) {
    const name = loggedName(own) ?? label;
    if (models.has(familyOf(name))) {
      warnings.push(`No usage factors for ${label}: its logs name ${name}, as another model's do.`);
      continue;
    }
    const costed = own.filter(({ cost, costSource }) => cost !== null && costSource !== "simulated");
    const billed = pricing.models.find(name) !== null && sum(costed, ({ cost }) => cost) > 0;
    if (!billed)
      warnings.push(
        `${name} has no price or no real costs: its tokens are fitted, and its bill is not checked.`,
      );
    else if (costed.length < own.length)
      warnings.push(
        `The fit leaves out ${plural(own.length - costed.length, "run")} of ${name} with no cost.`,
      );
    const usage = rollup(
      billed ? costed : own,
      (trials) => usageOf(pricing, trials),
      ({ task }) => indexes.get(task) as number,
    );
    const logsReads = [...usage.values()].some(({ read }) => read > 0);
    models.set(familyOf(name), { name, label, billed, logsReads, tasks: usage });
  }
  const groups = group(tasks.keys(), (index) => at(tasks, index).group ?? index);
  return { models: [...models.values()], groups: [...groups.values()], warnings };
}
