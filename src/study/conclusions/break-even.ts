import { extent } from "d3-array";
import { evidenceFor } from "../../analyses/evidence/index.js";
import { runMain } from "../../analyses/main/replays.js";
import { type RunContext, varied } from "../../run/context.js";
import type { Row } from "../../tables/findings.js";

/** Sets the multiple of the cheap model's turns that erases escalation's saving beside what public runs show of it. */
export async function breakEvenOn(context: RunContext, traffic: string): Promise<Row<"break_even">> {
  const { cheap, strong } = context.settings;
  const { policies = [] } = (await runMain(varied(context, { models: { CHEAP: { turns_multiplier: 1 } } })))
    .tables;
  const [allCheap, routed] = ["cheap", "escalation"].map((name) =>
    policies.find(({ policy }) => policy === name),
  );
  // A public run's cost ratio, over the one at equal usage, is how much more the cheap model really used.
  const seen = evidenceFor(cheap, strong).flatMap(({ cost_ratio }) => cost_ratio ?? []);
  const [least = null, most = null] = extent(
    seen,
    (ratio) => ratio / (allCheap?.cost_over_strong ?? Number.NaN),
  );
  return {
    traffic,
    cheap,
    strong,
    saving: 1 - (routed?.cost_over_strong ?? 1),
    turns_multiple: routed?.break_even_usage ?? null,
    public_benchmarks: seen.length,
    public_multiple_min: least,
    public_multiple_max: most,
  };
}
