import { type Cell, type Column, nullable } from "./columns.js";

type Columns = Record<string, Column>;

type RowFor<Of extends Columns> = { [Name in keyof Of]: Exclude<Of[Name]["value"], undefined> };

/** A column as people see it. A null cell is unknown, and a column of them is not shown. */
export interface ShownColumn {
  heading: string;
  numeric: boolean;
  cells: (string | null)[];
}

/** A table, or a part of a wide one, for the terminal and the pages. */
export interface TableView<Row> {
  title: string;
  /** By default every column is shown. */
  columns?: readonly (keyof Row & string)[];
  keeps?(row: Row): boolean;
  /** This replaces `columns` in a view that has another shape than its table. */
  layout?(rows: Row[]): ShownColumn[];
}

export interface Table<Name extends string = string, Of extends Columns = Columns> {
  name: Name;
  description: string;
  /** The columns are in the order of the CSV file. */
  columns: Of;
  /** The rows also have a number for each swept setting. Those columns follow the first. */
  hasSettingColumns?: boolean;
  /** The list is empty for a table that is only the data of a figure. */
  views: TableView<RowFor<Of>>[];
  /** A shorter view that backs an answer, where the full views would say too much. */
  brief?: TableView<RowFor<Of>>;
}

export type RowOf<Defined extends { columns: Columns }> = RowFor<Defined["columns"]>;

export type AnyRow = Record<string, Cell>;

export const defineTable = <const Name extends string, Of extends Columns>(
  table: Table<Name, Of>,
): Table<Name, Of> => table;

/** Returns a row in which every cell is null. */
export function blankRow<Of extends Columns>({ columns }: { columns: Of }): Record<keyof Of, null> {
  return Object.fromEntries(Object.keys(columns).map((name) => [name, null])) as Record<keyof Of, null>;
}

/** Lists the swept settings that some of the rows have. */
export const settingsIn = ({ columns }: { columns: Columns }, rows: readonly object[]): string[] =>
  [...new Set(rows.flatMap(Object.keys))].filter((name) => !Object.hasOwn(columns, name));

/** Gives a table as these rows fill it, with their settings among its columns and in its views. */
export function withSettingColumns(table: Table, rows: AnyRow[]): Table {
  if (!table.hasSettingColumns) return table;
  const settings = settingsIn(table, rows);
  const columns = Object.entries(table.columns);
  const added = settings.map(
    (name) => [name, nullable<number>({ unit: "number", heading: name, format: String })] as const,
  );
  const widened = (view: TableView<AnyRow>): TableView<AnyRow> => ({
    ...view,
    columns: view.columns?.toSpliced(1, 0, ...settings),
  });
  return {
    ...table,
    columns: Object.fromEntries(columns.toSpliced(1, 0, ...(added as typeof columns))),
    views: table.views.map(widened),
    brief: table.brief && widened(table.brief),
  };
}
