import { groupsOf } from "../../labels/groups.js";
import { type Estimate, estimate, FEWEST_GROUPS, type Sample } from "../../stats/bootstrap.js";
import { atLeastWilson } from "../../stats/shares.js";
import { count } from "../../support/collections.js";
import { plural } from "../../support/format.js";
import type { Row } from "../../tables/findings.js";
import type { MetricName } from "../../tables/shared-columns.js";
import type { Trace } from "../../trace/types.js";
import { costPer1k, type Metric, qualityMetrics, SESSIONS_BEHIND, strongShare } from "./metrics.js";
import type { Sums } from "./sums.js";

export interface Contender {
  policy: string;
  yardstick: boolean;
  sample: Sample<Sums>;
}

export type Metrics = [MetricName, Metric][];

export function metricsOf(trace: Trace): Metrics {
  return [
    ["cost_usd", (sums) => (sums.cost / sums.sessions) * trace.sessions.length],
    ["cost_per_1k_sessions", costPer1k],
    ["strong_turn_share", strongShare],
    ...(Object.entries(qualityMetrics(trace)) as Metrics),
  ];
}

/** Five right out of five resamples to 100% every time, so a share of sessions is never surer than Wilson says. */
export function intervalOf({ sample, yardstick }: Contender, name: MetricName, metric: Metric): Estimate {
  const { value, low, high } = estimate(sample, (pick) => metric(pick(sample)));
  const behind = SESSIONS_BEHIND[name];
  if (value === null || behind === undefined || yardstick) return { value, low, high };
  // If every session has one outcome, the correlation within groups cannot be estimated, so each group counts once.
  const uniform = value === 0 || value === 1;
  const trials = uniform ? count(sample.blocks, (block) => behind(block) > 0) : behind(sample.whole);
  const [least, most] = uniform && sample.draws.length > 0 ? [value, value] : [0, 1];
  return atLeastWilson({ value, low: low ?? least, high: high ?? most }, trials);
}

export function intervalRows(trace: Trace, contenders: Contender[]): Row<"intervals">[] {
  const metrics = metricsOf(trace);
  return contenders.flatMap((contender) =>
    metrics.flatMap(([metric, of]) => {
      const { value, low, high } = intervalOf(contender, metric, of);
      return value === null ? [] : { policy: contender.policy, metric, value, low, high };
    }),
  );
}

export function differenceRows(
  metrics: Metrics,
  contenders: Contender[],
  baseline: Contender,
): Row<"differences">[] {
  return contenders
    .filter((contender) => contender !== baseline)
    .flatMap(({ policy, sample }) =>
      metrics.flatMap(([metric, of]) => {
        const { value, low, high } = estimate(sample, (pick) => {
          const [own, other] = [of(pick(sample)), of(pick(baseline.sample))];
          return own === null || other === null ? null : own - other;
        });
        return value === null
          ? []
          : { policy, baseline: baseline.policy, metric, difference: value, low, high };
      }),
    );
}

export function intervalNote(trace: Trace): string {
  const groups = groupsOf(trace).length;
  const unit = groups < trace.sessions.length ? "group" : "session";
  if (groups === 1) return `One ${unit} gives no interval.`;
  const few = groups < FEWEST_GROUPS ? ` With fewer than ${FEWEST_GROUPS} they are far too narrow.` : "";
  return `95% intervals, from a seeded bootstrap over ${plural(groups, unit)}.${few}`;
}
