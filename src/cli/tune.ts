import { join } from "node:path";
import { checkAxes, isCorpusDial } from "../analyses/grid/axes.js";
import { whatIfCaveats } from "../analyses/input/what-if.js";
import { runTune } from "../analyses/tune/index.js";
import type { SearchGrid } from "../analyses/tune/search.js";
import { InputError } from "../support/errors.js";
import { combine } from "../tables/findings.js";
import { axesOf } from "./axes.js";
import type { Flags } from "./flags.js";
import { fractionOf } from "./flags.js";
import { loadRouted } from "./load.js";
import { ownSettings } from "./own-settings.js";
import { searchedPolicies } from "./policies.js";
import { publish } from "./publish.js";
import { configText, refuseForeignConfig, writeConfig } from "./write-config.js";

interface TuneFlags extends Flags {
  budget?: string;
  strongShare?: string;
  folds: string;
  param?: string[];
  values?: string[];
  output?: string;
}

function gridOf(flags: TuneFlags): SearchGrid | null {
  const axes = axesOf(flags.param ?? [], flags.values ?? []);
  const dial = Object.keys(axes).find(isCorpusDial);
  if (dial !== undefined)
    throw new InputError(`--param ${dial}: tune chooses a policy's settings; sweep varies the corpus`);
  for (const [key, values] of Object.entries(axes)) checkAxes({ [key]: values }, "logs", ownSettings(flags));
  return Object.keys(axes).length === 0 ? null : axes;
}

export async function tune(inputs: string[], flags: TuneFlags): Promise<void> {
  const folds = Number(flags.folds);
  if (!Number.isInteger(folds) || folds < 2)
    throw new InputError(`--folds ${flags.folds}: expected a whole number from 2`);
  const budget = fractionOf("--budget", flags.budget);
  const options = {
    folds,
    budget,
    strongShare: fractionOf("--strong-share", flags.strongShare),
    grid: gridOf(flags),
  };
  if (flags.output !== undefined) await refuseForeignConfig(flags.output);

  const run = await loadRouted(inputs, flags);
  const tuned = await runTune(run.context, searchedPolicies(run, flags.param ?? []), options);
  const config = configText("tune", tuned.config);
  const saved = flags.output ?? (flags.out && join(flags.out, "tuned.yaml"));
  const next = saved
    ? `Next, try them on fresh logs: orca-replay main LOGS --config ${saved}`
    : "Next, add -o FILE to save them as a config, and try that on fresh logs.";
  const findings = combine(tuned, { answer: [next] }, whatIfCaveats(run.context, "tuning"));
  await publish("tune", run, findings, flags, [["tuned.yaml", config]]);
  if (flags.output !== undefined) await writeConfig(flags.output, config);
}
