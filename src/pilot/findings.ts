import { rollups, sum } from "d3-array";
import { keyOf } from "../agents/setting.js";
import { compareArms } from "../analyses/compare/arms/index.js";
import { wasStopped } from "../labels/outcomes/types.js";
import { contextOf } from "../run/context.js";
import { readInputs } from "../run/inputs.js";
import { UNKNOWN } from "../stats/interval.js";
import { count } from "../support/collections.js";
import { dollars, percent, plural, whole } from "../support/format.js";
import { cellsOf } from "../tables/columns.js";
import { combine, type Findings, type Row } from "../tables/findings.js";
import { BASELINE } from "./arms.js";
import type { Budget } from "./budget.js";
import { type Forecast, forecastOf } from "./forecast.js";
import { isFinished, type Ledger, type RunRecord } from "./ledger.js";
import { ASSUMED_RUN, blocksOf, type Plan, type PlannedArm } from "./plan.js";

const NO_FORECAST: Forecast = { saving: UNKNOWN, idle: [] };

// The user's own variables and flags may hold a key, so their values are not shown.
const howOf = ({ own, settings, flags, files, routing }: PlannedArm): string =>
  [
    ...settings.map((setting) => (own ? keyOf(setting) : `${keyOf(setting)}=${setting.value}`)),
    ...(flags.length > 0 ? ["your flags"] : []),
    ...Object.keys(files),
    ...(routing ? [`${routing.policy} between ${routing.cheap} and ${routing.strong}`] : []),
  ].join(", ") || "your own settings";

export function planFindings({ agent, model, tasks, arms, trials }: Plan): Findings {
  const runs = tasks.length * trials;
  const rows = arms.map((arm) => ({
    arm: arm.name,
    model: arm.model ?? model,
    runs,
    assumed_usd: runs * arm.likelyCost,
    how: howOf(arm),
  }));
  const { calls, promptTokens, cachedShare, outputTokens } = ASSUMED_RUN;
  return combine({
    answer: [
      `Nothing was run or spent. The plan is ${plural(runs * arms.length, "run")} of ${agent.title}: ${plural(tasks.length, "task")} under ${plural(arms.length, "arm")}, in ${plural(trials, "trial")}.`,
      `It may cost about ${dollars(sum(rows, (row) => row.assumed_usd))}. That is assumed, not measured. It allows for ${calls} calls per run, each with ${whole(promptTokens)} prompt tokens (${percent(cachedShare)} cached) and ${outputTokens} of output, and for no saving from settings or routing. Your tasks may cost several times more or less.`,
      "To run it, add --budget USD and --out DIR. The agent will then run commands on this machine.",
    ],
    backing: ["pilot_plan"],
    tables: { pilot_plan: rows },
  });
}

/** A check that hung or was not found is the agent's failure only if another run shows that the check can pass. */
function verdictOf({ status, task }: RunRecord, all: RunRecord[]): boolean | null {
  if (status === "passed" || status === "failed") return status === "passed";
  return status === "unchecked" && all.some((run) => run.task === task && run.status === "passed")
    ? false
    : null;
}

async function forecastsOf({ arms, own }: Plan, logs: string[]): Promise<Map<string, Forecast>> {
  const forecasts = new Map<string, Forecast>();
  if (logs.length === 0) return forecasts;
  const context = contextOf((await readInputs(logs, {})).trace, "logs", own, "memory");
  for (const arm of arms.filter(({ name }) => name !== BASELINE))
    forecasts.set(arm.name, await forecastOf(context, arm));
  return forecasts;
}

function comparison({ settings }: Plan, outcomes: Row<"outcomes">[]): Partial<Findings> {
  const judged = outcomes.filter(({ passed }) => passed !== null);
  const onBaseline = new Set(judged.filter(({ arm }) => arm === BASELINE).map(({ task }) => task));
  if (!judged.some(({ arm, task }) => arm !== BASELINE && onBaseline.has(task)))
    return {
      answer: [`No task has a result under both ${BASELINE} and another arm, so there is no verdict.`],
    };
  const rows = outcomes.map((row) => ({
    ...row,
    trial: String(row.trial),
    group: null,
    stopped: wasStopped(row.status),
    costSource: "billed",
  }));
  return compareArms(rows, { baseline: BASELINE, seed: settings.seed, margin: settings.compare.margin });
}

function unknownRuns(unknown: Row<"outcomes">[]): string[] {
  if (unknown.length === 0) return [];
  const causes = rollups(
    unknown,
    (alike) => alike.length,
    ({ arm, status }) => `"${status}" under ${arm}`,
  ).map(([cause, runs]) => `${whole(runs)} ${cause}`);
  const costly = unknown.some(({ status }) => wasStopped(status));
  return [
    `The result of ${plural(unknown.length, "run")} is unknown: ${causes.join(", ")}. What each printed is under runs/ in --out.` +
      (costly ? " The runs that were stopped are the longest, so leaving them out flatters their arm." : ""),
  ];
}

function spending(ledger: Ledger, { total }: Budget, left: number): string {
  const unlogged = sum(ledger.runs, (run) => run.unlogged);
  return [
    `The pilot has spent ${dollars(sum(ledger.runs, (run) => run.cost))} of ${dollars(total)}, in billed tokens at list prices.`,
    ...(unlogged > 0 ? [`It assumes ${dollars(unlogged)} more, for calls that the logs may lack.`] : []),
    ...(left > 0
      ? [
          `It has ${plural(left, "run")} left. To go on, run it again with the same --out, and a larger --budget if that ran out.`,
        ]
      : []),
  ].join(" ");
}

export async function pilotFindings(plan: Plan, ledger: Ledger, budget: Budget): Promise<Findings> {
  const jobs = blocksOf(plan).flat();
  const started = jobs.flatMap((job) => {
    const run = ledger.latest(job);
    return run ? [{ run, model: job.arm.model ?? plan.model, passed: verdictOf(run, ledger.runs) }] : [];
  });
  const outcomes = started.map(
    ({ run: { task, arm, cost, calls, session, trial, status }, model, passed }) => ({
      task,
      model,
      arm,
      passed,
      cost,
      calls,
      session,
      trial,
      status,
    }),
  );
  const compared = comparison(plan, outcomes);
  const baseline = started.filter(({ run, passed }) => run.arm === BASELINE && passed !== null);
  const forecasts = await forecastsOf(
    plan,
    baseline.map(({ run }) => ledger.logsOf(run)),
  );
  const saving = (ratio?: number | null): number | null => (ratio == null ? null : 1 - ratio);
  const arms = plan.arms.map(({ name }): Row<"pilot_arms"> => {
    const forecast = forecasts.get(name) ?? NO_FORECAST;
    const measured = compared.tables?.arm_differences?.find(({ arm }) => arm === name);
    return {
      arm: name,
      runs: count(outcomes, ({ arm }) => arm === name),
      unknown: count(outcomes, ({ arm, passed }) => arm === name && passed === null),
      cost_usd: sum(ledger.runs, ({ arm, cost }) => (arm === name ? cost : 0)),
      ...cellsOf("forecast_saving", forecast.saving),
      ...cellsOf("measured_saving", {
        value: saving(measured?.cost_ratio),
        low: saving(measured?.cost_ratio_high),
        high: saving(measured?.cost_ratio_low),
      }),
      idle: forecast.idle.join("+") || null,
    };
  });
  const idle = [...new Set([...forecasts.values()].flatMap((forecast) => forecast.idle))].map(
    (change) =>
      `By the baseline's logs, ${change} never took effect on these tasks, so the pilot says nothing of it. To measure it on your daily work, use orca-replay trial.`,
  );
  const left = jobs.length - count(started, ({ run }) => isFinished(run));
  return combine({ answer: idle }, compared, {
    answer: [
      ...unknownRuns(outcomes.filter(({ passed }) => passed === null)),
      spending(ledger, budget, left),
    ],
    backing: ["pilot_arms"],
    assumptions: [
      `Each run had a share of ${dollars(budget.share)}.`,
      "Each run had its own folder, whose path is in the prompt, so runs share no cache beyond the agent's opening. The arms took turns to go first.",
    ],
    tables: { pilot_arms: arms, outcomes },
  });
}
