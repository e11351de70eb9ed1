import { runAdversarial } from "../../analyses/adversarial/index.js";
import { runGrid } from "../../analyses/grid/index.js";
import { escalationTurnRows } from "../../analyses/main/escalations.js";
import { runComparison } from "../../analyses/main/index.js";
import { runMain } from "../../analyses/main/replays.js";
import { DEFAULT_PREVALENCES, hasBothKinds, prevalenceRows } from "../../analyses/prevalence/index.js";
import { runSweep } from "../../analyses/sweep/index.js";
import type { PolicyDefinition } from "../../routing/policies/definition.js";
import { escalation } from "../../routing/policies/escalation.js";
import type { RunContext } from "../../run/context.js";
import type { Progress } from "../../run/threads.js";
import { entryOf } from "../../support/collections.js";
import { combine, type Findings, type Tables } from "../../tables/findings.js";
import { featureParts, lengthDrift, scoreByTurn, scoreSummary } from "../scores.js";
import type { Analysis, Experiment } from "./file.js";

export interface ExperimentRun {
  context: RunContext;
  /** The policies that the settings or the flags name. */
  policies: PolicyDefinition[];
  experiment: Experiment;
  /** On a later seed only the claims are read. These are the tables that they name, and any other may be left out. */
  claimed?: string[];
  onProgress?: Progress;
}

const RESAMPLED = ["intervals", "differences", "comparisons", "frontier", "gate"];

const mainRuns = new WeakMap<RunContext, ReturnType<typeof runMain>>();

/** Several analyses, and several experiments, rest on one replay of the policies. */
function mainOf({ context, policies, claimed }: ExperimentRun): ReturnType<typeof runMain> {
  const isPlain = claimed?.every((table) => !RESAMPLED.includes(table));
  return entryOf(mainRuns, context, () => (isPlain ? runMain : runComparison)(context, policies));
}

/** A table that the input cannot support is left out. */
const supported = (tables: Tables): Partial<Findings> => ({
  tables: Object.fromEntries(Object.entries(tables).filter(([, rows]) => rows.length > 0)),
});

const sweptPolicies = ({ policies }: ExperimentRun): PolicyDefinition[] =>
  policies.length > 0 ? policies : [escalation];

export const ANALYSES: Record<Analysis, (run: ExperimentRun) => Promise<Partial<Findings>>> = {
  main: mainOf,

  sweep({ context, experiment }) {
    const [[setting, values]] = Object.entries(experiment.grid) as [[string, number[]]];
    return runSweep(context, escalation, setting, values);
  },

  async grid(run) {
    const { context, experiment, claimed, onProgress } = run;
    if (claimed) return {};
    return runGrid(context, sweptPolicies(run), experiment.grid, experiment.seeds, onProgress);
  },

  async prevalence(run) {
    const { trace } = run.context;
    const shares = run.experiment.prevalences ?? DEFAULT_PREVALENCES;
    return supported({
      prevalence: hasBothKinds(trace) ? prevalenceRows(trace, (await mainOf(run)).runs.values(), shares) : [],
    });
  },

  async adversarial({ context }) {
    // Its audit is left out, because nearly every request there is a denial.
    const {
      tables: { adversarial, running_share },
      answer,
    } = await runAdversarial(context);
    return combine({ tables: { adversarial, running_share }, notes: { adversarial: answer } });
  },

  async scores(run) {
    const { context } = run;
    return supported({
      score_by_turn: scoreByTurn(context),
      length_drift: lengthDrift(context),
      escalation_turns: escalationTurnRows((await mainOf(run)).runOf(escalation)),
      feature_parts: featureParts(context),
      score_summary: scoreSummary(context),
    });
  },
};
