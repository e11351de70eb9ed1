import { join } from "node:path";
import { max, median } from "d3-array";
import { decimal, estimateIn, listed, roundShare, share, span, table, tally } from "../markdown.mjs";
import { inTurn, loadSet, pathOf } from "../sets.mjs";
import { advise } from "./advice.mjs";
import { jointErrors } from "./joint-estimate.mjs";
import { listPriceCases, MIX, replayCases, SMALLER } from "./models.mjs";
import { changeCases, monthCases } from "./months.mjs";

const STRONG_MODELS = { milo: "gpt-5.5", "tau2-airline": "claude-sonnet-4-5" };
const DATED_SETS = ["claude-code", "claude-code-long", "codex", "opencode", "pi", "gemini-cli"];
const JOINT_SET = "claude-code-long";
const CLOSE = 0.15;

const typicalFactor = (ratios) => median(ratios, (ratio) => Math.max(ratio, 1 / ratio)).toFixed(1);

/** Counts the rows whose interval of `column` holds their `actual`, among those that have an interval. */
const held = (rows, column, actual) =>
  tally(
    rows
      .map((row) => ({ ...estimateIn(row, column), actual: row[actual] }))
      .filter(({ low }) => low !== null),
    ({ low, high, actual }) => low <= actual && actual <= high,
  );

function listPricePart({ general, cases }) {
  const related = cases.filter(({ oneProvider }) => oneProvider);
  const rows = [
    { name: "from one provider", own: related },
    { name: "any others", own: cases.filter(({ oneProvider }) => !oneProvider) },
  ];
  return `### Another model, from list prices

**Within one provider, list prices missed a smaller model's cost by a median factor of ${typicalFactor(related.map(({ usage }) => usage))}.** The forecast assumes equal usage, with ${roundShare(MIX.cacheRead)} cache reads, ${roundShare(MIX.cacheWrite)} writes and ${roundShare(MIX.output)} output. A case is two models on one benchmark in [the bundled aggregates](../data/README.md), where the smaller lists at ${SMALLER} of the larger or less. Usage is the reported cost ratio over the forecast. Cases share models and tasks, so they are not independent.

${table(rows, {
  Pairs: ({ name }) => name,
  ">Median usage": ({ own }) => decimal(median(own, ({ usage }) => usage)),
  ">Smaller model cost more": ({ own }) => tally(own, ({ real }) => real > 1),
  ">Range held": ({ own }) => tally(own, ({ heldOut: [low, high], usage }) => low <= usage && usage <= high),
})}

\`advise\` allows for a usage of ${span(general, decimal)}, or more where a pair's own runs call for it. The last column builds that range without the benchmark that tests it. The rule was chosen with these cases in view, which flatters it.`;
}

function replayPart(replays) {
  const typical = (column) => share(median(replays, (row) => row[column]));
  return `### Another model, from logs

**A replay on another model missed that model's real cost by a median ${typical("unfitted_error")}, and by ${typical("error")} with usage factors from a pilot.** \`compare --fit\` fits the factors on half of the tasks and is scored on the other half, in seeded splits of ${listed(Object.keys(STRONG_MODELS))}. With factors, ${tally(replays, ({ error }) => error <= CLOSE)} pairs were within ${roundShare(CLOSE)}, and ${replays.filter((row) => row.error > row.unfitted_error).length} were worse than without. The range that \`advise\` puts around the factors was chosen on these errors, so nothing here tests it.`;
}

function monthPart(months, changes) {
  const full = months.filter(({ billed, complete }) => billed > 0 && complete);
  const savings = months.flatMap((month) => month.savings);
  return `### The next month

We ran \`advise --until\` on the eve of each month of the coding agents' own logs. These are the sessions that their authors chose to publish, so a complete history may be steadier. The rules of \`advise\` were written with these sets at hand.

- **The next month's bill was missed by a median factor of ${typicalFactor(full.map(({ forecast, billed }) => forecast / billed))}**, over ${full.length} whole months with calls. Another ${months.filter(({ billed }) => billed === 0).length} months had no calls.
- **A recommended saving kept at least half of its size in ${tally(savings, (row) => row.later >= row.recent_saving / 2)} cases**, and became a loss in ${savings.filter(({ later }) => later <= -0.001).length}. Where it had an interval, that held in ${held(savings, "recent_saving", "later")}. Both sides are simulated, so this tests whether a saving lasts, and not whether the replay is right.
- Where the logs show that a setting changed, the billed cost of a turn was inside the predicted interval in ${held(changes, "predicted", "after")} cases. The work changed too, so this is no experiment. No experiment has tested the forecast of a setting's saving.`;
}

function jointPart(errors) {
  const points = (summary) => decimal(100 * summary(errors, Math.abs));
  return `### Several changes at once

The advice page estimates a joint saving from replays of pairs of changes. On ${errors.length} random sets of changes to ${JOINT_SET}, it differed from a full replay by a median ${points(median)} percentage points of the bill, and by ${points(max)} at most.`;
}

export async function forecastsSection(data) {
  const replays = await inTurn(Object.entries(STRONG_MODELS), ([set, strong]) =>
    replayCases(join(data, "paired", set), strong),
  );
  const [months, changes] = [[], []];
  for (const set of DATED_SETS) {
    const whole = await advise([pathOf(data, set)]);
    months.push(...(await monthCases(pathOf(data, set), whole)));
    changes.push(...(await changeCases(whole)));
  }
  return [
    listPricePart(listPriceCases((await loadSet(data, "milo")).context)),
    replayPart(replays.flat()),
    monthPart(months, changes),
    jointPart(await jointErrors(await loadSet(data, JOINT_SET))),
  ].join("\n\n");
}
