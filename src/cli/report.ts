import { join, parse } from "node:path";
import { checkAxes } from "../analyses/grid/axes.js";
import { describeRun } from "../analyses/input/index.js";
import { parseRequirement, unmetRequirements } from "../analyses/main/requirements.js";
import { merge } from "../config/layers.js";
import { differences } from "../report/differences.js";
import { FIGURE_NAMES } from "../report/figures/index.js";
import { outputFiles } from "../report/files.js";
import { writeFolder } from "../report/out-folder.js";
import type { Run } from "../run/load.js";
import { type Experiment, readExperiment } from "../study/experiment/file.js";
import { describeFailure, runOwnExperiment, runReport } from "../study/report.js";
import { InputError } from "../support/errors.js";
import { printable } from "../support/printable.js";
import { combine } from "../tables/findings.js";
import { checkFolder } from "./check-outputs.js";
import type { JudgingFlags } from "./flags.js";
import { loadRouted } from "./load.js";
import { ownSettings } from "./own-settings.js";
import { withRequired } from "./policies.js";
import { failCheck, print, warn } from "./print.js";
import { withProgress } from "./progress-bar.js";

interface ReportFlags extends JudgingFlags {
  check?: boolean;
  experiment?: string;
}

function folderOf(inputs: string[], { out, experiment }: ReportFlags): string {
  if (experiment !== undefined) return out ?? join("reports", parse(experiment).name);
  return out ?? (inputs.length === 0 ? "reports" : "orca-report");
}

/** The command line overrides the file. */
function loadExperiment(experiment: Experiment, given: string[], flags: ReportFlags): Promise<Run> {
  const inputs = given.length > 0 ? given : experiment.input;
  const labels = flags.labels ?? (experiment.labels.length > 0 ? experiment.labels : undefined);
  const own = merge(experiment.settings, ownSettings(flags));
  checkAxes(experiment.grid, inputs.length > 0 ? "logs" : "corpus", own);
  if (labels && inputs.length === 0)
    throw new InputError("an experiment's labels need its input; the corpus has its own");
  return loadRouted(inputs, { ...flags, labels }, "memory", own);
}

export async function report(inputs: string[], flags: ReportFlags): Promise<void> {
  const experiment =
    flags.experiment === undefined ? undefined : readExperiment(flags.experiment, FIGURE_NAMES);
  const folder = folderOf(inputs, flags);
  if (!flags.check) checkFolder(folder);
  const requirements = (flags.require ?? []).map(parseRequirement);
  const run = await (experiment ? loadExperiment(experiment, inputs, flags) : loadRouted(inputs, flags));
  const { context } = run;
  const policies = withRequired(run.policies, requirements);
  const found = await withProgress("replaying", (onProgress) =>
    experiment
      ? runOwnExperiment(context, policies, experiment, onProgress)
      : runReport(context, policies, FIGURE_NAMES, onProgress),
  );
  const findings = combine(describeRun(run), found);
  const failed = (findings.tables.claims ?? []).filter(({ holds }) => holds === false).map(describeFailure);
  const unmet = [...unmetRequirements(requirements, findings.tables), ...failed];
  const files = await outputFiles("report", findings, context.settings, experiment);
  const stale = flags.check ? differences(folder, "report", files) : [];
  if (!flags.check) writeFolder(folder, "report", files);

  print(findings, flags);
  const undrawn = experiment?.figures?.filter((name) => !files.has(`${name}.svg`)) ?? [];
  warn(
    undrawn.map(
      (name) => `The figure ${name} is left out, since this experiment's tables do not support it.`,
    ),
  );
  if (unmet.length > 0) failCheck(unmet);
  if (stale.length > 0) failCheck(stale);
  else
    console.error(
      printable(
        flags.check
          ? `${folder} is up to date.`
          : `Wrote ${join(folder, "report.html")} and ${files.size - 1} more files.`,
      ),
    );
}
