import { sum } from "d3-array";
import { outcomeOf } from "../analyses/quality/outcome.js";
import { flatten, type Layer } from "../config/layers.js";
import { replayTotals } from "../replay/totals.js";
import { escalation } from "../routing/policies/escalation.js";
import { strong, strongUnpinned } from "../routing/policies/fixed.js";
import type { RunContext } from "../run/context.js";
import { contextUnder } from "../run/corpus.js";
import { ratio } from "../support/collections.js";
import type { Row } from "../tables/findings.js";

/** Replays the escalation policy with one thing changed at a time. A change to the corpus is left out on logs. */
export async function ablationRows(
  context: RunContext,
  ablations: Record<string, Layer>,
): Promise<Row<"ablations">[]> {
  const rows: Row<"ablations">[] = [];
  for (const [ablation, change] of Object.entries(ablations)) {
    if (context.source === "logs" && "corpus" in change) continue;
    const changed = contextUnder(context, change);
    const run = await replayTotals(changed, escalation);
    const [cost = 0, strongCost = 0, unpinnedCost = 0] = [
      run,
      await replayTotals(changed, strong),
      await replayTotals(changed, strongUnpinned),
    ].map(({ sessions }) => sum(sessions, (session) => session.cost));
    rows.push({
      ablation,
      setting:
        flatten(change)
          .map(([key, value]) => `${key}=${Array.isArray(value) ? `[${value}]` : value}`)
          .join(", ") || null,
      ...outcomeOf(run, changed),
      cost_over_strong: ratio(cost, strongCost),
      pin_saving: ratio(unpinnedCost - strongCost, unpinnedCost),
    });
  }
  return rows;
}
