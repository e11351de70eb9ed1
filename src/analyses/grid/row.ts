import type { Sample } from "../../stats/bootstrap.js";
import { type Estimate, estimateRatio } from "../../stats/interval.js";
import { ratio } from "../../support/collections.js";
import { cellsOf } from "../../tables/columns.js";
import type { Row } from "../../tables/findings.js";
import type { MetricName } from "../../tables/shared-columns.js";
import type { Trace } from "../../trace/types.js";
import { type Contender, intervalOf, metricsOf } from "../quality/intervals.js";
import type { Metric } from "../quality/metrics.js";
import type { Sums } from "../quality/sums.js";
import type { Point } from "./axes.js";

/** `strong` is the run of the strong model alone at the same point, with the same draws. */
export function gridRow(
  trace: Trace,
  own: Contender,
  strong: Sample<Sums>,
  point: Point,
  seeds: number,
): Row<"grid"> {
  const metrics = new Map(metricsOf(trace));
  const cells = <Name extends MetricName>(name: Name): ReturnType<typeof cellsOf<Name, Estimate["value"]>> =>
    cellsOf(name, intervalOf(own, name, metrics.get(name) as Metric));
  return {
    policy: own.policy,
    ...point,
    seeds,
    ...cells("cost_per_1k_sessions"),
    ...cellsOf(
      "cost_over_strong",
      estimateRatio((pick) => ratio(pick(own.sample).cost, pick(strong).cost)),
    ),
    ...cells("strong_turn_share"),
    ...cells("hard_turn_coverage"),
    ...cells("catch_rate"),
    ...cells("false_alarm_rate"),
    ...cells("precision"),
    ...cells("separation"),
  };
}
