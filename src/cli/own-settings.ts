import { assignmentLayer, fileLayer, type Layer, merge } from "../config/layers.js";
import { InputError } from "../support/errors.js";
import type { JudgingFlags } from "./flags.js";

/** Merges the config file, then each `--set`, then the named flags. */
export function ownSettings({
  config,
  set = [],
  seed,
  recipe,
  cheap,
  strong,
  policy,
  baseline,
}: JudgingFlags): Layer {
  if (seed !== undefined && !/^-?\d+$/.test(seed))
    throw new InputError(`--seed ${seed}: expected a whole number`);
  return merge(config === undefined ? {} : fileLayer(config), ...set.map(assignmentLayer), {
    seed: seed === undefined ? undefined : Number(seed),
    corpus: recipe === undefined ? undefined : { recipe },
    cheap,
    strong,
    policy,
    baseline,
  });
}
