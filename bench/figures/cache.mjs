import { greatest } from "d3-array";
import { runCalibration } from "../../dist/analyses/calibrate/index.js";
import { varied } from "../../dist/run/context.js";
import { whole } from "../../dist/support/format.js";
import { decimal, listed, roundShare, share, signedShare, span, table, tally } from "./markdown.mjs";
import { inTurn, loadSet } from "./sets.mjs";

const DESIGNED_ON = ["claude-code", "codex", "swe-deepseek", "swe-gemini"];
const OTHERS = ["claude-code-long", "milo", "pi", "opencode", "gemini-cli", "tau2-airline"];
const TARGET = 0.1;

const totalOf = (context) => runCalibration(context).tables.calibration.at(-1);

export async function cacheSection(data) {
  const rows = await inTurn([...DESIGNED_ON, ...OTHERS], async (set) => {
    const { context } = await loadSet(data, set);
    return { set, ...totalOf(context), unlearned: totalOf(varied(context, { learn_cache: false })).error };
  });
  const worst = greatest(rows, ({ error }) => Math.abs(error));
  const sessionErrors = rows.map((row) => row.median_session_error);
  return `**The simulated input cost is within ${roundShare(TARGET)} of the billed one on ${tally(rows, ({ error }) => Math.abs(error) <= TARGET)} sets.** The largest error is ${signedShare(worst.error)}, on ${worst.set}. Those are totals, in which errors can cancel. The median session is off by ${span(sessionErrors, share)}.

Each row is \`orca-replay calibrate\` on a whole set. The simulator is given each prompt's size, and predicts its cache reads from earlier calls only. Its rules and starting values were chosen on ${listed(DESIGNED_ON)}, so those rows flatter it. The logs of tau2-airline count no cache reads.

${table(rows, {
  Set: ({ set }) => set,
  ">Turns": ({ turns }) => whole(turns),
  ">Billed input": (row) => `$${decimal(row.billed_input_usd)}`,
  ">Error": ({ error }) => signedShare(error),
  ">Median session": (row) => share(row.median_session_error),
  ">Error with `learn_cache: false`": ({ unlearned }) => signedShare(unlearned),
})}`;
}
