import { entryOf } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import type { Label } from "../trace/label.js";
import type { Session } from "../trace/types.js";
import { type CellReader, forEachRow } from "./csv.js";
import { canonicalId } from "./ids.js";
import { yesOrNo } from "./kinds.js";

// `--review` writes these columns for the person who fills the file in.
const REVIEW_COLUMNS = ["turn", "turns", "log_file"];

const loosely = (id: string): string => id.toLowerCase().replace(/\s+/g, "");

function turnIn(cell: CellReader, column: string): number | undefined {
  const text = cell(column);
  if (/^(?:0*[1-9]\d*(?:[.,]0{1,2})?)?$/.test(text)) return Number.parseInt(text, 10) || undefined;
  throw new InputError(`${column} is "${text}"; write a turn number, from 1, or leave it empty`);
}

function labelOf(cell: CellReader): Label {
  const verdict = cell("needs_strong");
  const needsStrong = yesOrNo(verdict);
  if (needsStrong === null) throw new InputError(`needs_strong is "${verdict}"; write true or false`);
  const [fromTurn, toTurn] = [turnIn(cell, "from_turn"), turnIn(cell, "to_turn")];
  if (toTurn !== undefined && toTurn < (fromTurn ?? Infinity))
    throw new InputError(`to_turn is ${toTurn}; it needs a from_turn that is no later`);
  return {
    needsStrong,
    fromTurn: fromTurn ?? null,
    toTurn,
    group: canonicalId(cell("group")) || null,
    archetype: canonicalId(cell("archetype")) || null,
    reviewedTurn: (cell("reason") !== "" && Number.parseInt(cell("turn"), 10)) || null,
  };
}

/** A row whose `needs_strong` is empty has not been reviewed yet, and labels nothing. */
export function readLabels(path: string, warnings: string[] = []): Map<string, Label> {
  const labels = new Map<string, Label>();
  // Most sessions have one of a few labels, and share its object.
  const distinct = new Map<string, Label>();
  const readRow = (cell: CellReader): void => {
    if (cell("needs_strong") === "") return;
    const session = canonicalId(cell("session"));
    if (session === "") throw new InputError("the session is empty");
    const read = labelOf(cell);
    const label = entryOf(distinct, JSON.stringify(read), () => read);
    if ((labels.get(session) ?? label) !== label) {
      throw new InputError(`"${session}" is labelled differently on an earlier line`);
    }
    labels.set(session, label);
  };
  warnings.push(...forEachRow(path, ["session", "needs_strong"], readRow, REVIEW_COLUMNS));
  if (labels.size === 0) throw new InputError(`${path}: no row has needs_strong filled in`);
  return labels;
}

/** Labels the sessions in place, and returns the warnings. */
export function applyLabels(sessions: Session[], labels: Map<string, Label>, path: string): string[] {
  const unmatched = new Set(labels.keys());
  for (const session of sessions) {
    const id = canonicalId(session.id);
    const label = labels.get(id) ?? null;
    // The file replaces the labels in the log, which keep only their archetype.
    const archetype = session.label?.archetype;
    session.label = label?.archetype === null && archetype ? { ...label, archetype } : label;
    unmatched.delete(id);
  }
  const warnings: string[] = [];
  if (unmatched.size > 0) {
    const examples = [...unmatched].slice(0, 3).join(", ");
    warnings.push(`${path}: ${unmatched.size} of ${labels.size} labels match no session (${examples}).`);
    const ids = new Map(sessions.map(({ id }) => [loosely(canonicalId(id)), id]));
    for (const id of [...unmatched].filter((label) => ids.has(loosely(label))).slice(0, 3))
      warnings.push(
        `${path}: "${id}" differs from the session "${ids.get(loosely(id))}" only in case or spaces.`,
      );
  }
  const reruns = sessions.filter(
    (session) => session.id !== session.loggedId && labels.has(canonicalId(session.loggedId)),
  );
  if (reruns[0]) {
    warnings.push(
      `${reruns.length} runs share a labelled id with an earlier run. The label is the earlier run's; name a later one as ${reruns[0].id}.`,
    );
  }
  return warnings;
}
