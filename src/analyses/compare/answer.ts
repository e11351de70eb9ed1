import { greatest, sum } from "d3-array";
import { FEWEST_UNITS } from "../../stats/interval.js";
import { ratio } from "../../support/collections.js";
import { dollars, percent, plural, whole, withRange } from "../../support/format.js";
import { points } from "../../tables/columns.js";
import type { Row } from "../../tables/findings.js";
import type { Attempt } from "./attempts.js";
import type { CostGap } from "./missing-costs.js";

type Pair = Row<"pair">;
type StrategyRow = Row<"strategies">;

/** What the pair's figures rest on. */
interface Basis {
  attempts: Attempt[];
  gaps: CostGap[];
  /** The user did not name both models, and there were more than two. */
  suggested: boolean;
  /** How many independent tasks, or groups of tasks, there are. */
  groups: number;
}

export const inPoints = (value: number | null, low?: number | null, high?: number | null): string =>
  withRange(points().format, value ?? 0, low, high).replace(/^\S+/, "$& points");
export const factor = (value: number): string => value.toFixed(2);

export const COST_SOURCES = {
  reported: "the costs that the outcomes report",
  billed: "billed tokens at list prices",
  simulated: "assumed costs, simulated from the logs' text",
};

/** Says how the pair was chosen. */
function suggestion({ cheap, strong }: Pair, models: Row<"models">[]): string {
  const among = `Of ${whole(models.length)} models`;
  return models.some(({ model, on_frontier }) => model === cheap && on_frontier === false)
    ? `${among}, none is suggested as the cheap one, since another solves as much as ${cheap} for no more.`
    : `${among}, ${cheap} and ${strong} were picked by these same results, which flatters them a little. Choose another pair with --cheap and --strong.`;
}

function solved(pair: Pair): string {
  const { cheap, strong, tasks, both, cheap_only, strong_only, neither } = pair;
  const difference = inPoints(
    pair.solved_difference,
    pair.solved_difference_low,
    pair.solved_difference_high,
  );
  const rescued = ratio(strong_only, strong_only + neither);
  const rescue =
    rescued === null ? "" : ` Where ${cheap} failed, ${strong} passed ${percent(rescued)} of the time.`;
  return `On ${plural(tasks, "task")}, ${cheap} solved ${percent((both + cheap_only) / tasks)} and ${strong} ${percent((both + strong_only) / tasks)}. The measured difference is ${difference}.${rescue}`;
}

function cost(pair: Pair, { attempts, gaps }: Basis): string {
  const listed =
    pair.list_price_ratio === null
      ? ""
      : ` List prices alone suggest ${factor(pair.list_price_ratio)} times.`;
  const unknown = [...new Set(attempts.filter((run) => run.cost === null).map(({ model }) => model))];
  const cause =
    unknown.length > 0 ? `The cost of ${unknown.join(" and of ")} is unknown` : `${pair.strong} cost nothing`;
  if (pair.cost_ratio === null)
    return `${cause}, so only solve rates are compared.${listed && ` By list prices, ${pair.cheap} costs ${factor(pair.list_price_ratio ?? 0)} times as much, which may be far from the real ratio.`}`;
  const sources = new Set(
    attempts.flatMap(({ costSource }) => (costSource === null ? [] : COST_SOURCES[costSource])),
  );
  const assumed = sum(gaps, ({ missing }) => missing);
  const rest = assumed === 0 ? "" : `, and an assumed cost for ${plural(assumed, "run")}`;
  return `By ${[...sources].join(" and ")}${rest}, ${pair.cheap} cost ${withRange(factor, pair.cost_ratio, pair.cost_ratio_low, pair.cost_ratio_high)} times as much as ${pair.strong}.${listed}`;
}

function result(row: StrategyRow, tasks: number): string {
  const price = row.cost_per_task === null ? "" : ` for ${dollars(row.cost_per_task)} a task`;
  const among = row.tasks < tasks ? ` of the ${plural(row.tasks, "task")} that it could be tried on` : "";
  return `${percent(row.solved ?? 0)}${among}${price}`;
}

function routing(rows: StrategyRow[], tasks: number): string[] {
  const retry = rows.find(({ strategy }) => strategy === "retry") as StrategyRow;
  const over = (row: StrategyRow): string => inPoints(row.over_mix, row.over_mix_low, row.over_mix_high);
  const dearest = Math.max(
    ...rows.filter(({ verdict }) => verdict === "baseline").map((row) => row.cost_per_task ?? 0),
  );
  const line =
    (retry.cost_per_task ?? 0) > dearest
      ? "the better model alone, though it costs more than either model"
      : "a random mix of the two models at that cost";
  const margin = retry.over_mix === null ? "" : ` That is ${over(retry)} against ${line}.`;
  const ladder = rows.find(({ strategy }) => strategy === "ladder");
  const leads = ladder?.verdict === "better" && (ladder.over_mix_low ?? 0) > (retry.over_mix ?? 0);
  const third = leads
    ? ` Trying models in turn (${ladder.setting}) solves ${result(ladder, tasks)} on held-out tasks.`
    : "";
  const unchecked = rows.filter(
    ({ strategy, over_mix_low }) =>
      !["cheap", "strong", "oracle", "retry", "ladder"].includes(strategy) && over_mix_low !== null,
  );
  const best = greatest(
    unchecked.filter(({ verdict }) => verdict === "better"),
    (row) => row.over_mix_low,
  );
  const assuming = (row: StrategyRow): string => (row.assumes === null ? "" : `, assuming ${row.assumes}`);
  const without = best
    ? `Without a way to check each run, ${best.strategy}${best.setting === null ? "" : ` (${best.setting})`} beats a random mix by ${over(best)} and solves ${result(best, tasks)}${assuming(best)}.`
    : `Without a way to check each run, nothing tried (${unchecked.map(({ strategy }) => strategy).join(", ")}) is shown to beat a random mix and both models alone.`;
  return [
    `Assuming ${retry.assumes}, retrying failures on the strong model solves ${result(retry, tasks)}.${margin}${third}`,
    ...(unchecked.length > 0 ? [without] : []),
  ];
}

function scoreRouting(row: Row<"score_routing">): string {
  const apgr = withRange((value) => value.toFixed(3), row.apgr ?? 0, row.apgr_low, row.apgr_high);
  const verdict = row.verdict === "cannot be told" ? "cannot be told from" : `is ${row.verdict} than`;
  return `Routing by the first prompt's difficulty ${verdict} choosing at random. On average it recovers ${apgr} of the gap between the models (APGR), where chance recovers 0.5.`;
}

/** Returns the verdict and, if the verdict leaves something open, the next step. */
function decision(pair: Pair, rows: StrategyRow[], groups: number): [verdict: string, next?: string] {
  const { cheap, strong, margin, tasks, tasks_needed } = pair;
  const allowed = `the margin of ${inPoints(margin).slice(1)}`;
  const { solved_difference_low: low, solved_difference_high: high } = pair;
  const next = `Next, run about ${whole(tasks_needed)} tasks on both, to settle the difference to within ${allowed}.`;
  if (low === null || high === null) {
    const units = groups < tasks ? "groups of tasks" : "tasks";
    return [
      `Decide nothing on these figures. Fewer than ${FEWEST_UNITS} ${units} give no interval.`,
      groups < tasks || tasks_needed < FEWEST_UNITS ? `Next, run more ${units} on both.` : next,
    ];
  }
  if ((pair.cost_ratio_low ?? 0) > 1)
    return [
      low > 0
        ? `Choose by what a solved task is worth: ${cheap} solves more, but it is not the cheaper one.`
        : `Stay on ${strong}: ${cheap} is not the cheaper one on these tasks.`,
    ];
  if (low >= -margin) {
    if ((pair.cost_ratio_high ?? 1) < 1)
      return [`Switch to ${cheap}: it costs less, and any loss in tasks solved is within ${allowed}.`];
    return [
      `Do not switch yet: ${cheap} is not shown to cost less, though any loss in tasks solved is within ${allowed}.`,
      `Next, ${pair.cost_ratio === null ? "give every run a cost" : "run more tasks"}.`,
    ];
  }
  if (high < -margin) {
    const retries = rows.some(({ strategy, verdict }) => strategy === "retry" && verdict === "better");
    return [
      `Stay on ${strong}: ${cheap} solves fewer tasks, by more than ${allowed}.`,
      retries
        ? `If you can check each run, try ${cheap} first and retry its failures on ${strong}.`
        : undefined,
    ];
  }
  return [
    `These runs cannot say whether ${cheap} solves enough to replace ${strong}.`,
    tasks_needed > tasks
      ? next
      : `The loss is too near ${allowed} to call. Choose by what a solved task is worth, or set --margin to the loss that you accept.`,
  ];
}

interface Tables {
  models: Row<"models">[];
  pair: Pair;
  strategies: StrategyRow[];
  score: Row<"score_routing">[];
}

export function compareAnswer({ models, pair, strategies, score }: Tables, basis: Basis): string[] {
  const [verdict, next] = decision(pair, strategies, basis.groups);
  return [
    verdict,
    solved(pair),
    cost(pair, basis),
    ...(basis.suggested ? [suggestion(pair, models)] : []),
    ...routing(strategies, pair.tasks),
    ...score.map(scoreRouting),
    ...(next === undefined ? [] : [next]),
  ];
}
