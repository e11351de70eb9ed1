import { min, sum } from "d3-array";
import { baselineOf } from "../../../dist/analyses/advise/baseline.js";
import { runAdvise } from "../../../dist/analyses/advise/index.js";
import { possibleChanges } from "../../../dist/changes/index.js";
import { SmallerModels } from "../../../dist/changes/smaller-models.js";
import { load } from "../../../dist/cli/load.js";

/** Gives the tables that `advise` prints for these flags. */
export async function advise(inputs, flags = {}) {
  const { context, policies } = await load(inputs, { workers: "1", ...flags });
  const tablesOf = async (options) => (await runAdvise(context, { policies, ...options })).tables;
  return { ...(await tablesOf({})), splitAt: (split, made) => tablesOf({ split, made }) };
}

/** Replays each named change on the sessions that began in a month. Earlier logs stay, as a change takes its sizes from them. */
export async function savingsDuring(inputs, { since, until }, names) {
  const { context, policies } = await load(inputs, { workers: "1", until });
  const { clientOf, costs, savings } = baselineOf(context, context.trace.turns, []);
  const smaller = new SmallerModels(context, clientOf, costs);
  const possible = await possibleChanges(context, clientOf, smaller, policies);
  const startOf = (family) => min(family, (index) => context.trace.sessions[index].turns[0].request.time);
  const sessions = savings.groups.filter((family) => startOf(family) >= Date.parse(since)).flat();
  const totalOf = (bySession) => sum(sessions, (index) => bySession[index]);
  const trials = names.map((name) => ({ changes: possible.filter((change) => change.name === name) }));
  return [...savings.sessionCosts(trials)].map((changed) => 1 - totalOf(changed) / totalOf(savings.bill));
}
