import * as definitions from "./all.js";
import { type AnyRow, type RowOf, type Table, withSettingColumns } from "./table.js";

type Definition = (typeof definitions)[keyof typeof definitions];

export type Tables = { [Defined in Definition as Defined["name"]]?: RowOf<Defined>[] };
export type TableName = keyof Tables;
export type Row<Name extends TableName> = NonNullable<Tables[Name]>[number];

export const TABLES = Object.fromEntries(
  Object.values(definitions).map((table) => [table.name, table]),
) as unknown as Record<TableName, Table>;

/** What a command found. */
export interface Findings {
  /** A few plain sentences: the figure that matters, how sure it is, and what to do next. */
  answer: string[];
  /** The one or two tables that back the answer. */
  backing: TableName[];
  /** The settings in force, in words. */
  assumptions: string[];
  tables: Tables;
  /** Sentences that belong under a table. */
  notes: Partial<Record<TableName, string[]>>;
  warnings: string[];
  /** The warnings that the answer already gives. Scripts still get them, but people are not told twice. */
  answered: string[];
  /** The paths that the warnings may name. They are shown in the terminal, and never written to a file. */
  files: string[];
}

const SNIPPET_LINE = "\n    ";

/** Adds lines to paste under a sentence of an answer. The first line is a comment, and no line is ever wrapped. */
export const withSnippet = (sentence: string, lines: string[]): string =>
  [sentence, ...lines].join(SNIPPET_LINE);

export function splitSnippet(entry: string): [sentence: string, lines: string[]] {
  const start = entry.indexOf(`${SNIPPET_LINE}# `);
  return start < 0 ? [entry, []] : [entry.slice(0, start), entry.slice(start).split(SNIPPET_LINE).slice(1)];
}

export function combine(...parts: Partial<Findings>[]): Findings {
  const notes: Record<string, string[]> = {};
  for (const [table, lines] of parts.flatMap((part) => Object.entries(part.notes ?? {}))) {
    notes[table] = [...new Set([...(notes[table] ?? []), ...lines])];
  }
  const all = <Item>(listOf: (part: Partial<Findings>) => Item[] | undefined): Item[] => [
    ...new Set(parts.flatMap((part) => listOf(part) ?? [])),
  ];
  return {
    answer: all((part) => part.answer),
    backing: all((part) => part.backing),
    assumptions: all((part) => part.assumptions),
    tables: Object.assign({}, ...parts.map((part) => part.tables)),
    notes,
    warnings: all((part) => part.warnings),
    files: all((part) => part.files),
    answered: all((part) => part.answered),
  };
}

/** Gives a table's definition and its rows. */
export function filledTable(tables: Tables, name: TableName): [Table, AnyRow[]] {
  const rows = tables[name] ?? [];
  return [withSettingColumns(TABLES[name], rows), rows];
}

/** Pairs each table's rows with its definition, for code that treats all tables alike. */
export function filledTables(tables: Tables): [Table, AnyRow[]][] {
  return Object.keys(tables).map((name) => filledTable(tables, name as TableName));
}
