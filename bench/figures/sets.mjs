import { join } from "node:path";
import { load } from "../../dist/cli/load.js";

/** The logs of a set are in a folder of its name, except for these. */
const PATHS = {
  "tau-airline": "tau-airline.jsonl",
  milo: "paired/milo/logs",
  "tau2-airline": "paired/tau2-airline/logs",
  bfcl: "paired/bfcl/logs",
  plugin: "settings/plugin/logs",
};

export const LABELLED = ["swe-deepseek", "swe-gemini", "tau-airline"];

export const pathOf = (data, set) => join(data, PATHS[set] ?? set);

export function loadSet(data, set, flags = {}) {
  const labels = LABELLED.includes(set) ? [join(data, "labels", `${set}.csv`)] : undefined;
  return load([pathOf(data, set)], { workers: "1", labels, ...flags });
}

/** Measures the items one after another, so that only one set is being read at a time. */
export async function inTurn(items, measure) {
  const results = [];
  for (const item of items) results.push(await measure(item));
  return results;
}
