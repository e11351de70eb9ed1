import { withLoggedPair } from "../changes/logged-pair.js";
import type { Layer } from "../config/layers.js";
import { type Inputs, readInputs, readPairedInputs, withLabels } from "../run/inputs.js";
import { loadRun, type Run } from "../run/load.js";
import { InputError } from "../support/errors.js";
import { respaced } from "../trace/schedule.js";
import type { Flags } from "./flags.js";
import { ownSettings } from "./own-settings.js";
import { withReadOptions, workersOf } from "./read-options.js";
import { tuneV8For } from "./v8-flags.js";

/** Turns the flags into a run of the inputs or, if there are none, of the corpus. */
export async function load(
  inputs: string[],
  flags: Flags,
  corpusStore: "mock" | "memory" = "memory",
  own: Layer = ownSettings(flags),
): Promise<Run> {
  tuneV8For("replay");
  const { labels, outcomes, store } = flags;
  const workers = workersOf(flags) ?? "auto";
  if (flags.recipe !== undefined && (outcomes !== undefined || inputs.length > 0))
    throw new InputError("--recipe makes a corpus in place of logs; give one or the other");
  if (outcomes !== undefined) {
    if (labels !== undefined) throw new InputError("give --labels or --outcomes, not both");
    return loadRun({ source: "logs", own, workers, store: store ?? "memory" }, (config) =>
      withReadOptions(flags, (options) =>
        readPairedInputs(inputs, outcomes, config, { ...options, personNames: config.person_names }),
      ),
    );
  }
  if (inputs.length > 0) {
    return loadRun({ source: "logs", own, workers, store: store ?? "memory" }, (config) =>
      withReadOptions(flags, (options) =>
        readInputs(inputs, { ...options, labels, personNames: config.person_names }),
      ),
    );
  }
  if (flags.format !== undefined) throw new InputError("--format needs an input");
  if (flags.since ?? flags.until) throw new InputError("--since and --until need an input");
  const { withRecipeSettings } = await import("../run/corpus.js");
  return loadRun(
    { source: "corpus", own: withRecipeSettings(own), workers, store: store ?? corpusStore },
    (config) =>
      withLabels(labels, async (): Promise<Inputs> => {
        const { corpusTrace } = await import("../study/corpus/trace.js");
        // Labels are put on the sessions in place, so they get a copy of the corpus that others share.
        const trace = labels ? respaced(corpusTrace(config), config) : corpusTrace(config);
        return { trace, warnings: [], files: [], sources: new Map() };
      }),
  );
}

/** Loads a run for a command that routes between two models, which real logs suggest unless the user names them. */
export async function loadRouted(...given: Parameters<typeof load>): Promise<Run> {
  const run = await load(...given);
  return { ...run, context: withLoggedPair(run.context) };
}
