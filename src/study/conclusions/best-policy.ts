import { greatest } from "d3-array";
import { fixedRuns } from "../../analyses/quality/fixed-runs.js";
import { againstRivals, RIVALS, rivalsOn } from "../../analyses/quality/rivals.js";
import { resamplerOf } from "../../analyses/quality/sums.js";
import { replayEach } from "../../replay/totals.js";
import type { PolicyDefinition } from "../../routing/policies/definition.js";
import { findBuiltIn, POLICIES } from "../../routing/policies/index.js";
import type { RunContext } from "../../run/context.js";
import { contextUnder } from "../../run/corpus.js";
import { at } from "../../support/collections.js";
import { NO_POLICY } from "../../tables/conclusions.js";
import { bestPolicies } from "../../tables/definitions/conclusions.js";
import type { Row } from "../../tables/findings.js";
import { blankRow } from "../../tables/table.js";

const CANDIDATES = POLICIES.filter(
  ({ name, yardstick }) => !yardstick && !RIVALS.some((rival) => rival === name),
);

async function comparisonsOf(
  context: RunContext,
  policies: PolicyDefinition[],
): Promise<Row<"comparisons">[]> {
  const resample = resamplerOf(context);
  const runs = await replayEach(policies.map((policy) => ({ context, policy, reducers: [] })));
  const contenders = runs.map((run) => ({ policy: run.policy, yardstick: false, sample: resample(run) }));
  const rivals = await rivalsOn(context, resample, await fixedRuns(context));
  return againstRivals(context.trace, contenders, rivals).tables.comparisons ?? [];
}

/**
 * Finds the built-in policy that is furthest ahead of the better of the two rivals, at its own cost. It is then scored
 * on the next seed, since the best of many is flattered on the sessions that chose it, and must beat both.
 */
export async function bestPolicyOn(context: RunContext): Promise<Row<"best_policies">> {
  const all = await comparisonsOf(context, CANDIDATES);
  const leader =
    greatest(all, (row) => Math.min(row.over_random ?? -1, row.over_after_turn ?? -1)) ?? at(all, 0);
  const fresh = contextUnder(context, { seed: context.settings.seed + 1 });
  const row = at(await comparisonsOf(fresh, [findBuiltIn(leader.policy) as PolicyDefinition]), 0);
  const { metric: _, quality, against_random, against_after_turn, ...leads } = row;
  const { overlap } = context.settings.corpus;
  return against_random === "better" && against_after_turn === "better"
    ? { overlap, ...leads, hard_turn_coverage: quality }
    : { ...blankRow(bestPolicies), overlap, policy: NO_POLICY };
}
