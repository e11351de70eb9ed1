import { rollup, sum } from "d3-array";
import type { RunContext } from "../../run/context.js";
import { examples, plural } from "../../support/format.js";
import { censusOf } from "../../trace/census.js";

// If simulated and real bills differ by more than this, a saving says more of the simulator than of the models.
const LARGEST_BILL_GAP = 0.15;

/** How the usage factors apply to this trace. */
interface FittedUsage {
  /** Describes how turns were scaled when priced on another model than the logged one. */
  applied: string;
  /** Describes the turns and models that were not scaled, or whose cost is on another scale. */
  gaps: string[];
  /** Every turn is scaled on every model but its own. */
  complete: boolean;
}

const times = (factor: number): string => `${factor.toFixed(2)}×`;

/** Returns null if the factors scale no turn. */
export function fittedUsage({ trace, pricing, settings }: RunContext): FittedUsage | null {
  const { usageFactors } = pricing.models;
  const models = [...new Set([...settings.ladder, ...settings.allowed_models])].map((name) =>
    pricing.models.get(name),
  );
  if (models.every(({ scalings }) => scalings === null)) return null;
  const turnsBy = rollup(
    censusOf(trace).groups,
    (groups) => sum(groups, ({ turns }) => turns),
    ({ first }) => first.model,
  );
  const logged = [...turnsBy.keys()];
  const scaled = models.flatMap((model) =>
    logged.flatMap((name) => {
      const scaling = model.scalings?.from(name);
      if (!scaling) return [];
      const { from, to, promptTokens, outputTokens } = scaling;
      return `${model.name} takes ${times(to.turns / from.turns)} the turns, ${times(promptTokens)} the prompt tokens and ${times(outputTokens)} the output of ${name}`;
    }),
  );
  if (scaled.length === 0) return null;

  const unfittedLogs = [...turnsBy]
    .filter(([name]) => name === null || usageFactors.find(name) === null)
    .map(([name, turns]) => `${plural(turns, "turn")} logged on ${name ?? "no named model"}`);
  const unfittedModels = models.filter(({ scalings }) => scalings === null).map(({ name }) => name);
  const unfitted = [...unfittedLogs, ...unfittedModels];
  const offScale = logged.flatMap((name) => {
    const gap = (name === null ? null : usageFactors.find(name))?.bill_over_simulated ?? 1;
    return Math.abs(gap - 1) > LARGEST_BILL_GAP
      ? `In the pilot, ${name} really cost ${times(gap)} its simulated bill. Its own turns keep the simulated cost here, so savings are ${gap > 1 ? "understated" : "overstated"}.`
      : [];
  });
  return {
    applied: scaled.slice(0, 2).join(", and ") + (scaled.length > 2 ? ", and so on" : ""),
    gaps: [
      ...(unfitted.length > 0
        ? [`There are no factors for ${examples(unfitted)}, so usage there is assumed equal.`]
        : []),
      ...offScale,
    ],
    complete: unfitted.length === 0,
  };
}

export const describeFittedUsage = ({ applied, gaps }: FittedUsage): string =>
  [`Costs apply the fitted usage factors, by which ${applied}.`, ...gaps].join(" ");
