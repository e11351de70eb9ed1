import { extent, sum } from "d3-array";
import { evidenceFor } from "../../analyses/evidence/index.js";
import { replayEach } from "../../replay/totals.js";
import { escalation } from "../../routing/policies/escalation.js";
import { cheap, strong } from "../../routing/policies/fixed.js";
import { type RunContext, varied } from "../../run/context.js";
import type { Row } from "../../tables/findings.js";

const takingTurns = (context: RunContext, multiple: number): RunContext =>
  varied(context, { models: { CHEAP: { turns_multiplier: multiple } } });

/** A bill is linear in the cheap model's turns, so two replays give the multiple at which escalation saves nothing. */
export async function breakEvenOn(context: RunContext, traffic: string): Promise<Row<"break_even">> {
  const [once, twice] = [takingTurns(context, 1), takingTurns(context, 2)];
  const runs = await replayEach([
    ...[strong, cheap, escalation].map((policy) => ({ context: once, policy, reducers: [] })),
    { context: twice, policy: escalation, reducers: [] },
  ]);
  const [allStrong = 0, allCheap = 0, routed = 0, doubled = 0] = runs.map(({ sessions }) =>
    sum(sessions, ({ cost }) => cost),
  );
  const { settings } = context;
  // A public run's cost ratio, over the one at equal usage, is how much more the cheap model really used.
  const seen = evidenceFor(settings.cheap, settings.strong).flatMap(({ cost_ratio }) => cost_ratio ?? []);
  const [least = null, most = null] = extent(seen, (ratio) => (ratio * allStrong) / allCheap);
  return {
    traffic,
    cheap: settings.cheap,
    strong: settings.strong,
    saving: 1 - routed / allStrong,
    turns_multiple: doubled > routed ? 1 + (allStrong - routed) / (doubled - routed) : null,
    public_benchmarks: seen.length,
    public_multiple_min: least,
    public_multiple_max: most,
  };
}
