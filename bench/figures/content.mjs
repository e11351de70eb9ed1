import { greatest } from "d3-array";
import { whole } from "../../dist/support/format.js";
import { advise } from "./forecasts/advice.mjs";
import { code, roundShare, share, span, table } from "./markdown.mjs";
import { inTurn, pathOf } from "./sets.mjs";

const SETS = ["claude-code", "claude-code-long", "codex", "opencode", "pi"];

export async function contentSection(data) {
  const rows = await inTurn(SETS, async (set) => {
    const { content_fit: fits, spend } = await advise([pathOf(data, set)]);
    const contents = spend.filter(({ dimension }) => dimension === "content");
    return { set, ...fits[0], largest: greatest(contents, (content) => content.share) };
  });
  const medians = rows.map((row) => row.median_error);
  return `\`advise\` divides a bill by [what the prompts held](advice.md#by-content), and must estimate tokens from bytes to do so. **Its estimate of the median call's growth is off by ${span(medians, share)}**, depending on the set.

A fixed hash sets some sessions aside, and the rates are fitted on the others. The total error is the sum of the errors as a share of all growth. The last two columns are shares of the whole bill.

${table(rows, {
  Set: ({ set }) => set,
  ">Calls set aside": (row) => whole(row.held_out_calls),
  ">Median error": (row) => share(row.median_error),
  ">Total error": (row) => share(row.total_error),
  ">Unexplained": (row) => share(row.unexplained_share),
  "Costliest content": ({ largest }) => `${code(largest.value)}, ${roundShare(largest.share)}`,
})}`;
}
