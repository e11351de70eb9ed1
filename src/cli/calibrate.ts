import { runCalibration, runFit } from "../analyses/calibrate/index.js";
import { merge } from "../config/layers.js";
import { combine } from "../tables/findings.js";
import type { Flags } from "./flags.js";
import { load } from "./load.js";
import { publish } from "./publish.js";
import { configText, refuseForeignConfig, writeConfig } from "./write-config.js";

export async function calibrate(inputs: string[], flags: Flags & { fit?: string }): Promise<void> {
  if (flags.fit !== undefined) await refuseForeignConfig(flags.fit);
  const run = await load(inputs, flags);
  const findings = runCalibration(run.context);
  if (flags.fit === undefined) {
    const next =
      "If the error is large beside the saving that you are weighing, fit the simulator to these logs with --fit FILE.";
    return publish("calibrate", run, combine(findings, { answer: [next] }), flags);
  }
  const fit = runFit(run.context);
  await writeConfig(flags.fit, configText("calibrate", merge(run.context.own, fit.config)));
  const next = `Use --config ${flags.fit} only if the error on the held-out half is smaller than the error before fitting.`;
  await publish("calibrate", run, combine(findings, fit, { answer: [next] }), flags);
}
