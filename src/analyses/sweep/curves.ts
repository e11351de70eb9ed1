import { greatest, sum } from "d3-array";
import { type RunTotals, replayTotals } from "../../replay/totals.js";
import type { PolicyDefinition } from "../../routing/policies/definition.js";
import { escalation } from "../../routing/policies/escalation.js";
import { strong } from "../../routing/policies/fixed.js";
import { oracle } from "../../routing/policies/oracle.js";
import type { RunContext } from "../../run/context.js";
import type { Progress } from "../../run/threads.js";
import type { Sample } from "../../stats/bootstrap.js";
import { dollars, plural, withRange } from "../../support/format.js";
import { cellsOf } from "../../tables/columns.js";
import { combine, type Findings, type Row } from "../../tables/findings.js";
import { METRIC_COLUMNS } from "../../tables/shared-columns.js";
import { gridRow } from "../grid/row.js";
import { whatIfCaveats } from "../input/what-if.js";
import { fixedRuns } from "../quality/fixed-runs.js";
import { intervalOf } from "../quality/intervals.js";
import { costPer1k, qualityOf, strongShare } from "../quality/metrics.js";
import { resamplerOf, type Sums } from "../quality/sums.js";
import { runSweep } from "./index.js";

/** A policy with no setting to sweep is one point. */
export interface Swept {
  policy: PolicyDefinition;
  along: { param: string; values: number[] } | null;
}

type Point = Row<"curves">;

function answerOf(curves: Point[]): string[] {
  const points = curves.filter(({ kind }) => kind === "policy");
  const [allCheap, allStrong] = curves.filter(({ kind }) => kind === "line") as [Point, Point];
  const costs = points.map((point) => point.cost_per_1k_sessions);
  const policies = [...new Set(points.map(({ policy }) => policy))];
  const span =
    `Over ${plural(points.length, "setting")} of ${policies.length > 3 ? `${policies.length} policies` : new Intl.ListFormat("en-GB").format(policies)}, 1,000 sessions would cost a simulated ${dollars(Math.min(...costs))} to ${dollars(Math.max(...costs))}. ` +
    `They would cost ${dollars(allCheap.cost_per_1k_sessions)} always on the cheap model and ${dollars(allStrong.cost_per_1k_sessions)} always on the strong one.`;
  const overRandom = ({ quality, cost_per_1k_sessions: cost }: Point): number => {
    const along =
      (cost - allCheap.cost_per_1k_sessions) /
      (allStrong.cost_per_1k_sessions - allCheap.cost_per_1k_sessions);
    const [from, to] = [allCheap.quality ?? 0, allStrong.quality ?? 0];
    return (quality ?? 0) - from - Math.min(1, Math.max(0, along || 0)) * (to - from);
  };
  const best = greatest(points, overRandom);
  if (best?.metric == null || best.quality === null) {
    return [
      "No setting can be called best, because what each would miss was not measured.",
      span,
      "Next, label both hard and easy sessions, and pass them as --labels. To meet a cost without labels, use orca-replay tune --budget.",
    ];
  }
  const setting = best.setting === null ? "" : ` at ${best.setting}=${best.value}`;
  const quality = withRange(
    METRIC_COLUMNS[best.metric].format,
    best.quality,
    best.quality_low,
    best.quality_high,
  );
  const flag = best.policy === escalation.name ? "" : ` --policy ${best.policy}`;
  if (overRandom(best) <= 0)
    return [
      "By the labels, no setting does better than choosing at random for the same cost.",
      span,
      "Next, try other policies with --policy all.",
    ];
  return [
    `The ${best.policy} policy${setting} has the largest lead over choosing at random.`,
    `Its ${best.metric.replaceAll("_", " ")} is ${quality}, for a simulated ${dollars(best.cost_per_1k_sessions)} per 1,000 sessions.`,
    "It was picked on the same sessions that it is scored on, which flatters it.",
    span,
    `Next, choose a setting and score it on held-out sessions: orca-replay tune${flag}`,
  ];
}

/** Sweeps each policy, and makes the curves together with the random line and the bound. */
export async function runSweeps(
  context: RunContext,
  sweeps: Swept[],
  onProgress?: Progress,
): Promise<Findings> {
  const resample = resamplerOf(context);
  const { name, of } = qualityOf(context.trace);
  const curves: Point[] = [];
  const plot = (
    kind: Point["kind"],
    policy: string,
    sample: Sample<Sums>,
    setting: string | null = null,
    value: number | null = null,
  ): void => {
    const quality = intervalOf({ policy, yardstick: kind !== "policy", sample }, name, of);
    curves.push({
      kind,
      policy,
      setting,
      value,
      cost_per_1k_sessions: costPer1k(sample.whole),
      strong_turn_share: strongShare(sample.whole),
      metric: quality.value === null ? null : name,
      ...cellsOf("quality", quality),
    });
  };

  const parts: Findings[] = [];
  const grid: Row<"grid">[] = [];
  const [allCheap, allStrong] = (await fixedRuns(context)).map(resample) as [Sample<Sums>, Sample<Sums>];
  for (const { policy, along } of sweeps) {
    if (along === null) {
      plot("policy", policy.name, resample(await replayTotals(context, policy)));
      continue;
    }
    const onPoint = async (run: RunTotals, value: number, point: RunContext): Promise<void> => {
      const sample = resample(run);
      plot("policy", policy.name, sample, along.param, value);
      const yardstick =
        point.pricing === context.pricing ? allStrong : resample(await replayTotals(point, strong));
      const own = { policy: policy.name, yardstick: policy.yardstick ?? false, sample };
      grid.push(gridRow(context.trace, own, yardstick, { [along.param]: value }, 1));
      onProgress?.(
        grid.length,
        sum(sweeps, (swept) => swept.along?.values.length),
      );
    };
    parts.push(await runSweep(context, policy, along.param, along.values, onPoint));
  }
  for (const end of [allCheap, allStrong]) plot("line", "random", end);
  if (curves[0]?.metric) plot("bound", oracle.name, resample(await replayTotals(context, oracle)));
  const summaries = parts.flatMap(({ tables }) => tables.sweep_summary ?? []);
  return combine(
    ...parts,
    {
      answer: answerOf(curves),
      backing: sweeps.length > 1 && summaries.length > 0 ? ["sweep_summary"] : ["sweep", "sweep_summary"],
      tables: {
        sweep: parts.flatMap(({ tables }) => tables.sweep ?? []),
        ...(summaries.length > 0 && { sweep_summary: summaries }),
        curves,
        grid,
      },
    },
    whatIfCaveats(context, "sweep"),
  );
}
