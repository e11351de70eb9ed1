import { flatten, type Layer } from "../../config/layers.js";
import { type RunContext, varied } from "../../run/context.js";
import { at } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { dollars, plural } from "../../support/format.js";
import { combine, type Findings } from "../../tables/findings.js";
import { unpricedModels } from "../input/price-caveats.js";
import { calibrationRows, describeError, inputCostsOf } from "./accuracy.js";
import { fitCache, heldOutCosts } from "./fit-cache.js";

export function runCalibration(context: RunContext): Findings {
  const costs = inputCostsOf(context);
  const warnings = unpricedModels(context);
  if (costs.length === 0) {
    throw new InputError(
      `calibrate needs billed usage, priced with cost_model: providers. ${warnings[0] ?? "There is none here."}`,
    );
  }
  const calibration = calibrationRows(costs);
  const all = at(calibration, calibration.length - 1);
  const answer = [
    `The cache simulator's measured error is ${describeError(calibration)}.`,
    `The input of ${plural(all.turns, "turn")} was billed ${dollars(all.billed_input_usd)} at list prices, and the simulator makes it ${dollars(all.simulated_input_usd)}.`,
  ];
  return combine({ answer, backing: ["calibration"], tables: { calibration }, warnings });
}

export function runFit(context: RunContext): Findings & { config: Layer } {
  const config = fitCache(context);
  const errors = [
    `With the fitted settings, the error is ${describeError(calibrationRows(inputCostsOf(varied(context, config))))}.`,
  ];
  if (context.trace.sessions.length > 1) {
    errors.push(
      `Fitted to half of the sessions and measured on the other half, it is ${describeError(calibrationRows(heldOutCosts(context)))}.`,
    );
  }
  const fitted = flatten(config).map(([setting, value]) => ({ setting, value: Number(value) }));
  return { ...combine({ answer: errors, backing: ["fitted"], tables: { fitted } }), config };
}
