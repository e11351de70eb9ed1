// Simulates rollouts that are looked at daily.
import { max, mean } from "d3-array";
import { MEASURES } from "../../dist/analyses/rollout/measures.js";
import { rootSessions } from "../../dist/analyses/rollout/sessions.js";
import { compareArms } from "../../dist/analyses/rollout/verdict.js";
import { Rng } from "../../dist/stats/rng.js";
import { differ, ratioSample, scaled } from "../../dist/stats/sequential.js";
import { whole } from "../../dist/support/format.js";
import { listed, roundShare, share, span, table } from "./markdown.mjs";
import { inTurn, loadSet } from "./sets.mjs";

const SETS = ["claude-code", "claude-code-long", "codex"];
const SEED = "report";
const [RUNS, DAYS, A_DAY, SAVING, PLANNED_ON] = [500, 90, 50, 0.3, 5];
const [EVEN, SMALL] = [0.5, 0.05];

const normal = (rng) => Math.sqrt(-2 * Math.log(1 - rng.next())) * Math.cos(2 * Math.PI * rng.next());
const ASSUMED_COSTS = {
  lognormal: (rng) => Math.exp(normal(rng)),
  "lognormal, twice the spread": (rng) => Math.exp(2 * normal(rng)),
};

const rate = (all, holds) => mean(all, (run) => +holds(run));
const middle = (values) => values.sort((a, b) => a - b)[values.length >> 1];

const emptyArm = () => {
  const [cost, errors, solved] = [1, 2, 3].map(() => ({ n: 0, mean: 0, variance: 0 }));
  return { cost, errors, solved, unpricedShare: 0 };
};

function add(sample, value) {
  const gap = value - sample.mean;
  sample.n++;
  sample.mean += gap / sample.n;
  sample.variance += (gap * (value - sample.mean) - sample.variance) / sample.n;
}

/** Runs to the first verdict. `planned` is the total that the look on day `PLANNED_ON` called for. */
function rollout(rng, draw, canaryShare, saving) {
  const [canary, control] = [emptyArm(), emptyArm()];
  let planned;
  for (let day = 1; day <= DAYS; day++) {
    for (let i = 0; i < A_DAY; i++) {
      const arm = rng.next() < canaryShare ? canary : control;
      add(arm.cost, draw(rng) * (arm === canary ? 1 - saving : 1));
      add(arm.errors, rng.next() < 0.1 ? rng.next() : 0);
      add(arm.solved, rng.next() < 0.7 ? 1 : 0);
    }
    const { reason, needed } = compareArms(canary, control);
    if (reason !== "unclear" && reason !== "one arm") return { reason, sessions: day * A_DAY, planned };
    if (day === PLANNED_ON && needed) planned = day * A_DAY + needed.sessions;
  }
  return { reason: null, sessions: Infinity, planned };
}

function verdictRow(costs, draw, canaryShare) {
  const rng = new Rng(SEED, costs, canaryShare);
  const [same, cheaper] = [0, SAVING].map((saving) =>
    Array.from({ length: RUNS }, () => rollout(rng, draw, canaryShare, saving)),
  );
  const waited = cheaper.filter((run) => run.planned);
  return {
    costs,
    canaryShare,
    wrong: rate(same, (run) => run.reason !== null),
    found: rate(cheaper, (run) => run.reason === "saves"),
    median: middle(cheaper.map((run) => (run.reason === "saves" ? run.sessions : Infinity))),
    planned: middle(waited.map((run) => run.planned)),
    taken: middle(waited.map((run) => run.sessions)),
  };
}

/** Gives the sessions at which a measure first settles at an even split, with identical arms and with a lower one. */
function settling(rng, asked, { of, per }) {
  const arms = [0, 1].map(() => ({ tops: [], bottoms: [] }));
  const first = { same: Infinity, lower: Infinity };
  for (let day = 1; day <= DAYS; day++) {
    for (let i = 0; i < A_DAY; i++) {
      const [{ tops, bottoms }, session] = [rng.pick(arms), rng.pick(asked)];
      tops.push(session[of]);
      bottoms.push(per ? session[per] : 1);
    }
    const [arm, control] = arms.map(({ tops, bottoms }) => ratioSample(tops, bottoms));
    const lower = scaled(arm, 1 - SAVING);
    if (differ(arm, control)) first.same = Math.min(first.same, day * A_DAY);
    if (differ(lower, control) && lower.mean < control.mean) first.lower = Math.min(first.lower, day * A_DAY);
  }
  return first;
}

function measureRow(measure, totals, asked) {
  const rng = new Rng(SEED, measure);
  const all = Array.from({ length: RUNS }, () => settling(rng, asked, totals));
  return {
    measure,
    wrong: rate(all, ({ same }) => same < Infinity),
    taken: middle(all.map(({ lower }) => lower)),
  };
}

const sessions = (count) => (count === Infinity ? `over ${whole(DAYS * A_DAY)}` : whole(count));

async function sessionsOf(data, set) {
  const { roots } = rootSessions((await loadSet(data, set)).context);
  // A subagent whose parent was not logged has no message of a user, and is no session of a trial.
  return roots.filter((root) => root.unpriced === 0 && root.messages > 0);
}

export async function rolloutSection(data) {
  const bySet = await inTurn(SETS, (set) => sessionsOf(data, set));
  const real = SETS.map((set, index) => verdictRow(set, (rng) => rng.pick(bySet[index]).cost, EVEN));
  const asked = bySet.flat();
  const verdicts = [
    ...real,
    ...Object.entries({ "those together": (rng) => rng.pick(asked).cost, ...ASSUMED_COSTS }).flatMap(
      ([costs, draw]) => [EVEN, SMALL].map((canaryShare) => verdictRow(costs, draw, canaryShare)),
    ),
  ];
  const measures = Object.entries(MEASURES).map(([name, totals]) => measureRow(name, totals, asked));
  return `**With real costs and an even split, a true saving of ${roundShare(SAVING)} took a median of ${span(
    real.map(({ median }) => median),
    sessions,
  )} sessions to show**, depending on the set. With identical arms, at most ${share(max(verdicts, ({ wrong }) => wrong))} of rollouts reached a false verdict.

Each row simulates ${RUNS} [rollouts](rollout.md) of ${A_DAY} sessions a day for ${DAYS} days, looked at daily. The real costs are resampled from ${asked.length} billed sessions in all. The lognormal costs, the errors and the outcomes are assumed, and the saving comes off every session alike.

${table(verdicts, {
  Costs: ({ costs }) => costs,
  ">Canary": ({ canaryShare }) => roundShare(canaryShare),
  ">False verdicts": ({ wrong }) => share(wrong),
  ">Saving found": ({ found }) => share(found),
  ">Planned": ({ planned }) => sessions(planned),
  ">Taken": ({ taken }) => sessions(taken),
})}

"Planned" is the total that \`sessions_needed\` called for on day ${PLANNED_ON}, and "taken" is what those rollouts took. Both are medians, and one plan can be far off.

On the real sessions together, at an even split, the same drop showed after a median of ${listed(measures.map(({ measure, taken }) => `${sessions(taken)} sessions in \`${measure}\``))}. With identical arms, each of these settled falsely in at most ${share(max(measures, ({ wrong }) => wrong))} of rollouts.`;
}
