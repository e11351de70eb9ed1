import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "csv-parse/sync";
import { plural } from "../support/format.js";
import { RUN_FILE } from "./files.js";
import { type Files, ownersIn } from "./out-folder.js";

const CELLS_NAMED = 3;
const KEY_CELLS = 3;
const LONGEST_QUOTE = 80;

const quoted = (text: string | undefined): string => (text ? text.trim().slice(0, LONGEST_QUOTE) : "empty");

/** Names the first few cells that moved, each by its line, the first cells of its row, and its column. */
function movedCells(path: string, stored: string, fresh: string): string[] {
  const [before, after] = [stored, fresh].map((text): string[][] =>
    parse(text, { relax_column_count: true, relax_quotes: true, skip_records_with_error: true }),
  ) as [string[][], string[][]];
  const [columns = [], old = []] = [after[0], before[0]];
  if (columns.join() !== old.join())
    return [`${path} differs: it had the columns ${old.join(", ")}, and now has ${columns.join(", ")}`];
  const moved = after.slice(0, before.length).flatMap((row, line) => {
    const was = before[line] as string[];
    const first = row.findIndex((cell, index) => cell !== was[index]);
    const key = row
      .slice(0, Math.min(KEY_CELLS, first))
      .map((cell, index) => `${columns[index]}=${quoted(cell)}`);
    const place = `${path} differs at line ${line + 1}${key.length > 0 ? ` (${key.join(", ")})` : ""}`;
    return row.flatMap((cell, index) =>
      cell === was[index]
        ? []
        : `${place}: ${columns[index]} was ${quoted(was[index])}, and is now ${quoted(cell)}`,
    );
  });
  return [
    ...(before.length === after.length
      ? []
      : [`${path} differs: it had ${plural(before.length - 1, "row")}, and now has ${after.length - 1}`]),
    ...moved.slice(0, CELLS_NAMED),
    ...(moved.length > CELLS_NAMED
      ? [`${path} differs in ${plural(moved.length - CELLS_NAMED, "more cell")}`]
      : []),
  ];
}

function movedLine(path: string, stored: string, fresh: string): string {
  if (basename(path) !== RUN_FILE) return `${path} differs`;
  const [before, after] = [stored.split("\n"), fresh.split("\n")];
  const line = Math.max(
    0,
    after.findIndex((text, index) => text !== before[index]),
  );
  return `${path} differs at line ${line + 1}: it was ${quoted(before[line])} and is now ${quoted(after[line])}`;
}

/** Git may check a folder out with other line ends, and the version of orca-replay is no result. */
const comparable = (name: string, bytes: string | Buffer): string =>
  bytes
    .toString()
    .replaceAll("\r\n", "\n")
    .replace(name === RUN_FILE ? /"orca_replay": "[^"]*"/ : /^\uFEFF/, "");

/** Lists how the folder differs from these files. The tables come first, since the rest follows from them. */
export function differences(folder: string, command: string, files: Files): string[] {
  const changed = [...files].flatMap(([name, content]) => {
    const path = join(folder, name);
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return `${path} is missing`;
    const [stored, fresh] = [comparable(name, readFileSync(path)), comparable(name, content)];
    if (stored === fresh) return [];
    const cells = name.endsWith(".csv") ? movedCells(path, stored, fresh) : [];
    return cells.length > 0 ? cells : movedLine(path, stored, fresh);
  });
  const stale = [...ownersIn(folder)]
    .filter(([name, owner]) => owner === command && !files.has(name) && existsSync(join(folder, name)))
    .map(([name]) => `${join(folder, name)} is no longer part of the report`);
  return [...changed, ...stale];
}
