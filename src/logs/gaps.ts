import { count, group, sum } from "d3-array";
import { plural } from "../support/format.js";
import type { CallOutline } from "../trace/call.js";
import type { Delegation } from "./reader.js";

/** Old logs do not name a subagent, so any of its parent's that no other result names will do. */
function missingSubagents(parents: Map<string, string>, delegations: Delegation[]): number {
  if (delegations.length === 0) return 0;
  const unclaimed = new Map(parents);
  const named = new Set(delegations.flatMap(({ session }) => session ?? []));
  const missing = [...named].filter((session) => !unclaimed.delete(session)).length;
  const spare = group(unclaimed.values(), (parent) => parent);
  const unnamed = new Map(delegations.flatMap((own) => (own.session === null ? [[own.toolCall, own]] : [])));
  const byParent = group(unnamed.values(), ({ parent }) => parent);
  return (
    missing + sum(byParent, ([parent, own]) => Math.max(0, own.length - (spare.get(parent)?.length ?? 0)))
  );
}

function untimedAmongTimed(calls: CallOutline[]): number {
  const untimed = calls.filter(({ time }) => time === null);
  if (untimed.length === 0) return 0;
  const runOf = ({ session, run }: CallOutline): string => `${session}\u0000${run}`;
  const timed = new Set(calls.filter(({ time }) => time !== null).map(runOf));
  return count(untimed, (call) => (timed.has(runOf(call)) ? 1 : undefined));
}

/** What the logs lack, which is known only once all their files are read. */
export class Gaps {
  private readonly parents = new Map<string, string>();
  private untimed = 0;

  /** Takes whole sessions. */
  add(calls: CallOutline[]): void {
    for (const { session, parent } of calls) if (parent) this.parents.set(session, parent);
    this.untimed += untimedAmongTimed(calls);
  }

  warnings(delegations: Delegation[]): string[] {
    const subagents = missingSubagents(this.parents, delegations);
    return [
      subagents > 0 &&
        `The logs mention ${plural(subagents, "subagent")} whose calls no file holds, so the bill is too low. Give the whole project folder, with its subagents folders.`,
      this.untimed > 0 &&
        `Assumed a time for ${plural(this.untimed, "call")} with none, from the calls around it.`,
    ].filter((warning) => warning !== false);
  }
}
