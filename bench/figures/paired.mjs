import { existsSync } from "node:fs";
import { join } from "node:path";
import { group, sum } from "d3-array";
import { attemptsOf } from "../../dist/analyses/compare/attempts.js";
import { runCompare } from "../../dist/analyses/compare/index.js";
import { readOutcomes } from "../../dist/labels/outcomes/read.js";
import { NO_INPUTS, readInputs } from "../../dist/run/inputs.js";
import { loadRun } from "../../dist/run/load.js";
import { whole } from "../../dist/support/format.js";
import {
  bracketed,
  code,
  decimal,
  estimateIn,
  listed,
  margin,
  roundShare,
  span,
  table,
  tally,
} from "./markdown.mjs";
import { inTurn } from "./sets.mjs";

const [SONNET, OPUS] = ["claude-sonnet-4-6", "claude-opus-4-6"];
const OPENHANDS = ["swe-bench", "swt-bench", "swe-bench-multimodal", "gaia"].map(
  (name) => `openhands-${name}`,
);
const PAIRS = [
  ["openhands-swe-bench", SONNET, OPUS],
  ["openhands-swt-bench", SONNET, OPUS],
  ["openhands-swe-bench", "MiniMax-M2.5", OPUS],
  ["terminal-bench", "gpt-5-mini", "gpt-5"],
  ["milo", "claude-opus-4-8", "gpt-5.5"],
  ["tau2-airline", "gpt-4o-2024-11-20", "claude-sonnet-4-5"],
  ["mint", "gpt-3.5-turbo-0613", "gpt-4-0613"],
  ["bfcl", "Llama-3.1-8B-Instruct", "xLAM-2-8b-fc-r"],
  ["routellm", "Mixtral-8x7B-Instruct-v0.1", "gpt-4-1106-preview"],
];
const NO_CHECKER = ["spend-cap", "turn-cap", "progress"];

const outcomesOf = (data, set) => readOutcomes(join(data, "paired", set, "outcomes.csv")).rows;
const points = (value) => margin(100 * value, 1);

/** Gives the tables that `compare` prints for a pair. */
async function compared(data, [set, cheap, strong]) {
  const logs = join(data, "paired", set, "logs");
  const logged = existsSync(logs);
  const { context, policies } = await loadRun(
    { source: "logs", own: logged ? { policy: ["progress"] } : {}, store: "memory" },
    () => (logged ? readInputs([logs], { workers: 1 }) : NO_INPUTS),
  );
  const { attempts } = attemptsOf(context, outcomesOf(data, set));
  const { tables } = await runCompare(context, attempts, { cheap, strong, policies });
  return { set, ...tables.pair[0], strategies: tables.strategies, score: tables.score_routing?.[0] };
}

/** Gives Sonnet's cost over Opus's, on the tasks where both report one. Some sets write $0 for a cost that they lost. */
function reportedRatio(data, set) {
  const costs = [...group(outcomesOf(data, set), ({ task }) => task).values()]
    .map((runs) => [SONNET, OPUS].map((name) => runs.find(({ model }) => model === name)?.cost))
    .filter((both) => both.every((cost) => cost > 0));
  return sum(costs, ([sonnet]) => sonnet) / sum(costs, ([, opus]) => opus);
}

export async function pairedSection(data) {
  const pairs = await inTurn(PAIRS, (pair) => compared(data, pair));
  const sonnet = OPENHANDS.map((set) => reportedRatio(data, set));
  const rescued = pairs.map((pair) => pair.strong_only / (pair.strong_only + pair.neither));
  const wins = (names) =>
    tally(
      pairs.flatMap(({ strategies }) =>
        strategies.filter((row) => names.includes(row.strategy) && row.verdict),
      ),
      ({ verdict }) => verdict === "better",
    );
  const scored = pairs.filter(({ score }) => score);
  const apgrs = scored.map(({ set, score }) => `${bracketed(estimateIn(score, "apgr"), decimal)} on ${set}`);
  return `**${SONNET} lists at ${decimal(pairs.find(({ cheap }) => cheap === SONNET).list_price_ratio)} of the price of ${OPUS}, and was reported to cost ${span(sonnet, decimal)} times as much.** That is over the ${OPENHANDS.length} openhands benchmarks, on the tasks where both have a cost.

Each row is [\`compare\`](paired-runs.md) on one pair. Ratios are cheap over strong, and the difference in tasks solved is cheap less strong, in percentage points.

${table(pairs, {
  Set: ({ set }) => set,
  "Cheap, strong": ({ cheap, strong }) => `${cheap}, ${strong}`,
  ">Tasks": ({ tasks }) => whole(tasks),
  ">Solved": (pair) => bracketed(estimateIn(pair, "solved_difference"), points),
  ">Cost ratio": (pair) => bracketed(estimateIn(pair, "cost_ratio"), decimal),
  ">List ratio": ({ list_price_ratio: ratio }) => (ratio === null ? "" : decimal(ratio)),
})}

- The strong model passed ${span(rescued, roundShare)} of the tasks that the cheap one failed.
- Retrying on strong beat a random mix of the two models at the same cost in ${wins(["retry"])} pairs with costs. That assumes a free and perfect checker.
- With no checker, ${listed(NO_CHECKER.map(code))} beat both the mix and each model alone in ${wins(NO_CHECKER)} cases.
- Routing by the first prompt's difficulty score has an [APGR](policies.md#metrics) of ${listed(apgrs)}. Chance scores ${decimal(scored[0].score.random_apgr)}.

Outcomes are measured. Costs are as each set reports them, except that milo's are billed and mint's are simulated from its text. \`compare\` assumes a cost for the few runs that lack one, so its ratios can differ from the first paragraph's. The openhands and tau2-airline runs were made on different dates, perhaps at different reasoning efforts. The harness of mint tells a model when it is wrong, so a run's length there is itself a checker.`;
}
