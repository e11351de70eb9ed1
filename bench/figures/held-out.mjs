// Scores `learned` and a tuned `after-turn` on sessions that neither was fitted to.
import { createHash } from "node:crypto";
import { mean, range, sum } from "d3-array";
import { unitsOf } from "../../dist/analyses/quality/intervals.js";
import { qualityOf } from "../../dist/analyses/quality/metrics.js";
import { sumsOf } from "../../dist/analyses/quality/sums.js";
import { CrossValidation } from "../../dist/analyses/tune/cross-validation.js";
import { examplesOf, fitLearned } from "../../dist/analyses/tune/learned.js";
import { searchesOf } from "../../dist/analyses/tune/searches.js";
import { groupsOf } from "../../dist/labels/groups.js";
import { afterTurn } from "../../dist/routing/policies/after-turn.js";
import { learned } from "../../dist/routing/policies/learned.js";
import { Bootstrap } from "../../dist/stats/bootstrap.js";
import { estimateBounded } from "../../dist/stats/interval.js";

export const FOLDS = 5;
const NO_LIMITS = { budget: null, strongShare: null };

const taskOf = ({ id, label }) => label?.group ?? id;
const foldOf = (session) => createHash("sha256").update(taskOf(session)).digest().readUInt32BE() % FOLDS;

/** Fits `learned` as scripts/fit-learned.mjs does, but without this set and the tasks that it shares with others. */
async function fittedElsewhere({ trace, settings }, sources) {
  const ownTasks = new Set(trace.sessions.map(taskOf));
  const examples = sources.flatMap(({ set, context }) =>
    context.trace.sessions
      .filter((session) => !ownTasks.has(taskOf(session)))
      .flatMap((session) =>
        examplesOf([session], settings.flag_after_turns).map((example) => ({
          ...example,
          group: taskOf(session),
          source: set,
        })),
      ),
  );
  return { policy: learned, settings: { learned: await fitLearned(examples, settings.seed) } };
}

/** Gives each contender's resampled totals. Each set needs its own `seed`, so that the sets are drawn independently. */
export async function heldOutSamples(context, sources, seed) {
  const { trace } = context;
  const indexes = range(trace.sessions.length);
  const folds = range(FOLDS).map((fold) => indexes.filter((index) => foldOf(trace.sessions[index]) === fold));
  const validation = new CrossValidation(context, folds, NO_LIMITS);
  const bootstrap = new Bootstrap(groupsOf(trace), seed, "heavy");
  const sampleOf = (run) => bootstrap.sample((sessions) => sumsOf(run, context, sessions));
  const tuned = async (policy) => {
    const [[, search]] = searchesOf(context, [policy], { ...NO_LIMITS, grid: null });
    return sampleOf((await validation.heldOut(search)).run);
  };
  return {
    separation: qualityOf(trace).of,
    learned: await tuned(learned),
    afterTurn: await tuned(afterTurn),
    elsewhere: sampleOf(await validation.runOf(await fittedElsewhere(context, sources))),
  };
}

/** Estimates a contender's mean separation over some sets, less that of a baseline if one is named. */
export function separationOver(sets, contender, baseline) {
  const of = (pick, set, name) => (name ? set.separation(pick(set[name])) : 0);
  const statistic = (pick) => {
    const pairs = sets.map((set) => [of(pick, set, contender), of(pick, set, baseline)]);
    return pairs.flat().includes(null) ? null : mean(pairs, ([own, other]) => own - other);
  };
  const units = sum(sets, (set) => unitsOf(set[contender], "separation"));
  return estimateBounded(statistic, units, baseline ? [-2, 2] : [-1, 1]);
}
