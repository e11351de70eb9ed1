import { extent } from "d3-array";
import type { TopLevelSpec } from "vega-lite";
import { type Row, TABLES } from "../../tables/findings.js";
import { type AnyRow, settingsIn } from "../../tables/table.js";
import type { Figure } from "./figure.js";
import { FRAME, HEIGHT, INK, series, WIDTH } from "./style.js";

// The palette has five colours.
const MOST_POLICIES = 5;
const MOST_LABELLED_CELLS = 12;
const CELL = { width: 42, height: 22 };

interface Metric {
  column: string;
  title: string;
  format: string;
}

function metricsOf(rows: Row<"grid">[]): Metric[] {
  const [least = 0] = extent(rows, (row) => row.cost_per_1k_sessions);
  const quality = [
    { column: "hard_turn_coverage", title: "Hard turns served strong", format: ".0%" },
    { column: "separation", title: "Separation", format: ".2f" },
    { column: "strong_turn_share", title: "Turns served strong", format: ".0%" },
  ].find(({ column }) => rows.some((row: AnyRow) => row[column] !== null));
  const cost = {
    column: "cost_per_1k_sessions",
    title: "US dollars per 1,000 sessions",
    format: least < 10 ? ",.2~f" : ",.0f",
  };
  return quality ? [cost, quality] : [cost];
}

/** One hue runs from light to dark, so the order of the shades is the same in grey. */
function heatMap(
  rows: AnyRow[],
  all: AnyRow[],
  [across, up]: [string, string],
  metric: Metric,
  subtitle: string,
) {
  const values = rows.map((row) => ({ across: row[across], up: row[up], value: row[metric.column] }));
  const [columns = 1, lines = 1] = (["across", "up"] as const).map(
    (side) => new Set(values.map((cell) => cell[side])).size,
  );
  const [low = 0, high = 0] = extent(all, (row) => row[metric.column] as number | null);
  const axis = { labelAngle: 0, labelOverlap: true, ticks: false, domain: false };
  const value = { field: "value", type: "quantitative" } as const;
  const labels = {
    mark: { type: "text", fontSize: 10 },
    encoding: {
      text: { ...value, format: metric.format },
      color: {
        condition: { test: `datum.value > ${low + 0.55 * (high - low)}`, value: "white" },
        value: INK,
      },
    },
  } as const;
  const legend = {
    orient: "right",
    format: metric.format,
    gradientLength: 100,
    gradientThickness: 10,
  } as const;
  return {
    title: { text: metric.title, subtitle, anchor: "start", fontSize: 12, frame: "group" },
    width: Math.max(WIDTH - 60, Math.min(columns, MOST_LABELLED_CELLS) * CELL.width),
    height: Math.max(110, Math.min(lines, MOST_LABELLED_CELLS) * CELL.height),
    data: { values },
    encoding: {
      x: { field: "across", type: "ordinal", title: across, axis },
      y: { field: "up", type: "ordinal", title: up, sort: "descending", axis },
    },
    layer: [
      {
        mark: "rect",
        encoding: {
          color: {
            ...value,
            title: null,
            legend,
            scale: { scheme: "blues", domain: [low, high > low ? high : low + 1] },
          },
        },
      },
      ...(Math.max(columns, lines) <= MOST_LABELLED_CELLS ? [labels] : []),
    ],
    resolve: { scale: { color: "independent" } },
  };
}

function lineChart(rows: AnyRow[], setting: string, { column, title, format }: Metric, policies: string[]) {
  const values = rows.map((row) => ({
    policy: row.policy,
    at: row[setting],
    value: row[column],
    low: row[`${column}_low`],
    high: row[`${column}_high`],
  }));
  const { color, shape } = series("policy", policies);
  const y = { type: "quantitative", title: [title, "(simulated; 95% intervals)"], axis: { format } } as const;
  return {
    width: WIDTH,
    height: HEIGHT + 40,
    data: { values },
    encoding: { x: { field: "at", type: "quantitative", title: setting, scale: { zero: false } }, color },
    layer: [
      { mark: "rule", encoding: { y: { ...y, field: "low" }, y2: { field: "high" } } },
      { mark: { type: "line", point: { size: 35 } }, encoding: { y: { ...y, field: "value" }, shape } },
    ],
  };
}

export const grid: Figure = {
  name: "grid",
  title: "Cost and quality at each point of the grid",
  forPrint: true,
  spec({ grid: all = [], sweep }) {
    const [first, second, third] = settingsIn(TABLES.grid, all);
    // A plain sweep has figures of its own.
    if (first === undefined || third !== undefined || sweep !== undefined) return null;
    const policies = [...new Set(all.map(({ policy }) => policy))];
    if (second === undefined && policies.length > MOST_POLICIES) return null;
    const panels = metricsOf(all).flatMap((metric): object[] =>
      second === undefined
        ? [lineChart(all, first, metric, policies)]
        : policies.map((name) =>
            heatMap(
              all.filter(({ policy }) => policy === name),
              all,
              [first, second],
              metric,
              `simulated, under ${name}`,
            ),
          ),
    );
    const resolve = second === undefined ? {} : { scale: { color: "independent" } };
    return { ...FRAME, vconcat: panels, resolve } as TopLevelSpec;
  },
};
