import { settingLayer } from "../../config/layers.js";
import { labelKind } from "../../labels/kinds.js";
import type { RunTotals } from "../../replay/totals.js";
import type { PolicyDefinition } from "../../routing/policies/definition.js";
import { type RunContext, varied } from "../../run/context.js";
import { replayVariants } from "../../run/variants.js";
import { InputError } from "../../support/errors.js";
import { combine, type Findings, type Row } from "../../tables/findings.js";
import { fixedRuns } from "../quality/fixed-runs.js";
import { qualityOf, strongShare } from "../quality/metrics.js";
import { outcomeOf } from "../quality/outcome.js";
import { sumsOf } from "../quality/sums.js";
import { scoreHistogram } from "./histogram.js";
import { type CurvePoint, summaryOf } from "./summary.js";

export const DEFAULT_SWEEP = { param: "delta_threshold", values: "0.35:0.75:0.05" };

const MAX_POINTS = 1000;

/** Parses `A,B,C` or `FROM:TO:STEP`. */
export function parseValues(flag: string, text: string): number[] {
  const isRange = text.includes(":");
  const numbers = text
    .split(isRange ? ":" : ",")
    .map((part) => (part.trim() === "" ? Number.NaN : Number(part)));
  if (!numbers.every(Number.isFinite) || (isRange && numbers.length !== 3)) {
    throw new InputError(`${flag} ${text}: expected numbers, as A,B,C or FROM:TO:STEP`);
  }
  if (!isRange) return numbers;
  const [from = 0, to = 0, step = 0] = numbers;
  // 0.35 + 8 × 0.05 is not quite 0.75 in binary.
  const length = Math.floor((to - from) / step + 1e-9) + 1;
  if (!(length >= 1 && length <= MAX_POINTS)) {
    throw new InputError(
      `${flag} ${text}: the step must lead from ${from} to ${to} in at most ${MAX_POINTS} points`,
    );
  }
  return Array.from({ length }, (_, index) => Number((from + index * step).toFixed(12)));
}

function pointOf(run: RunTotals, context: RunContext): CurvePoint {
  const totals = sumsOf(run, context);
  return { share: strongShare(totals), quality: qualityOf(context.trace).of(totals) ?? Number.NaN };
}

async function summary(
  context: RunContext,
  policy: string,
  points: CurvePoint[],
): Promise<Partial<Findings>> {
  if (points.some(({ quality }) => Number.isNaN(quality))) return {};
  const [allCheap, allStrong] = await fixedRuns(context);
  const row = summaryOf(points, pointOf(allCheap, context), pointOf(allStrong, context));
  const note =
    "APGR is the area under quality against the share of strong turns, from all cheap to all strong. CPT is the share at which quality reaches 50% or 80%, if it does.";
  return {
    tables: { sweep_summary: [{ metric: qualityOf(context.trace).name, ...row, policy }] },
    notes: { sweep_summary: [note] },
  };
}

export async function runSweep(
  context: RunContext,
  policy: PolicyDefinition,
  param: string,
  values: number[],
  onPoint?: (run: RunTotals, value: number, point: RunContext) => Promise<void>,
): Promise<Findings> {
  const sweep: Row<"sweep">[] = [];
  const points: CurvePoint[] = [];
  const variants = values.map((value) => ({ policy, change: settingLayer(param, value), value }));
  for await (const [run, { change, value }] of replayVariants(context, variants)) {
    const point = varied(context, change);
    sweep.push({ value, ...outcomeOf(run, point), setting: param, policy: policy.name });
    points.push(pointOf(run, point));
    await onPoint?.(run, value, point);
  }
  const notes = [`Policy ${policy.name}, with ${param} swept.`];
  if (labelKind(context.trace) === "none")
    notes.push("False alarms, misses and coverage need labels; pass --labels.");
  const flat = new Set(sweep.map((row) => `${row.cost_per_1k_sessions} ${row.escalated}`)).size === 1;
  if (flat && values.length > 1)
    notes.push(`No value of ${param} here changes what ${policy.name} does on this input.`);
  return combine(
    { tables: { sweep }, notes: { sweep: notes } },
    await summary(context, policy.name, points),
    {
      tables: { score_histogram: scoreHistogram(context) },
    },
  );
}
