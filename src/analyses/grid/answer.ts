import { greatest, groups, least } from "d3-array";
import type { RunContext } from "../../run/context.js";
import { dollars, percent, plural, withRange } from "../../support/format.js";
import type { Row } from "../../tables/findings.js";
import { METRIC_COLUMNS } from "../../tables/shared-columns.js";
import { qualityOf } from "../quality/metrics.js";
import { type Axes, describePoint, type Point } from "./axes.js";

type GridRow = Row<"grid">;

const QUALITY_WORDS = {
  hard_turn_coverage: "The share of hard turns served strong",
  separation: "Separation",
};

export function gridAnswer(
  { trace, source }: RunContext,
  axes: Axes,
  rows: GridRow[],
  seeds: number,
): string[] {
  const settings = Object.keys(axes);
  const pointIn = (row: GridRow, among = settings): Point =>
    Object.fromEntries(among.map((setting) => [setting, (row as unknown as Point)[setting] as number]));
  const policies = [...new Set(rows.map(({ policy }) => policy))];
  const where = (row: GridRow): string =>
    `${policies.length > 1 ? `under ${row.policy} ` : ""}at ${describePoint(pointIn(row))}`;
  const span = (
    column: "cost_per_1k_sessions" | keyof typeof QUALITY_WORDS,
    format: (value: number) => string,
  ): string | null => {
    const known = rows.filter((row) => row[column] !== null);
    const [low, high] = [least(known, (row) => row[column]), greatest(known, (row) => row[column])];
    const end = (row: GridRow): string =>
      `${withRange(format, row[column] ?? 0, row[`${column}_low`], row[`${column}_high`])} ${where(row)}`;
    if (low === undefined || high === undefined) return null;
    return low[column] === high[column]
      ? `is ${format(low[column] ?? 0)} at every point`
      : `runs from ${end(low)} to ${end(high)}`;
  };
  const { name } = qualityOf(trace);
  const quality = span(name, name === "separation" ? METRIC_COLUMNS.separation.format : percent);
  const outcomeOf = (row: GridRow): string =>
    `${row.cost_per_1k_sessions} ${row.strong_turn_share} ${row[name]}`;
  const idle = settings.filter((setting) => {
    const others = settings.filter((other) => other !== setting);
    const lines = groups(rows, (row) => row.policy + describePoint(pointIn(row, others)));
    return lines.every(([, line]) => line.length > 1 && new Set(line.map(outcomeOf)).size === 1);
  });
  return [
    `The simulated cost of 1,000 sessions${policies.length === 1 ? ` under ${policies[0]}` : ""} ${span("cost_per_1k_sessions", dollars)}.`,
    quality === null
      ? "What each point would miss was not measured: that needs labels, for sessions of both kinds."
      : `${QUALITY_WORDS[name]} ${quality}.`,
    ...idle.map((setting) => `No value of ${setting} changes anything here.`),
    `Each point is ${plural(seeds, "seed")} of ${source === "corpus" ? "the synthetic corpus" : "your logs"}. The highest and lowest of many points are partly luck.`,
  ];
}
