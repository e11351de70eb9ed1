import { join } from "node:path";
import { max, sum } from "d3-array";
import { runAdversarial } from "../../dist/analyses/adversarial/index.js";
import { runComparison } from "../../dist/analyses/main/index.js";
import { verdictOf } from "../../dist/analyses/quality/rivals.js";
import { varied } from "../../dist/run/context.js";
import { dollars } from "../../dist/support/format.js";
import { FOLDS, heldOutSamples, separationOver } from "./held-out.mjs";
import { bracketed, code, listed, margin, roundShare, share, span, table, tally } from "./markdown.mjs";
import { inTurn, LABELLED, loadSet } from "./sets.mjs";

const MODELS = { cheap: "gpt-5-mini", strong: "claude-opus-4-6" };
const POLICIES = ["escalation", "progress", "after-turn", "cascade", "stall", "stage"];
const CAPPED = ["claude-code", "codex", ...LABELLED];
/** These sets took no part in the design of any policy. */
const PAIRED = {
  "tau2-airline": { cheap: "gpt-4o-2024-11-20", strong: "claude-opus-4-6" },
  bfcl: { cheap: "Llama-3.1-8B-Instruct", strong: "xLAM-2-8b-fc-r" },
};
const VERDICT_WORDS = {
  better: "is better than",
  worse: "is worse than",
  "cannot be told": "is not shown to be better than",
};

const rowOf = (rows, name) => rows.find(({ policy }) => policy === name);

async function defaultsPart(sets) {
  const results = await inTurn(sets, async ({ set, context, policies }) => ({
    set,
    ...(await runComparison(context, policies)).tables,
  }));
  const beats = (result, policy, rival) => rowOf(result.comparisons, policy)[`against_${rival}`] === "better";
  const [seen, unseen] = [false, true].map((paired) => results.filter(({ set }) => set in PAIRED === paired));
  const wins = (own, policy, rival) => tally(own, (result) => beats(result, policy, rival));
  const cell = (result, policy) => {
    const separations = result.intervals.filter(({ metric }) => metric === "separation");
    const text = bracketed(rowOf(separations, policy), margin);
    return `${beats(result, policy, "random") ? `**${text}**` : text}${beats(result, policy, "after_turn") ? "†" : ""}`;
  };
  const needed = Object.entries(PAIRED).map(
    ([set, { cheap, strong }]) => `In ${set}, it means that ${cheap} failed and ${strong} passed.`,
  );
  return `**At the same cost, the study's \`escalation\` beats random choice on ${wins(results, "escalation", "random")} sets. \`progress\` beats it on ${wins(seen, "progress", "random")} sets that it was designed on, and on ${wins(unseen, "progress", "random")} others.** It beats going strong at a fixed turn on ${wins(results, "progress", "after_turn")}. Its rules were chosen on the very sessions of ${listed(LABELLED)}, so those columns flatter it.

The figure is separation: the share of runs that needed strong in which a policy went strong, less that share of the other runs. Chance scores zero, and a perfect policy scores one. Settings are the defaults, and costs are simulated for ${MODELS.cheap} and ${MODELS.strong}.

In the labelled sets, "needed strong" only means that the run failed. ${needed.join(" ")}

${table(POLICIES, {
  Policy: code,
  ...Object.fromEntries(results.map((result) => [`>${result.set}`, (policy) => cell(result, policy)])),
})}

Bold beats \`random\` at the same cost, and † beats \`after-turn\`. These verdicts are not corrected for the number of policies.`;
}

async function pairedSet(data, set) {
  const { cheap, strong } = PAIRED[set];
  // A named model must have a price. This one is never used, since the replay is on MODELS.
  const price = { input: 1, output: 1 };
  const { context, policies } = await loadSet(data, set, {
    policy: POLICIES,
    cheap,
    strong,
    outcomes: join(data, "paired", set, "outcomes.csv"),
    set: [`models=${JSON.stringify({ [cheap]: price, [strong]: price })}`],
  });
  return { set, policies, context: varied({ ...context, own: {} }, MODELS) };
}

async function learnedPart(all, labelled) {
  const sets = await inTurn([...all.entries()], async ([seed, { set, context }]) => ({
    set,
    ...(await heldOutSamples(context, labelled, seed)),
  }));
  const cell =
    (...names) =>
    ({ own }) =>
      bracketed(separationOver(own, ...names), margin);
  const gain = (own) => separationOver(own, "learned", "afterTurn");
  const count = (own, kind) => sum(own, ({ learned }) => learned.whole[kind]);
  const unseen = sets.filter(({ set }) => set in PAIRED);
  return `### \`learned\` against a tuned \`after-turn\`

**On held-out sessions, \`learned\` ${VERDICT_WORDS[verdictOf(gain(sets))]} a tuned \`after-turn\`.** Its mean separation differs by ${bracketed(gain(sets), margin)}. It is surely ahead on ${tally(sets, (set) => verdictOf(gain([set])) === "better")} sets, and surely behind on ${sets.filter((set) => verdictOf(gain([set])) === "worse").length}.

The SHA-256 hash of a session's task puts it in one of ${FOLDS} parts. Each part is scored after both policies were fitted on the other parts, as \`tune\` fits them with no budget. So their costs are not matched. The intervals resample tasks, and do not repeat the fit.

${table([...sets.map((set) => ({ name: set.set, own: [set] })), { name: "**Mean**", own: sets }], {
  Set: ({ name }) => name,
  ">Needed strong": ({ own }) =>
    own.length > 1
      ? ""
      : `${count(own, "positives")} of ${count(own, "positives") + count(own, "negatives")}`,
  ">`learned`": cell("learned"),
  ">`after-turn`": cell("afterTurn"),
  ">Difference": cell("learned", "afterTurn"),
  ">`learned`, fitted elsewhere": cell("elsewhere"),
})}

[The shipped weights](../scripts/fit-learned.mjs) were fitted on all of the labelled sets, so they are not scored here. The last column stands in for them: it fits on the labelled sets, leaving out every task of the row's set.

The features of \`learned\` were also chosen with the labelled sets in view. On ${listed(Object.keys(PAIRED))}, which took no part in that, the mean difference is ${bracketed(gain(unseen), margin)}.`;
}

async function capPart(data) {
  const rows = await inTurn(CAPPED, async (set) => {
    const { tables } = await runAdversarial((await loadSet(data, set, MODELS)).context);
    return tables.adversarial.find(({ basis }) => basis === "spend");
  });
  const shares = rows.map((row) => row.strong_spend_share);
  const excess = max(rows, (row) => (row.strong_spend_share - row.cap) * row.cost_usd);
  return `### A cap on spend

When every request asks for strong under a cap of ${roundShare(rows[0].cap)} of spend, the strong model takes ${span(shares, share)} of the simulated bill. The largest excess is ${dollars(excess)}. This is \`adversarial\` on ${listed(CAPPED)}.`;
}

export async function policiesSection(data) {
  const labelled = await inTurn(LABELLED, async (set) => ({
    set,
    ...(await loadSet(data, set, { ...MODELS, policy: POLICIES })),
  }));
  const all = [...labelled, ...(await inTurn(Object.keys(PAIRED), (set) => pairedSet(data, set)))];
  return [await defaultsPart(all), await learnedPart(all, labelled), await capPart(data)].join("\n\n");
}
