import { range } from "d3-array";
import type { Reducer } from "../../replay/events.js";
import { type RunTotals, replayEach } from "../../replay/totals.js";
import type { PolicyDefinition } from "../../routing/policies/definition.js";
import { findBuiltIn } from "../../routing/policies/index.js";
import type { RunContext } from "../../run/context.js";
import { mapOnThreads, threadsFor } from "../../run/threads.js";
import { isBuiltIn, revived } from "../../run/variants.js";
import { at } from "../../support/collections.js";
import { Audit } from "./audit.js";
import { MovedSpend } from "./moved-spend.js";

export interface PolicyResult {
  run: RunTotals;
  moved: Pick<MovedSpend, "cost" | "comparableCost">;
  audit: Pick<Audit, "rows" | "leftOut">;
}

async function replayHere(
  context: RunContext,
  pass: [PolicyDefinition, Reducer[]][],
): Promise<PolicyResult[]> {
  const replays = pass.map(([policy, more]) => {
    const [audit, moved] = [new Audit(policy.name), new MovedSpend(context)];
    return { context, policy, reducers: [audit, moved, ...more], audit, moved };
  });
  return (await replayEach(replays)).map((run, index) => {
    const { audit, moved } = at(replays, index);
    return { run, audit, moved: { cost: moved.cost, comparableCost: moved.comparableCost } };
  });
}

export function replayNamed(context: RunContext, names: string[]): Promise<PolicyResult[]> {
  return replayHere(
    context,
    names.map((name) => [findBuiltIn(name) as PolicyDefinition, []]),
  );
}

/** Each policy's result. A user's own stays on this thread, and so does one whose events other reducers take. */
export async function replayPolicies(
  context: RunContext,
  policies: PolicyDefinition[],
  reducersOf: (policy: PolicyDefinition) => Reducer[],
): Promise<PolicyResult[]> {
  const threads = threadsFor(context, context.trace.turns.length * policies.length);
  const all = policies.map((policy): [PolicyDefinition, Reducer[]] => [policy, reducersOf(policy)]);
  const free = threads > 1 ? all.filter(([policy, more]) => isBuiltIn(policy) && more.length === 0) : [];
  // Two policies are about as much work as this thread's own.
  const passes = range(0, free.length, 2).map((first) =>
    free.slice(first, first + 2).map(([{ name }]) => name),
  );
  let here: PolicyResult[] = [];
  const meanwhile = async (): Promise<void> => {
    here = await replayHere(
      context,
      all.filter((own) => !free.includes(own)),
    );
  };
  const elsewhere = await mapOnThreads(context, [import.meta.url, replayNamed], passes, threads, {
    meanwhile,
  });
  const others = elsewhere.flat().map((result) => ({ ...result, run: revived(result.run) }));
  return all.map((own) => (free.includes(own) ? others : here).shift() as PolicyResult);
}
