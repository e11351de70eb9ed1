import stringWidth from "fast-string-width";
import { wrapAnsi } from "fast-wrap-ansi";
import { at } from "../support/collections.js";
import { printable } from "../support/printable.js";
import type { TextTable } from "../tables/display.js";
import { gridsOf } from "../tables/display.js";
import type { Findings, TableName } from "../tables/findings.js";
import { filledTable, splitSnippet, withSnippet } from "../tables/findings.js";

const PROSE_WIDTH = 110;
const COMMENT_INDENT = "    # ".length;

/** Formats an entry of an answer. Its sentence and comments are wrapped, and its lines to paste are not. */
export function paragraph(entry: string, width = PROSE_WIDTH): string {
  const [sentence, lines] = splitSnippet(entry);
  const wrapped = (line: string): string[] =>
    line.startsWith("# ")
      ? wrapAnsi(line.slice(2), width - COMMENT_INDENT)
          .split("\n")
          .map((part) => `# ${part}`)
      : [line];
  return withSnippet(wrapAnsi(printable(sentence), width), lines.map(printable).flatMap(wrapped));
}

/** Headings wrap to the width of their cells, which keeps a wide table on one screen. */
function renderTable({ title, headings, numeric, rows }: TextTable): string {
  const body = rows.map((row) => row.map(printable));
  const widths = headings.map((heading, column) => {
    const texts = [...heading.split(" "), ...body.map((row) => at(row, column))];
    return texts.reduce((widest, text) => Math.max(widest, stringWidth(text)), 0);
  });
  const stacked = headings.map((heading, column) => wrapAnsi(heading, at(widths, column)).split("\n"));
  const height = Math.max(...stacked.map((lines) => lines.length));
  const head = Array.from({ length: height }, (_, i) =>
    stacked.map((lines) => lines[i - height + lines.length] ?? ""),
  );
  const line = (cells: string[]): string =>
    cells
      .map((cell, column) => {
        const padding = " ".repeat(at(widths, column) - stringWidth(cell));
        return numeric[column] ? padding + cell : cell + padding;
      })
      .join("  ")
      .trimEnd();
  return [title, ...[...head, widths.map((width) => "-".repeat(width)), ...body].map(line)].join("\n");
}

const prose = (sentences: string[]): string => sentences.map((entry) => paragraph(entry)).join("\n");

const page = (blocks: string[]): string => `${blocks.filter((block) => block !== "").join("\n\n")}\n`;

/** The answer, and the tables that back it. */
export function renderAnswer({ answer, backing, tables, assumptions }: Findings): string {
  const grids = backing.flatMap((name) => {
    const [table, rows] = filledTable(tables, name);
    return gridsOf(table, rows, table.brief && [table.brief]);
  });
  const more = assumptions.length > 0 ? "Add --details for the settings in force and every table." : "";
  return page([prose(answer), ...grids.map(renderTable), more]);
}

export function renderDetails({ answer, assumptions, tables, notes }: Findings): string {
  const names = [...new Set([...Object.keys(tables), ...Object.keys(notes)])] as TableName[];
  const blocks = names.flatMap((name) => [
    ...gridsOf(...filledTable(tables, name)).map(renderTable),
    prose(notes[name] ?? []),
  ]);
  return page([prose(answer), prose(assumptions), ...blocks]);
}
