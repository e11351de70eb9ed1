import { median } from "d3-array";
import { loadRouted } from "../../dist/cli/load.js";
import { varied } from "../../dist/run/context.js";
import { runLikeness } from "../../dist/study/likeness/index.js";
import { roundShare, share, signedShare, table, tally } from "./markdown.mjs";
import { inTurn, pathOf } from "./sets.mjs";

const INPUTS = [
  ["claude-code", "claude-code-long"],
  ["claude-code"],
  ["claude-code-long"],
  ["codex"],
  ["opencode"],
  ["swe-gemini"],
];
const SEEDS = [1, 2, 3, 4, 5];
const TARGET = 0.15;

const worstOf = (rows, column) => Math.max(...rows.map((row) => Math.abs(row[column])));

export async function recipesSection(data) {
  const rows = await inTurn(INPUTS, async (sets) => {
    const { context } = await loadRouted(
      sets.map((set) => pathOf(data, set)),
      { workers: "1" },
    );
    const splits = await inTurn(SEEDS, async (seed) =>
      (await runLikeness(varied(context, { seed }))).findings.tables.likeness.slice(0, 2),
    );
    return { sets, splits };
  });
  const isClose = (column) => (split) => worstOf(split, column) <= TARGET;
  const all = rows.flatMap(({ splits }) => splits);
  const usual = (splits, column) => share(median(splits, (split) => worstOf(split, column)));
  return `**A recipe from \`corpus --like\` is within ${roundShare(TARGET)} of the sessions set aside, in both the mean prompt and the simulated bill a session, in ${tally(all, isClose("set_aside_error"))} splits.** The two real halves are that close to each other in ${tally(all, isClose("between_halves"))}.

Each set is split with the seeds ${SEEDS[0]} to ${SEEDS.at(-1)}. The halves are matched by session length, which brings them closer than a random split would. Errors are medians over the seeds, and the last two columns take the larger of the two errors. The fit's rules were chosen on the Claude Code and Codex sets.

${table(rows, {
  Set: ({ sets }) => sets.join(" and "),
  ">Prompt, fitted to all": ({ splits }) => signedShare(median(splits, ([prompt]) => prompt.error)),
  ">Bill, fitted to all": ({ splits }) => signedShare(median(splits, ([, bill]) => bill.error)),
  ">Splits within target": ({ splits }) => tally(splits, isClose("set_aside_error")),
  ">Error, set aside": ({ splits }) => usual(splits, "set_aside_error"),
  ">Between real halves": ({ splits }) => usual(splits, "between_halves"),
})}`;
}
