import { extent } from "d3-array";
import { percent, signed, whole } from "../../dist/support/format.js";

const minus = (text) => text.replace(/^-/, "−");

export const share = (value) => minus(percent(value));
export const roundShare = (value) => `${whole(100 * value)}%`;
export const signedShare = (value) => minus(signed(percent(value)));
export const decimal = (value) => value.toFixed(2);
export const margin = (value, decimals = 2) =>
  minus(signed(Number(value.toFixed(decimals)).toFixed(decimals)));
export const code = (name) => `\`${name}\``;

export const listed = (names) =>
  names.length < 2 ? (names[0] ?? "none") : `${names.slice(0, -1).join(", ")} and ${names.at(-1)}`;
export const tally = (cases, test) => `${whole(cases.filter(test).length)} of ${whole(cases.length)}`;
export const span = (values, format) =>
  extent(values)
    .map((end) => format(end))
    .join(" to ");

/** Reads a column of a table's row together with its interval. */
export const estimateIn = (row, name) => ({
  value: row[name],
  low: row[`${name}_low`],
  high: row[`${name}_high`],
});

export function bracketed({ value, low, high }, format) {
  if (value === null) return "";
  return low === null ? format(value) : `${format(value)} [${format(low)}, ${format(high)}]`;
}

/** Each column is a heading and the function that gives its cell. A heading that starts with `>` is aligned right. */
export function table(rows, columns) {
  const headings = Object.keys(columns);
  return [
    headings.map((heading) => heading.replace(/^>/, "")),
    headings.map((heading) => (heading.startsWith(">") ? "---:" : "---")),
    ...rows.map((row) => Object.values(columns).map((cellOf) => cellOf(row))),
  ]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}
