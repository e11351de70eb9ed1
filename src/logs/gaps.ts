import { count, group, sum } from "d3-array";
import { dollars, plural } from "../support/format.js";
import { type CallRecord, sideSession } from "../trace/call.js";
import { reconcile } from "../trace/reconcile/index.js";
import type { BillGaps } from "../trace/types.js";
import type { Delegation } from "./reader.js";

/** Old logs do not name a subagent, so it is matched to any of its parent's subagents that no other result names. */
function missingSubagents(parents: Map<string, string>, delegations: Delegation[]): Delegation[] {
  if (delegations.length === 0) return [];
  const unclaimed = new Map(parents);
  const named = new Map(delegations.flatMap((own) => (own.session === null ? [] : [[own.session, own]])));
  const missing = [...named].flatMap(([session, own]) => (unclaimed.delete(session) ? [] : own));
  const spare = group(unclaimed.values(), (parent) => parent);
  const unnamed = new Map(delegations.flatMap((own) => (own.session === null ? [[own.toolCall, own]] : [])));
  // A forked subagent repeats the tool call that started it, with a result that names nobody.
  for (const { session, toolCall } of delegations) if (session !== null) unnamed.delete(toolCall);
  const byParent = group(unnamed.values(), ({ parent }) => parent);
  const unmatched = [...byParent].flatMap(([parent, own]) => own.slice(spare.get(parent)?.length ?? 0));
  // Each gets a name, so that it claims no other subagent when it is read from a trace.
  return [...missing, ...unmatched.map((own) => ({ ...own, session: `missing-${own.toolCall}` }))];
}

/** A call counts once, and not at all if some copy of it is finished. */
function unfinishedIn(calls: CallRecord[]): number {
  const keys = new Set(calls.filter(({ unfinished }) => unfinished).map(({ key }) => key));
  if (keys.size > 0)
    for (const { key, unfinished, promptTokens } of calls)
      if (!unfinished && promptTokens > 0) keys.delete(key);
  return keys.size;
}

function untimedAmongTimed(calls: readonly CallRecord[]): number {
  const untimed = calls.filter(({ time }) => time === null);
  if (untimed.length === 0) return 0;
  const runOf = ({ session, run }: CallRecord): string => `${session}\u0000${run}`;
  const timed = new Set(calls.filter(({ time }) => time !== null).map(runOf));
  return count(untimed, (call) => (timed.has(runOf(call)) ? 1 : undefined));
}

/** What the logs lack, which is known only once all their files are read. */
export class Gaps {
  private readonly parents = new Map<string, string>();
  private readonly dropped = new Set<string>();
  private readonly kept = new Set<string>();
  private untimed = 0;
  private unfinished = 0;
  private readonly estimated = new Set<string>();
  private readonly shortfalls: number[] = [];

  /** Takes whole sessions, and a test for the calls that are within the dates. */
  add(records: CallRecord[], isKept: (call: CallRecord) => boolean): void {
    const { calls, shortfalls } = reconcile(records);
    for (const { session, parent } of calls)
      if (parent && session !== sideSession(parent)) this.parents.set(session, parent);
    this.untimed += untimedAmongTimed(calls);
    this.unfinished += unfinishedIn(calls.filter(isKept));
    for (const call of calls) {
      (isKept(call) ? this.kept : this.dropped).add(call.session);
      if (call.source === "estimate" && isKept(call)) this.estimated.add(call.session);
    }
    for (const { call, dollars } of shortfalls) if (isKept(call)) this.shortfalls.push(dollars);
  }

  /** The subagents that no file holds, but for those of sessions that are wholly outside the dates. */
  missing(delegations: Delegation[]): Delegation[] {
    return missingSubagents(this.parents, delegations).filter(
      ({ parent }) => this.kept.has(parent) || !this.dropped.has(parent),
    );
  }

  ofBill(delegations: Delegation[]): BillGaps {
    const subagents = this.missing(delegations).length;
    return { subagents, shortSessions: this.shortfalls.length, shortfall: sum(this.shortfalls) };
  }

  warnings(delegations: Delegation[]): string[] {
    const { subagents, shortfall: missing } = this.ofBill(delegations);
    return [
      subagents > 0 &&
        `The logs mention ${plural(subagents, "subagent")} whose calls no file holds, so the bill is too low. To count subagents' calls, give the whole project folder, with its subagents folders.`,
      this.shortfalls.length > 0 &&
        `Claude Code's own total is more than the logged calls add up to in ${plural(this.shortfalls.length, "session")}, so the bill may be too low${missing > 0 ? `, by about ${dollars(missing)}` : ""}. Its OTLP logs have the calls that transcripts leave out.`,
      this.unfinished > 0 &&
        `The final usage of ${plural(this.unfinished, "call")} was never logged, so output tokens are missing and the bill is too low.`,
      this.estimated.size > 0 &&
        `Only totals are logged for ${plural(this.estimated.size, "headless session")}. The tokens are as billed, but the calls are assumed to be of one size, so savings are rough. Use --output-format stream-json, or add the transcripts.`,
      this.untimed > 0 &&
        `Assumed a time for ${plural(this.untimed, "call")} with none, from the calls around it.`,
    ].filter((warning) => warning !== false);
  }
}
