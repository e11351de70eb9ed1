import { rollups, sort } from "d3-array";
import { FEWEST_UNITS } from "../../../stats/interval.js";
import { plural, whole, withRange } from "../../../support/format.js";
import type { ArmVerdict } from "../../../tables/definitions/arms.js";
import type { Row } from "../../../tables/findings.js";
import { factor, inPoints } from "../answer.js";

export interface ArmResult {
  row: Row<"arm_differences">;
  /** The arm's name in a sentence, with its model's if there are several. */
  name: string;
  tasks: number;
}

// The verdicts that are most worth acting on come first.
const ORDER: ArmVerdict[] = ["better", "solves more", "cheaper", "trade-off", "cannot be told", "worse"];

function figures({ row, name, tasks }: ArmResult, baseline: string): string {
  const cost =
    row.cost_ratio === null
      ? `cannot be set against ${baseline} in cost, which is unknown`
      : `cost ${withRange(factor, row.cost_ratio, row.cost_ratio_low, row.cost_ratio_high)} times as much as ${baseline}`;
  const calls = row.calls_ratio === null ? "" : `, with ${factor(row.calls_ratio)} times the calls`;
  const solved = inPoints(row.solved_difference, row.solved_difference_low, row.solved_difference_high);
  return `On ${plural(tasks, "task")}, ${name} ${cost}${calls}. The measured difference in tasks solved is ${solved}.`;
}

function decision({ row, name }: ArmResult, baseline: string, margin: number): string {
  if (row.solved_difference_low === null)
    return `Decide nothing until you have run more tasks. Fewer than ${FEWEST_UNITS} independent tasks give no interval.`;
  const allowed = `the margin of ${inPoints(margin).slice(1)}`;
  return {
    better: `Switch to ${name}: it costs less, and any loss in tasks solved is within ${allowed}.`,
    "solves more": `Consider ${name}: it solves more, though it is not shown to cost less.`,
    cheaper: `Do not switch yet: ${name} surely costs less, but a loss beyond ${allowed} is not ruled out. Run more tasks, or set --margin to the loss that you accept.`,
    "trade-off": `Choose by what a solved task is worth: ${name} ${(row.solved_difference ?? 0) < 0 ? "costs less and solves less" : "solves more and costs more"}.`,
    "cannot be told": `No arm is shown to beat ${baseline}. Stay on it, or run more tasks.`,
    worse: `Stay on ${baseline}: ${name} ${(row.cost_ratio_low ?? 0) > 1 ? "costs more" : "solves less"}, with no gain shown.`,
  }[row.verdict];
}

export function armsAnswer(results: ArmResult[], baseline: string, margin: number): string[] {
  const ranked = sort(
    results,
    ({ row }) => ORDER.indexOf(row.verdict),
    ({ row }) => row.cost_ratio ?? Infinity,
  );
  const [best] = ranked;
  if (best === undefined) return [];
  const tally = rollups(
    ranked,
    (alike) => alike.length,
    ({ row }) => row.verdict,
  ).map(([verdict, arms]) => `${whole(arms)} "${verdict}"`);
  const overview = `That arm is the best of ${results.length}, and picking the best flatters it a little. The verdicts allow for ${plural(results.length, "comparison")}: ${tally.join(", ")}.`;
  return [
    decision(best, baseline, margin),
    figures(best, baseline),
    ...(results.length > 1 ? [overview] : []),
  ];
}
