import { type Axes, checkAxes, isCorpusDial, MOST_SEEDS } from "../analyses/grid/axes.js";
import { runSweeps, type Swept } from "../analyses/sweep/curves.js";
import { DEFAULT_SWEEP, parseValues } from "../analyses/sweep/index.js";
import type { PolicyDefinition } from "../routing/policies/definition.js";
import { hasSetting } from "../routing/policies/has-setting.js";
import type { Run } from "../run/load.js";
import { InputError } from "../support/errors.js";
import { combine } from "../tables/findings.js";
import { axesOf } from "./axes.js";
import type { Flags } from "./flags.js";
import { loadRouted } from "./load.js";
import { ownSettings } from "./own-settings.js";
import { searchedPolicies } from "./policies.js";
import { withProgress } from "./progress-bar.js";
import { publish } from "./publish.js";

type SweepFlags = Flags & { param?: string[]; values?: string[]; seeds?: string };

function valuesOf(param: string, policy: PolicyDefinition, given: number[] | undefined): number[] {
  const usual =
    param === DEFAULT_SWEEP.param ? parseValues("--values", DEFAULT_SWEEP.values) : policy.grid?.[param];
  const values = given ?? usual;
  if (values === undefined) throw new InputError(`--param ${param} needs --values`);
  return values;
}

/** Among several policies, `--param` moves those that have the setting, and the rest move their own threshold. */
function sweepsOf(run: Run, param: string | undefined, values: number[] | undefined): Swept[] {
  const policies = searchedPolicies(run, param === undefined ? [] : [param]);
  const alone = policies.length === 1;
  if (!alone && param === undefined && values !== undefined)
    throw new InputError("with several policies, --values needs --param to say which setting they are of");
  const takes = (policy: PolicyDefinition): boolean =>
    param !== undefined && (alone || hasSetting(policy, param, run.context.settings));
  if (param !== undefined && !policies.some(takes))
    throw new InputError(`--param ${param}: none of these policies has that setting`);
  return policies.map((policy) => {
    const key = takes(policy) ? param : policy.dial?.key;
    if (key !== undefined)
      return {
        policy,
        along: { param: key, values: valuesOf(key, policy, alone || takes(policy) ? values : undefined) },
      };
    if (alone) throw new InputError(`policy ${policy.name} has no one threshold; give --param and --values`);
    return { policy, along: null };
  });
}

function seedsOf(text = "1"): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MOST_SEEDS) return Number(text);
  throw new InputError(`--seeds ${text}: expected a whole number from 1 to ${MOST_SEEDS}`);
}

/** With one setting or none, the grid is that of the plain sweep. */
function gridOn(run: Run, axes: Axes, sweeps: () => Swept[]): [PolicyDefinition[], Axes] {
  if (Object.keys(axes).length > 0) return [searchedPolicies(run, Object.keys(axes)), axes];
  const [only, ...others] = sweeps();
  if (!only?.along || others.length > 0)
    throw new InputError("with several policies, --seeds needs --param and --values");
  return [[only.policy], { [only.along.param]: only.along.values }];
}

export async function sweep(inputs: string[], flags: SweepFlags): Promise<void> {
  const { param: params = [], values: lists = [] } = flags;
  const seeds = seedsOf(flags.seeds);
  const isPaired = Math.max(params.length, lists.length) > 1 || params.length === lists.length;
  const axes = isPaired ? axesOf(params, lists) : {};
  const values = lists[0] === undefined ? undefined : parseValues("--values", lists[0]);
  checkAxes(axes, inputs.length > 0 || flags.outcomes ? "logs" : "corpus", ownSettings(flags));
  const newCorpora = params.some(isCorpusDial) || (seeds > 1 && inputs.length === 0);
  if (newCorpora && flags.labels)
    throw new InputError("--labels are of one corpus, and this sweep makes others");
  const run = await loadRouted(inputs, flags);
  const sweeps = (): Swept[] => sweepsOf(run, params[0], values);
  // The grid brings in the corpus's generator, which a plain sweep of logs does not need.
  const findings = await withProgress("replaying", async (onProgress) =>
    params.length > 1 || seeds > 1 || params.some(isCorpusDial)
      ? (await import("../analyses/grid/index.js")).runGrid(
          run.context,
          ...gridOn(run, axes, sweeps),
          seeds,
          onProgress,
        )
      : runSweeps(run.context, sweeps(), onProgress),
  );
  const next =
    "sweep" in findings.tables || flags.out
      ? []
      : ["Next, add --out DIR to keep the table, with a figure for one or two settings."];
  await publish("sweep", run, combine(findings, { answer: next }), flags);
}
