import { stringify } from "yaml";
import { resolveConfig } from "../../src/config/resolve.js";
import { corpusLog } from "../../src/study/corpus/log.js";
import { fileWith } from "./files.js";

export const corpusLines = (corpus = {}, seed = 20260814) => [
  ...corpusLog(resolveConfig("corpus", { seed, corpus })),
];

export const recipeWith = (archetypes, more = {}) =>
  fileWith(stringify({ version: 1, archetypes, ...more }), "recipe.yaml");

/** An archetype of sessions that all have the same turns: a list of [kind, turns, hard]. */
export const sameSessions = (sessions, phases, traffic) => ({
  name: phases.map(([kind]) => kind).join("_"),
  sessions,
  phases: phases.map(([kind, turns, hard = false]) => ({ kind, turns: [turns, turns], hard })),
  traffic,
});
