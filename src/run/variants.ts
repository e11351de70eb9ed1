import { range } from "d3-array";
import type { Layer } from "../config/layers.js";
import { TotalsBySession } from "../replay/reducers/session-totals.js";
import { type RunTotals, replayEach } from "../replay/totals.js";
import type { PolicyDefinition } from "../routing/policies/definition.js";
import { findBuiltIn } from "../routing/policies/index.js";
import { type RunContext, varied } from "./context.js";
import { mapOnThreads, threadsFor } from "./threads.js";

/** A policy under some other settings. */
export interface Variant {
  policy: PolicyDefinition;
  change: Layer;
}

// A pass shares the reading of each turn among its replays, and this many sessions' totals take about 100 MB.
export const MOST_A_PASS = 12;
const TOTALS_AT_ONCE = 1_500_000;

export const isBuiltIn = (policy: PolicyDefinition): boolean => findBuiltIn(policy.name) === policy;

/** Only a built-in policy can be sent to another thread. */
export const threadsForPolicies = (
  context: RunContext,
  policies: PolicyDefinition[],
  turns: number,
): number => (policies.every(isBuiltIn) ? threadsFor(context, turns) : 1);

/** Totals lose their class between threads. */
export const revived = (run: RunTotals): RunTotals => ({
  ...run,
  sessions: Object.assign(new TotalsBySession(0), run.sessions),
});

/** A built-in policy travels between threads as its name. */
export type SentPolicy = PolicyDefinition | string;

export const sent = (policy: PolicyDefinition): SentPolicy => (isBuiltIn(policy) ? policy.name : policy);

export const received = (policy: SentPolicy): PolicyDefinition =>
  typeof policy === "string" ? (findBuiltIn(policy) as PolicyDefinition) : policy;

export function replayPass(
  context: RunContext,
  pass: { policy: SentPolicy; change: Layer }[],
): Promise<RunTotals[]> {
  return replayEach(
    pass.map(({ policy, change }) => ({
      context: varied(context, change),
      policy: received(policy),
      reducers: [],
    })),
  );
}

/** Each variant with its totals, in order. The built-in policies are replayed on every core. */
export async function* replayVariants<Own extends Variant>(
  context: RunContext,
  variants: Own[],
): AsyncGenerator<[RunTotals, Own]> {
  const { turns, sessions } = context.trace;
  const threads = threadsForPolicies(
    context,
    variants.map(({ policy }) => policy),
    turns.length * variants.length,
  );
  const wave = Math.max(threads, Math.floor(TOTALS_AT_ONCE / sessions.length));
  for (let start = 0; start < variants.length; start += wave) {
    const own = variants.slice(start, start + wave);
    const size = Math.min(MOST_A_PASS, Math.ceil(own.length / threads));
    const plain = own.map(({ policy, change }) => ({ policy: sent(policy), change }));
    const passes = range(0, own.length, size).map((first) => plain.slice(first, first + size));
    const runs = (await mapOnThreads(context, [import.meta.url, replayPass], passes, threads)).flat();
    for (const [index, variant] of own.entries()) yield [revived(runs[index] as RunTotals), variant];
  }
}
