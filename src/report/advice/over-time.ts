import { max, nice, range, rollup, sum } from "d3-array";
import { at } from "../../support/collections.js";
import { DAY_MS } from "../../support/durations.js";
import { isoDay } from "../../support/format.js";
import type { Row } from "../../tables/findings.js";
import { html } from "../page/escape.js";
import { COLOURS, colourOf } from "./style.js";
import { money, tickMoney } from "./words.js";

const MOST_BARS = 70;
const FEWEST_SLOTS = 7;
const PERIODS: [days: number, name: string][] = [
  [1, "day"],
  [7, "week"],
  [28, "four weeks"],
];

/** Stacked bars. `series` names the values that have a colour, and the rest share the last. */
export function overTime(rows: Row<"spend_by_day">[], series: Map<string, string>): string {
  if (new Set(rows.map(({ day }) => day)).size < 2) return "";
  const first = Date.parse(at(rows, 0).day);
  const days = (Date.parse(at(rows, rows.length - 1).day) - first) / DAY_MS + 1;
  const longest = Math.ceil(days / MOST_BARS);
  const [length, period] = PERIODS.find(([length]) => length >= longest) ?? [longest, `${longest} days`];
  const [values, names] = [[...series.keys()], [...series.values(), "Others"]];
  const costs = rollup(
    rows,
    (own) => sum(own, (row) => row.cost_usd),
    ({ day }) => Math.floor((Date.parse(day) - first) / DAY_MS / length),
    ({ value }) => (series.has(value) ? values.indexOf(value) : values.length),
  );
  const highest = max(costs.values(), (parts) => sum(parts.values())) ?? 0;
  if (highest === 0) return "";
  const [, top] = nice(0, highest, 4);
  const count = Math.ceil(days / length);
  const slot = 100 / Math.max(count, FEWEST_SLOTS);
  const startOf = (bar: number): string => isoDay(first + bar * length * DAY_MS);
  const bars = [...costs].flatMap(([bar, parts]) => {
    let y = 100;
    return range(names.length).flatMap((index) => {
      const cost = parts.get(index);
      if (!cost) return [];
      const height = (100 * cost) / top;
      y -= height;
      const x = (100 * (bar + 0.5)) / count - slot * 0.4;
      const title = `${startOf(bar)}, ${at(names, index)}: ${money(cost)} of ${money(sum(parts.values()))}`;
      return `<rect class="${colourOf(index < values.length ? index : COLOURS)}" x="${x.toFixed(2)}%" y="${y.toFixed(2)}%" width="${(slot * 0.8).toFixed(2)}%" height="${height.toFixed(2)}%"><title>${html(title)}</title></rect>`;
    });
  });
  const label = `Cost each ${period}, from ${startOf(0)}, at most ${money(highest)}`;
  return `<figure><figcaption>Cost each ${period}</figcaption><div class="chart">
<div class="y"><span>${tickMoney(top)}</span><span>${tickMoney(top / 2)}</span><span>$0</span></div>
<svg class="plot tall stacked" role="img" aria-label="${label}">${bars.join("")}</svg>
<div class="x"><span>${startOf(0)}</span><span>${startOf(count - 1)}</span></div></div></figure>`;
}
