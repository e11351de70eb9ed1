import { isReviewSample } from "../../labels/kinds.js";
import { replayTotals } from "../../replay/totals.js";
import type { PolicyDefinition } from "../../routing/policies/definition.js";
import { cheap, strong } from "../../routing/policies/fixed.js";
import { oracle } from "../../routing/policies/oracle.js";
import type { RunContext } from "../../run/context.js";
import { baselineOf } from "../../run/lineup.js";
import type { Sample } from "../../stats/bootstrap.js";
import { at } from "../../support/collections.js";
import { combine, type Findings, type Row } from "../../tables/findings.js";
import type { Trace } from "../../trace/types.js";
import { evidenceFindings } from "../evidence/index.js";
import {
  type Contender,
  differenceRows,
  intervalNote,
  intervalOf,
  intervalRows,
  metricsOf,
} from "../quality/intervals.js";
import { costPer1k, qualityOf } from "../quality/metrics.js";
import { againstRivals, RIVALS, type Rivals, rivalsOn } from "../quality/rivals.js";
import { type Resampler, resamplerOf, type Sums } from "../quality/sums.js";
import { mainAnswer } from "./answer.js";
import type { MoreReducers } from "./replays.js";
import { type MainFindings, runMain } from "./replays.js";
import { gateFindings } from "./review.js";
import { differencesFromBill, withSavingIntervals } from "./savings.js";

function frontierRows(trace: Trace, contenders: Contender[], rivals: Rivals): Row<"frontier">[] {
  const { name, of } = qualityOf(trace);
  const place = (
    kind: Row<"frontier">["kind"],
    policy: string,
    { whole }: Sample<Sums>,
  ): Row<"frontier"> => ({
    kind,
    policy,
    cost_per_1k_sessions: costPer1k(whole),
    metric: name,
    quality: of(whole),
    low: null,
    high: null,
  });
  return [
    ...contenders.map((contender) => {
      const { low, high } = intervalOf(contender, name, of);
      const kind = contender.policy === oracle.name ? "bound" : "policy";
      return { ...place(kind, contender.policy, contender.sample), low, high };
    }),
    ...RIVALS.flatMap((rival) => rivals[rival].map((sample) => place("line", rival, sample))),
  ];
}

async function qualityFindings(
  context: RunContext,
  resample: Resampler,
  contenders: Contender[],
  { runOf }: MainFindings,
): Promise<Partial<Findings>> {
  const { trace } = context;
  if (qualityOf(trace).of(at(contenders, 0).sample.whole) === null) {
    const why = isReviewSample(trace)
      ? "A review labels only sessions that escalated, so it gives the precision of the policy reviewed and nothing of what it misses."
      : "Whether a policy beats chance was not measured. That needs --labels, with both hard and easy sessions.";
    return { notes: { intervals: [why] } };
  }
  const rivals = await rivalsOn(context, resample, [runOf(cheap), runOf(strong)]);
  const bound = contenders.some(({ policy }) => policy === oracle.name)
    ? []
    : [{ policy: oracle.name, yardstick: true, sample: resample(await replayTotals(context, oracle)) }];
  const judged = contenders.filter(({ yardstick }) => !yardstick);
  return combine(againstRivals(trace, judged, rivals), {
    tables: { frontier: frontierRows(trace, [...contenders, ...bound], rivals) },
  });
}

/** Runs `main`, and adds how sure each figure is and whether it beats chance. */
export async function runComparison(
  context: RunContext,
  extra: PolicyDefinition[],
  more?: MoreReducers,
): Promise<MainFindings> {
  const { trace, settings } = context;
  const baseline = baselineOf(settings.baseline, extra);
  const main = await runMain(context, baseline ? [...extra, baseline] : extra, more);
  const resample = resamplerOf(context);
  const contenders = [...main.runs].map(([policy, run]) => ({
    policy: policy.name,
    yardstick: policy.yardstick ?? false,
    sample: resample(run),
  }));
  const bill = resample(main.simulatedBill);
  const tables = {
    intervals: intervalRows(trace, contenders),
    differences: baseline
      ? differenceRows(metricsOf(trace), contenders, at(contenders, [...main.runs.keys()].indexOf(baseline)))
      : differencesFromBill(context, main.simulatedBill, contenders, bill),
  };
  const notes = {
    intervals: [intervalNote(trace)],
    differences: [
      `A difference is the policy's figure minus that of ${baseline?.name ?? settings.baseline}, on the same sessions. Choose another baseline with --baseline.`,
    ],
  };
  const quality = await qualityFindings(context, resample, contenders, main);
  const gate = await gateFindings(context, main, resample);
  const policies = withSavingIntervals(main.tables.policies ?? [], contenders, bill);
  const evidence = context.source === "logs" ? evidenceFindings(settings.cheap, settings.strong) : {};
  // `policies` comes first in the output, and last here to replace the rows without intervals.
  const found = combine({ tables: { policies, ...tables }, notes }, quality, gate, evidence, main, {
    tables: { policies },
  });
  return { ...main, ...combine(found, mainAnswer(context, extra, found.tables)) };
}
