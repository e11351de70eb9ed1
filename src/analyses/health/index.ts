import { sum } from "d3-array";
import { Bootstrap, blocksWith, type Sample } from "../../stats/bootstrap.js";
import {
  type Estimate,
  estimateDifference,
  estimateRatio,
  FEWEST_UNITS,
  UNKNOWN,
} from "../../stats/interval.js";
import type { Statistic } from "../../stats/linearised.js";
import { ratio } from "../../support/collections.js";
import { dollars } from "../../support/format.js";
import { cellsOf } from "../../tables/columns.js";
import type { HealthSign } from "../../tables/definitions/health.js";
import type { Findings, Row } from "../../tables/findings.js";
import { HEALTH_SIGNS, type SignCounter, type SignSums } from "./counts.js";

/** Each group lists the indexes of sessions that are not independent, such as a session and its subagents. */
type Groups = readonly number[][];

const NOTE =
  "These are signs, and do not say whether a task was done. A sign that the logs cannot show is unknown, and what follows a session's last call is not counted.";

const measureOf = (sign: HealthSign): Pick<Row<"health">, "sign" | "unit"> => ({
  sign,
  unit: sign === "cost_per_commit" ? "US dollars" : "per 100 turns",
});

const valueIn = (sign: HealthSign, { count, turns, cost }: SignSums): number | null =>
  sign === "cost_per_commit" ? ratio(cost, count) : ratio(100 * count, turns);

/** A sign that few units show has no interval, since the draws say nothing of how often it comes. */
const isCommon = (...samples: Sample<SignSums>[]): boolean =>
  sum(samples, (sample) => blocksWith(sample, ({ count }) => count)) >= FEWEST_UNITS;

const estimateOf = (sign: HealthSign, sample: Sample<SignSums>): Estimate =>
  isCommon(sample)
    ? estimateRatio((pick) => valueIn(sign, pick(sample)))
    : { ...UNKNOWN, value: valueIn(sign, sample.whole) };

export function healthRows(counter: SignCounter, groups: Groups, seed: number): Row<"health">[] {
  const bootstrap = new Bootstrap(groups, seed, "heavy");
  return HEALTH_SIGNS.map((sign) => {
    const sample = bootstrap.sample((sessions) => counter(sign, sessions));
    const { count, turns } = sample.whole;
    return {
      ...measureOf(sign),
      ...cellsOf("value", estimateOf(sign, sample)),
      count: turns === 0 ? null : count,
      turns,
    };
  });
}

export const healthFindings = (counter: SignCounter, groups: Groups, seed: number): Partial<Findings> => ({
  tables: { health: healthRows(counter, groups, seed) },
  notes: { health: [NOTE] },
});

/** Sets each sign in one set of sessions against another. `changed` allows for the number of signs. */
export function healthDifferences(
  counter: SignCounter,
  sides: [before: Groups, after: Groups],
  seed: number,
): Row<"split_health">[] {
  const [earlier, later] = [new Bootstrap(sides[0], seed), new Bootstrap(sides[1], seed + 1)];
  return HEALTH_SIGNS.map((sign) => {
    const sumsOf = (sessions: number[]): SignSums => counter(sign, sessions);
    const [before, after] = [earlier.sample(sumsOf), later.sample(sumsOf)];
    const difference: Statistic = (pick) => {
      const [from, to] = [valueIn(sign, pick(before)), valueIn(sign, pick(after))];
      return from === null || to === null ? null : to - from;
    };
    const isEnough =
      isCommon(before, after) &&
      [before, after].every((side) => blocksWith(side, ({ turns }) => turns) >= FEWEST_UNITS);
    const within = (alpha: number): Estimate =>
      isEnough
        ? estimateDifference(difference, alpha)
        : { ...UNKNOWN, value: difference(({ whole }) => whole) };
    const { low, high } = within(0.05 / HEALTH_SIGNS.length);
    return {
      ...measureOf(sign),
      ...cellsOf("before", estimateOf(sign, before)),
      ...cellsOf("after", estimateOf(sign, after)),
      ...cellsOf("difference", within(0.05)),
      changed: low === null || high === null ? null : low > 0 || high < 0,
    };
  });
}

/** Says which signs surely moved. It says nothing if none could be judged. */
export function healthSentences(rows: Row<"split_health">[]): string[] {
  if (rows.every(({ changed }) => changed === null)) return [];
  const moves = rows
    .filter(({ changed }) => changed)
    .map(({ sign, before, after }) =>
      sign === "cost_per_commit"
        ? `a commit's cost went from ${dollars(before ?? 0)} to ${dollars(after ?? 0)}`
        : `${sign.replaceAll("_", " ")} went from ${before?.toFixed(2)} to ${after?.toFixed(2)} in 100 turns`,
    );
  return [
    moves.length === 0
      ? "No sign of trouble, such as failed test runs, clearly changed. That does not prove that the work is as good."
      : `Among the signs of how the work went, ${moves.join(", and ")}.`,
  ];
}
