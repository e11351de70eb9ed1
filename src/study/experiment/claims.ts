import { greatest, max, mean, min } from "d3-array";
import { z } from "zod";
import { count, ratio } from "../../support/collections.js";
import { type Row, TABLES, type TableName, type Tables } from "../../tables/findings.js";
import type { AnyRow } from "../../tables/table.js";

const ROUNDING = 1e-9;

/** Picks the rows that have these cells. */
const where = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));

export const claimSchema = z
  .strictObject({
    claim: z.string().min(1),
    table: z.string(),
    column: z.string(),
    where: where.default({}),
    over: where.optional(),
    saving_against: where.optional(),
    at_least: z.number().optional(),
    at_most: z.number().optional(),
    published: z.number().optional(),
    /** A `fixed` figure is set in the recipe, and the text was shaped toward a `calibrated` one. */
    origin: z.enum(["fixed", "calibrated", "outcome"]).default("outcome"),
  })
  .superRefine((claim, context) => {
    const refuse = (key: string, message: string): void =>
      context.addIssue({ code: "custom", path: [key], message, input: undefined });
    if (!Object.hasOwn(TABLES, claim.table)) return refuse("table", `no table is named "${claim.table}"`);
    const { columns, hasSettingColumns } = TABLES[claim.table as TableName];
    const numeric = Object.keys(columns).filter(
      (name) => !["text", "flag"].includes(columns[name]?.unit ?? ""),
    );
    if (!numeric.includes(claim.column)) refuse("column", `expected one of ${numeric.join(", ")}`);
    for (const key of hasSettingColumns ? [] : (["where", "over", "saving_against"] as const)) {
      const unknown = Object.keys(claim[key] ?? {}).find((name) => !Object.hasOwn(columns, name));
      if (unknown !== undefined) refuse(key, `the table ${claim.table} has no column "${unknown}"`);
    }
    if ((claim.at_least ?? -Infinity) > (claim.at_most ?? Infinity))
      refuse("at_least", "it is above at_most");
    if (claim.over && claim.saving_against) refuse("over", "give over or saving_against, not both");
    if ((claim.at_least ?? claim.at_most ?? claim.published) === undefined)
      refuse("claim", "a claim needs at_least or at_most");
  });

export type Claim = z.output<typeof claimSchema>;

const hasBand = ({ at_least, at_most }: Claim): boolean => (at_least ?? at_most) !== undefined;

/** How far a figure is outside the claim's band. It is negative inside. */
const excessOf = ({ at_least = -Infinity, at_most = Infinity }: Claim, value: number): number =>
  Math.max(at_least - value, value - at_most);

const holds = (claim: Claim, value: number | null): boolean =>
  value !== null && excessOf(claim, value) <= ROUNDING;

const matching = (rows: AnyRow[], cells: AnyRow): AnyRow[] =>
  rows.filter((row) => Object.entries(cells).every(([name, cell]) => row[name] === cell));

/**
 * A claim is about every row that it picks, so its figure is that of the worst row or, with no band, the largest. It is
 * null if no row is picked, or if any has no figure.
 */
export function figureOf(claim: Claim, tables: Tables): number | null {
  const rows: AnyRow[] = tables[claim.table as TableName] ?? [];
  const rival = claim.over ?? claim.saving_against;
  const cellOf = (row: AnyRow | undefined): number | null => (row?.[claim.column] ?? null) as number | null;
  const others = matching(rows, { ...claim.where, ...rival });
  const figures = matching(rows, claim.where).map((row, index) => {
    const own = cellOf(row);
    if (rival === undefined || own === null) return own;
    // Several rows are paired in order, as two policies are at each point of a grid.
    const other = cellOf(others[others.length === 1 ? 0 : index]);
    return other === null ? null : ratio(claim.over ? own : other - own, other);
  });
  if (figures.includes(null)) return null;
  return greatest(figures as number[], (value) => (hasBand(claim) ? excessOf(claim, value) : value)) ?? null;
}

/** Judges a claim by its figure on the first seed, and gives its spread over all. */
export function claimRow(claim: Claim, figures: (number | null)[]): Row<"claims"> {
  const [value = null] = figures;
  const known = figures.filter((figure) => figure !== null);
  return {
    claim: claim.claim,
    holds: hasBand(claim) ? holds(claim, value) : null,
    value,
    at_least: claim.at_least ?? null,
    at_most: claim.at_most ?? null,
    published: claim.published ?? null,
    seeds: figures.length,
    seeds_holding: hasBand(claim) ? count(figures, (figure) => holds(claim, figure)) : null,
    seeds_mean: mean(known) ?? null,
    seeds_min: min(known) ?? null,
    seeds_max: max(known) ?? null,
  };
}
