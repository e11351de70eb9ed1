// How often each kind of 95% interval holds the truth, on samples drawn from real data whose whole is the truth.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { group, max, mean, min, pairs, rollup, sum } from "d3-array";
import { baselineOf } from "../../dist/analyses/advise/baseline.js";
import { Spend } from "../../dist/analyses/advise/spend.js";
import { splitFindings } from "../../dist/analyses/advise/split.js";
import { modelRows } from "../../dist/analyses/compare/models.js";
import { pairRow } from "../../dist/analyses/compare/pair.js";
import { overMix, sumResults } from "../../dist/analyses/compare/strategies/strategy.js";
import { pairedTasks, tasksOf } from "../../dist/analyses/compare/tasks.js";
import { possibleChanges } from "../../dist/changes/index.js";
import { SmallerModels } from "../../dist/changes/smaller-models.js";
import { Bootstrap } from "../../dist/stats/bootstrap.js";
import {
  estimateBounded,
  estimateDifference,
  estimateRatio,
  FEWEST_UNITS,
  UNKNOWN,
} from "../../dist/stats/interval.js";
import { Rng } from "../../dist/stats/rng.js";
import { estimateMargin } from "../../dist/stats/shares.js";
import { ratio } from "../../dist/support/collections.js";
import { isoDay, whole } from "../../dist/support/format.js";
import { estimateIn, listed, roundShare, share, span, table, tally } from "./markdown.mjs";
import { loadSet } from "./sets.mjs";

// The method was chosen on openhands-swe-bench, claude-code and claude-code-long. Of those, only the last is here.
const PAIRED = ["openhands-gaia", "openhands-swe-bench-multimodal", "openhands-swt-bench"];
const LOGS = ["claude-code-long", "swe-gemini", "swe-deepseek", "milo", "plugin"];
// A sample without its costliest session cannot show the bill of this set, so it has no target.
const LOPSIDED = "codex";
const DATED = ["claude-code", "claude-code-long"];
const SAMPLES = 1000;
const LEAST = new Map([
  [10, 0.9],
  [30, 0.92],
]);

const bootstraps = new Map();

function bootstrapOf(size, seed = 1, tail = "usual") {
  const key = `${size} ${seed} ${tail}`;
  if (!bootstraps.has(key))
    bootstraps.set(
      key,
      new Bootstrap(
        Array.from({ length: size }, (_, unit) => [unit]),
        seed,
        tail,
      ),
    );
  return bootstraps.get(key);
}

/** The tasks of each model and the next, where both have a verdict and a cost. */
function taskPopulations(data) {
  return PAIRED.flatMap((set) => {
    const rows = parse(readFileSync(join(data, "paired", set, "outcomes.csv")), { columns: true })
      .filter(({ passed, cost }) => passed !== "" && cost !== "")
      .map(({ task, model, passed, cost }) => ({
        task,
        model,
        passed: passed === "true",
        cost: +cost,
        group: null,
      }));
    const tasks = tasksOf(rows);
    return pairs([...group(rows, ({ model }) => model).keys()])
      .map(([cheap, strong]) => pairedTasks(tasks, { cheap, strong }))
      .filter((own) => own.length >= 60)
      .map((own) => own.map((task) => ({ ...task, byModel: new Map([["cheap", task.cheap]]) })));
  });
}

function taskFigures(tasks, pricing) {
  const bootstrap = bootstrapOf(tasks.length);
  const [model] = modelRows(tasks, 1);
  const pair = pairRow(tasks, { cheap: "cheap", strong: "strong" }, { bootstrap, pricing, margin: 0.05 });
  const retried = tasks.map((task) => {
    const strong = 1 - task.cheap.solved;
    const [solved, cost] = ["solved", "cost"].map((field) => task.cheap[field] + strong * task.strong[field]);
    return { task, solved, cost, strong };
  });
  const retry = bootstrap.sample((units) => sumResults(units.map((unit) => retried[unit])));
  return {
    "cost a task": estimateIn(model, "cost_per_task"),
    "cost a solved task": estimateIn(model, "cost_per_solved"),
    "cost ratio": estimateIn(pair, "cost_ratio"),
    "solve rate": estimateIn(model, "solved"),
    "difference in solve rate": estimateIn(pair, "solved_difference"),
    "margin over a mix": estimateMargin((pick) => overMix(pick(retry)), tasks.length),
  };
}

/** For each set and each change that saves on it: the sessions, with their turns and their cost with and without. */
async function sessionPopulations(data, sets) {
  const populations = [];
  for (const set of sets) {
    const { context } = await loadSet(data, set);
    const { savings, clientOf, costs } = baselineOf(context, context.trace.turns, []);
    const changes = await possibleChanges(context, clientOf, new SmallerModels(context, clientOf, costs), []);
    const [bill, ...changed] = savings.sessionCosts(
      [[], ...changes.map((change) => [change])].map((changes) => ({ changes })),
    );
    const turnsOf = (index) => context.trace.sessions[index].turnCount;
    for (const own of changed.filter((one) => Math.abs(sum(one) / sum(bill) - 1) > 0.01))
      populations.push(
        savings.groups.map((family) => ({
          sessions: 1,
          turns: sum(family, turnsOf),
          lateTurns: sum(family, (index) => Math.max(0, turnsOf(index) - 20)),
          cost: sum(family, (index) => bill[index]),
          changed: sum(family, (index) => own[index]),
        })),
      );
  }
  return populations;
}

function sessionFigures(sessions, others) {
  const sampleOf = (own, seed, tail) =>
    bootstrapOf(own.length, seed, tail).sample((units) =>
      Object.fromEntries(Object.keys(own[0]).map((field) => [field, sum(units, (unit) => own[unit][field])])),
    );
  const sample = sampleOf(sessions, 1, "heavy");
  const [earlier, later] = [sampleOf(sessions, 1), sampleOf(others, 2)];
  // `advise` does not list a change that alters no call.
  const ifAltered = (estimate) =>
    sessions.some(({ cost, changed }) => cost !== changed) ? estimate : UNKNOWN;
  const per =
    (part, whole, of = sample) =>
    (pick) =>
      ratio(pick(of)[part], pick(of)[whole]);
  return {
    "cost a session": estimateRatio(per("cost", "sessions")),
    "cost a turn": estimateRatio(per("cost", "turns")),
    saving: ifAltered(estimateRatio(per("changed", "cost"))),
    "difference in cost": ifAltered(
      estimateDifference((pick) => per("changed", "sessions")(pick) - per("cost", "sessions")(pick)),
    ),
    "share of turns": estimateBounded(per("lateTurns", "turns"), sessions.length),
    "change between periods": estimateRatio(
      (pick) => per("cost", "turns", later)(pick) / per("cost", "turns", earlier)(pick),
    ),
  };
}

/** Gives each kind's coverage at each size, among the samples that were given an interval. */
function coverageOf(populations, figuresOf) {
  const truths = populations.map((units) => figuresOf(units, units));
  const trials = [...LEAST.keys()].flatMap((size) => {
    const rng = new Rng("coverage", size);
    return Array.from({ length: SAMPLES }, (_, trial) => {
      const index = trial % populations.length;
      const drawn = () => Array.from({ length: size }, () => rng.pick(populations[index]));
      return Object.entries(figuresOf(drawn(), drawn())).flatMap(([kind, { low, high }]) => {
        const truth = truths[index][kind].value;
        return low === null ? [] : { kind, size, index, holds: low - 1e-9 <= truth && truth <= high + 1e-9 };
      });
    }).flat();
  });
  const held = (own) => mean(own, ({ holds }) => +holds);
  return Object.keys(truths[0]).map((kind) => ({
    kind,
    bySize: rollup(
      trials.filter((trial) => trial.kind === kind),
      (own) => ({
        all: held(own),
        worst: min(group(own, ({ index }) => index).values(), (one) => (one.length >= 10 ? held(one) : null)),
      }),
      ({ size }) => size,
    ),
  }));
}

/** No table holds the verdict, so it is read from the answer. New wording must not pass for "never sure". */
function splitVerdict({ answer, tables }) {
  const [row] = tables.split;
  const moved = row.change_low > 0 || row.change_high < 0;
  const [sure, excused] = [/A turn (is )?surely/, /different work/].map((words) => words.test(answer.join()));
  if (moved !== (sure || excused)) throw new Error("--split has new wording, which this file must follow");
  return { moved, sure };
}

/** Splits each set at each of its days. No setting is known to have changed on any, though models and projects did. */
async function splitDates(data) {
  const verdicts = [];
  for (const set of DATED) {
    const { context } = await loadSet(data, set);
    const spend = new Spend(context);
    const inputs = { ...baselineOf(context, context.trace.turns, [spend]), spend, changes: [] };
    const starts = inputs.savings.groups.map((family) =>
      min(family, (index) => context.trace.sessions[index].turns[0].request.time),
    );
    const own = [...new Set(starts.map(isoDay))]
      .sort()
      .slice(1)
      .map((day) => splitFindings(inputs, day, []))
      .filter(({ tables }) => tables.split[0].change_low !== null)
      .map(splitVerdict);
    verdicts.push(...own);
  }
  return verdicts;
}

export async function intervalsSection(data) {
  const { pricing } = (await loadSet(data, "pi")).context;
  const rows = [
    ...coverageOf(taskPopulations(data), (tasks) => taskFigures(tasks, pricing)),
    ...coverageOf(await sessionPopulations(data, LOGS), sessionFigures),
  ];
  const lopsided = await sessionPopulations(data, [LOPSIDED]);
  const costs = lopsided[0].map(({ cost }) => cost);
  const dates = await splitDates(data);
  const sizes = [...LEAST.keys()];
  const [fewest] = sizes;
  const at = (own, size) => own.map(({ bySize }) => bySize.get(size).all);
  const met = ({ bySize }) => sizes.every((size) => bySize.get(size).all >= LEAST.get(size));
  const saving = rows.find(({ kind }) => kind === "saving").bySize;
  const draws = bootstrapOf(fewest).sample(() => ({})).draws.length;
  return `An interval comes from ${whole(draws)} seeded draws of independent units: tasks, sessions with their subagents, labelled groups, or the weeks or days of \`--split\`. A figure that rests on fewer than ${FEWEST_UNITS} units gets no interval, and neither does one whose draws give no finite end.

Each interval is the wider of Student's and a bootstrap's. Costs use the studentized bootstrap, on the log scale for means, ratios and savings. Shares use the percentiles of the draws, widened to Wilson's interval, or to Bonett and Price's for a difference in solve rates. No draw can show an outlier that was not sampled, so Student's interval counts the most influential unit again, and several times among few sessions.

To test them, we take a whole set as the truth and draw ${whole(SAMPLES)} samples of each size. The table shows how often the interval held the truth. **The target of ${listed([...LEAST].map(([size, least]) => `${roundShare(least)} from ${size} units`))} is met by ${tally(rows, met)} kinds of figure.**

${table(rows, {
  Figure: ({ kind }) => kind,
  ...Object.fromEntries(sizes.map((size) => [`>${size} units`, ({ bySize }) => share(bySize.get(size).all)])),
})}

The tasks are from ${listed(PAIRED)}. The sessions are from ${listed(LOGS)}. Of these sets, only claude-code-long helped to choose the method.

An interval cannot allow for a kind of session that the sample lacks. For the worst pair of a set and a change, the saving's interval held ${listed(sizes.map((size) => `${roundShare(saving.get(size).worst)} of the time from ${size} sessions`))}. In ${LOPSIDED}, one session of ${costs.length} is ${roundShare(max(costs) / sum(costs))} of the bill, and intervals from ${fewest} sessions held ${span(at(coverageOf(lopsided, sessionFigures), fewest), roundShare)} of the time.

We also ran \`advise --split\` at each date of the Claude Code sets, where nobody had followed our advice. The interval left out zero on ${tally(dates, ({ moved }) => moved)} dates, and the answer called the change sure on ${dates.filter(({ sure }) => sure).length}. It does not do so where the work itself changed.`;
}
