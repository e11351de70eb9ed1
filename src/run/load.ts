import type { Layer } from "../config/layers.js";
import { resolveConfig, type Source } from "../config/resolve.js";
import type { Config } from "../config/schema.js";
import type { PolicyDefinition } from "../routing/policies/definition.js";
import { namedPolicies } from "../routing/policies/index.js";
import type { PolicyFactory } from "../routing/policies/types.js";
import { describeStore } from "../routing/store/open.js";
import { censusOf } from "../trace/census.js";
import { respaced } from "../trace/schedule.js";
import { checkModels, contextOf, type RunContext } from "./context.js";
import type { Inputs } from "./inputs.js";
import { baselineOf, lineup } from "./lineup.js";

export interface RunOptions {
  source: Source;
  own: Layer;
  store: string;
  workers?: RunContext["workers"];
  /** Users' policies, by name. */
  factories?: Record<string, PolicyFactory>;
}

export interface Run extends Omit<Inputs, "trace"> {
  context: RunContext;
  /** Those that the settings ask for, and that the input allows. */
  policies: PolicyDefinition[];
}

/** A config may serve both the corpus and logs, so a dial that does nothing is a warning and no error. */
function idleDials({ source, own, settings: { corpus } }: RunContext): string[] {
  if (source === "logs")
    return "corpus" in own
      ? ["The settings under corpus shape only the synthetic corpus, and do nothing to logs."]
      : [];
  const hasNoGaps = corpus.recipe === null && corpus.idle_share === null;
  return hasNoGaps && corpus.idle_minutes !== null
    ? ["corpus.idle_minutes does nothing here without corpus.idle_share."]
    : [];
}

/** The one way in, for the commands and the library. What can be refused without the inputs is refused first. */
export async function loadRun(
  { source, own, store, workers = 1, factories }: RunOptions,
  read: (config: Config) => Inputs | Promise<Inputs>,
): Promise<Run> {
  describeStore(store);
  const config = resolveConfig(source, own);
  checkModels(config);
  const named = await namedPolicies(config.policy, config.options, factories);
  baselineOf(config.baseline, named);

  const { trace, warnings, files, sources } = await read(config);
  const untimed = censusOf(trace).untimed > 0;
  const context = { ...contextOf(untimed ? respaced(trace, config) : trace, source, own, store), workers };
  const { policies, warnings: leftOut } = lineup(context, named);
  return { context, policies, files, sources, warnings: [...warnings, ...leftOut, ...idleDials(context)] };
}
