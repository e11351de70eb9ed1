import { greatest, median } from "d3-array";
import type { Layer } from "../../../config/layers.js";
import type { RunContext } from "../../../run/context.js";
import { InputError } from "../../../support/errors.js";
import { percent, plural } from "../../../support/format.js";
import { combine, type Findings, type Row } from "../../../tables/findings.js";
import type { Attempt } from "../attempts.js";
import type { ComparedModels } from "../tasks.js";
import { paired } from "./bills.js";
import { factorRows } from "./factor-rows.js";
import { fitFactors, rounded } from "./factors.js";
import { heldOutRows, SPLITS, TOLERANCE } from "./held-out.js";
import { type PilotModel, pilotOf } from "./pilot.js";

const NEEDS_LOGS =
  "--fit needs the logs of two models on the same tasks, joined by the session column: costs and calls alone do not say which tokens were used";

/** The pair as `main` must name it to find the factors, if both have a price. */
function pairLayer({ pricing }: RunContext, models: PilotModel[], pair: ComparedModels | undefined): Layer {
  const [cheap, strong] = [pair?.cheap, pair?.strong].map(
    (wanted) =>
      models.find(({ label, name }) => label === wanted && pricing.models.find(name) !== null)?.name,
  );
  return cheap && strong ? { cheap, strong } : {};
}

function describeErrors(rows: Row<"usage_errors">[]): string {
  const worst = greatest(rows, ({ error }) => error);
  if (worst === undefined)
    return "The usage factors could not be checked on held-out tasks: that needs prices, costs and two groups of tasks or more.";
  const typical = (column: "error" | "unfitted_error"): string =>
    percent(median(rows, (row) => row[column]) ?? 0);
  const advice = worst.error > TOLERANCE ? " Run more tasks before you rely on them." : "";
  return (
    `With the usage factors, one model's logs predict another's real bill with a median error of ${typical("error")} on held-out tasks, against ${typical("unfitted_error")} without them. ` +
    `The worst error is ${percent(worst.error)}, in predicting ${worst.priced_model} from ${worst.logged_model}.${advice}`
  );
}

/**
 * Fits how much each model uses on the same task, as a config for `main`, and measures how well that predicts a bill.
 */
export function fitUsage(
  context: RunContext,
  attempts: readonly Attempt[],
  pair?: Row<"pair">,
): Findings & { config: Layer } {
  if (context.settings.cost_model === "report")
    throw new InputError("--fit needs cost_model: providers; the study's cost model takes no usage factors");
  const pilot = pilotOf(context.pricing, attempts);
  const tasks = pilot.groups.flat();
  const reference =
    pilot.models.find(({ label }) => label === pair?.strong) ??
    greatest(pilot.models, (model) => model.tasks.size);
  const models = pilot.models.filter((model) => reference && paired(model, reference, tasks).length > 0);
  if (reference === undefined || models.length < 2) throw new InputError(NEEDS_LOGS);

  const fit = { context, models, reference };
  const factors = fitFactors(fit, tasks);
  const rows = factorRows(fit, pilot.groups, factors);
  const errors = heldOutRows(fit, pilot.groups);
  // `advise` recommends a smaller model only where it is known how much that may lose.
  const leastLeadOf = (model: string): number | undefined => {
    const { label } = models.find(({ name }) => name === model) ?? {};
    if (pair?.solved_difference_low == null) return undefined;
    return label === pair.strong ? 0 : label === pair.cheap ? rounded(pair.solved_difference_low) : undefined;
  };
  const written = rows.map(({ model, bill_over_simulated: gap }) => [
    model,
    {
      ...factors[model],
      bill_over_simulated: gap ? rounded(gap) : undefined,
      solved_difference_low: leastLeadOf(model),
    },
  ]);
  const unfitted = new Set(attempts.map(({ model }) => model)).size - models.length;
  const findings = combine({
    answer: [describeErrors(errors)],
    backing: ["usage_factors", "usage_errors"],
    tables: { usage_factors: rows, usage_errors: errors },
    notes: {
      usage_factors: [
        `Turns and tokens are measured, as multiples of those of ${reference.name} on the same tasks. Where logs count no cache reads, the hit rate is inferred from the costs. The interval of the residual cost holds the other factors fixed, so it is that of the predicted bill.`,
      ],
      usage_errors: [
        `Measured on both halves of ${SPLITS} random splits by task or group. An error is the predicted bill over the real one, less 1: its median size, then its 10th and 90th percentiles.`,
      ],
    },
    warnings: [
      ...pilot.warnings,
      ...(unfitted > 0
        ? [
            `No usage factors for ${plural(unfitted, "model")} without logs of their own on the tasks of ${reference.name}.`,
          ]
        : []),
    ],
  });
  return {
    ...findings,
    config: { ...pairLayer(context, models, pair), usage_factors: Object.fromEntries(written) },
  };
}
