import { InputError } from "../../support/errors.js";
import { type CellReader, forEachRow } from "../csv.js";
import { verdictIn } from "../verdicts.js";
import { type Outcomes, type RunOutcome, wasStopped } from "./types.js";

// The cost is read from the first of these columns that a file has.
const COST_COLUMNS = ["cost", "cost_usd", "cost_(usd)", "cost_($)", "total_cost_usd", "total_cost"];
const UNKNOWN = /^(?:|-|\?|#?n\/?a|nan|null|none|unknown)$/i;

export function passedIn(text: string, column = "passed"): boolean | null {
  if (UNKNOWN.test(text)) return null;
  const passed = verdictIn(text);
  if (passed !== null) return passed;
  throw new InputError(`${column} is "${text}"; write true or false, or leave it empty if it is unknown`);
}

/** Rewrites a number with a decimal point and no thousands separator. */
function plainNumber(text: string, delimiter: string): string {
  if (/^[1-9]\d{0,2}(?:,\d{3})+\.\d+$/.test(text)) return text.replaceAll(",", "");
  if (/^[1-9]\d{0,2}(?:[.\s]\d{3})+,\d+$/.test(text)) return text.replace(/[.\s]/g, "").replace(",", ".");
  // 1,234 could have a thousands separator, so its comma is read as a decimal one only in a file delimited by
  // semicolons.
  return delimiter !== ";" && /^[1-9]\d{0,2},\d{3}$/.test(text) ? text : text.replace(",", ".");
}

function costIn(text: string, delimiter: string): number | null {
  if (UNKNOWN.test(text)) return null;
  const amount = plainNumber(text.replace(/^(?:US\$|\$|USD)|(?:\$|USD)$/i, "").trim(), delimiter);
  if (/^(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i.test(amount) && Number.isFinite(Number(amount)))
    return Number(amount);
  throw new InputError(`cost is "${text}"; write US dollars, 0 or more, as in 1234.56, or leave it empty`);
}

function callsIn(text: string): number | null {
  if (UNKNOWN.test(text)) return null;
  if (/^\d{1,15}(?:[.,]0{1,2})?$/.test(text)) return Number.parseInt(text, 10);
  throw new InputError(`calls is "${text}"; write a whole number, as in 1234, or leave it empty`);
}

function filled(cell: CellReader, column: string): string {
  if (cell(column) === "") throw new InputError(`the ${column} is empty`);
  return cell(column);
}

export function readOutcomesCsv(path: string): Outcomes {
  const rows: RunOutcome[] = [];
  const warnings = forEachRow(
    path,
    ["task", "model", "passed"],
    (cell, { delimiter, overflows, columns }) => {
      // An unquoted 0,12 would otherwise be read as a cost of 0.
      if (overflows)
        throw new InputError(`more cells than the header has; quote a cell that holds "${delimiter}"`);
      rows.push({
        task: filled(cell, "task"),
        model: filled(cell, "model"),
        arm: cell("arm") || undefined,
        passed: passedIn(cell("passed")),
        stopped: wasStopped(cell("status")) || undefined,
        cost: costIn(cell(COST_COLUMNS.find((name) => columns.includes(name)) ?? "cost"), delimiter),
        calls: callsIn(cell("calls")),
        trial: cell("trial") || null,
        group: cell("group") || null,
        session: cell("session") || null,
      });
    },
  );
  if (rows.length === 0) throw new InputError(`${path}: there are no rows under the header`);
  return { rows, logs: [], warnings };
}
