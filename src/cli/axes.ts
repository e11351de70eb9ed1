import type { Axes } from "../analyses/grid/axes.js";
import { parseValues } from "../analyses/sweep/index.js";
import { InputError } from "../support/errors.js";

/** Pairs each `--param` with its `--values`, in the order given. */
export function axesOf(params: string[], lists: string[]): Axes {
  if (params.length !== lists.length) throw new InputError("give one --values for each --param");
  const twice = params.find((param, index) => params.indexOf(param) < index);
  if (twice !== undefined) throw new InputError(`--param ${twice} is given twice`);
  return Object.fromEntries(
    params.map((param, index) => [param, parseValues("--values", lists[index] ?? "")]),
  );
}
