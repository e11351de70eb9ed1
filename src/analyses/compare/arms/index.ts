import { group, sort } from "d3-array";
import { canonicalId } from "../../../labels/ids.js";
import type { RunOutcome } from "../../../labels/outcomes/types.js";
import { InputError } from "../../../support/errors.js";
import { examples, plural } from "../../../support/format.js";
import { combine, type Findings, type Row } from "../../../tables/findings.js";
import { COST_SOURCES } from "../answer.js";
import type { Attempt } from "../attempts.js";
import { completeCosts, costWarnings } from "../missing-costs.js";
import { pairedTasks, tasksOf } from "../tasks.js";
import { armsAnswer } from "./answer.js";
import { armDifference } from "./difference.js";
import { armOf, countStopped } from "./runs.js";

export interface ArmOptions {
  baseline: string;
  seed: number;
  /** The loss in solve rate that the user accepts. */
  margin: number;
}

/** Gives the runs that have a verdict this name for their model, so that two arms are paired as two models are. */
const judgedAs = (model: string, runs: readonly RunOutcome[]): Attempt[] =>
  runs
    .filter(({ passed }) => passed !== null)
    .map((run) => ({
      log: null,
      turnCosts: null,
      costSource: run.cost === null ? null : "reported",
      ...run,
      model,
    }));

/** Pairs each model's arms with its baseline. If the baseline ran on one model alone, that serves every arm. */
function pairingsOf(rows: readonly RunOutcome[], baseline: string) {
  const byModel = group(rows, ({ model }) => model, armOf);
  const baselines = [...byModel.values()].flatMap((arms) => (arms.has(baseline) ? [arms.get(baseline)] : []));
  if (baselines.length === 0)
    throw new InputError(
      `the outcomes have no arm "${baseline}"; give --baseline one of ${examples([...new Set(rows.map(armOf))], 40)}`,
    );
  return sort(byModel, ([model]) => model).flatMap(([model, arms]) =>
    sort(arms, ([arm]) => arm)
      .filter(([arm]) => arm !== baseline)
      .map(([arm, own]) => {
        const named = (which: string): string => (byModel.size > 1 ? `${which} on ${model}` : which);
        const plain = arms.get(baseline) ?? (baselines.length === 1 ? baselines[0] : undefined) ?? [];
        const pair = { cheap: named(arm), strong: arms.has(baseline) ? named(baseline) : baseline };
        const runs = [...judgedAs(pair.cheap, own), ...judgedAs(pair.strong, plain)];
        const all = tasksOf(runs);
        const shared = new Set(pairedTasks(all, pair).map(({ name }) => name));
        const { attempts, gaps } = completeCosts(runs.filter(({ task }) => shared.has(task)));
        const tasks = pairedTasks(tasksOf(attempts), pair);
        return { model, arm, name: pair.cheap, attempts, gaps, tasks, unpaired: all.length - tasks.length };
      }),
  );
}

/** A run whose result is unknown is left out. */
function compareJudged(rows: readonly RunOutcome[], { seed, margin, baseline }: ArmOptions): Findings {
  const pairings = pairingsOf(rows, baseline);
  const paired = pairings.filter(({ tasks }) => tasks.length > 0);
  if (paired.length === 0)
    throw new InputError(
      `no task has a verdict for both ${baseline} and another arm; name each run's in an "arm" column`,
    );
  const results = paired.map(({ arm, model, name, tasks }) => ({
    row: { arm, model, ...armDifference(tasks, { seed, margin, verdicts: paired.length }) },
    name,
    tasks: tasks.length,
  }));
  const attempts = paired.flatMap((own) => own.attempts);
  const sources = new Set(attempts.flatMap(({ costSource }) => (costSource ? COST_SOURCES[costSource] : [])));
  const lone = pairings
    .filter(({ unpaired }) => unpaired > 0)
    .map(({ name, unpaired }) => `${plural(unpaired, "task")} for ${name}`);
  return combine({
    answer: [
      ...armsAnswer(results, baseline, margin),
      ...(sources.size === 0 ? [] : [`This rests on ${[...sources].join(" and ")}.`]),
    ],
    backing: ["arm_differences"],
    assumptions: [
      `Trials of a task are averaged. 95% intervals, from a bootstrap over tasks with seed ${seed}.`,
    ],
    tables: { arm_differences: results.map(({ row }) => row) },
    notes: {
      arm_differences:
        paired.length === 1
          ? []
          : [
              `Each interval is at 95% for its row alone. The verdicts use wider ones, which allow for ${plural(paired.length, "row")}.`,
            ],
    },
    warnings: [
      ...(attempts.some(({ passed }) => passed)
        ? []
        : ["No run passed, so these runs say nothing of quality. See whether the check can pass at all."]),
      ...costWarnings(
        attempts,
        paired.flatMap(({ gaps }) => gaps),
      ),
      ...(lone.length === 0
        ? []
        : [`Left out the tasks that have a verdict for only an arm or its baseline: ${examples(lone)}.`]),
    ],
  });
}

const FAVOURABLE = ["better", "cheaper", "solves more"];

/** Sets each arm against the baseline, task by task. A verdict in an arm's favour must also hold with its stopped runs counted. */
export function compareArms(rows: readonly RunOutcome[], given: ArmOptions): Findings {
  const options = { ...given, baseline: canonicalId(given.baseline) };
  const usual = compareJudged(rows, options);
  const { runs, answer } = countStopped(rows, options.baseline);
  if (answer.length === 0) return usual;
  const strict = compareJudged(runs, options);
  const holds = ({ arm, model, verdict }: Row<"arm_differences">): boolean =>
    !FAVOURABLE.includes(verdict) ||
    strict.tables.arm_differences?.find((row) => row.arm === arm && row.model === model)?.verdict === verdict;
  return usual.tables.arm_differences?.every(holds) ? usual : combine(strict, { answer });
}
