import { at } from "../support/collections.js";
import { Tally } from "../support/tally.js";
import type { CallRecord, FailedCall } from "./call.js";
import { joinChains } from "./chains.js";
import { byEarliest, mergeRuns, type Rank } from "./merge.js";
import { joinWireCalls } from "./reconcile/wire.js";
import { isRewritten } from "./request.js";
import { NO_SPACING, schedule } from "./schedule.js";
import { NO_TEXT } from "./signals.js";
import { TurnStore, TurnWriter } from "./store.js";
import type { Scheduled, SessionFacts, Spacing, Trace } from "./types.js";

export type Assembled = Scheduled & Pick<Trace, "failedCalls">;

const NOTHING_NEW = { delta: NO_TEXT, fromUser: false, toolResults: [] };

function addTurns(records: CallRecord[], writer: TurnWriter): void {
  let last: CallRecord | undefined;
  let [epoch, longWrites] = [0, false];
  for (const logged of records) {
    // A call with no text, such as a compaction's, is taken to send the previous call's prompt and nothing new.
    const isBare = logged.source !== undefined && logged.reply === null;
    const record = isBare && last ? { ...logged, prompt: { ...last.prompt, ...NOTHING_NEW } } : logged;
    const { prompt, usage, promptTokens } = record;
    const before = last && { opening: last.prompt.opening, promptTokens: last.promptTokens };
    const compacted = before !== undefined && isRewritten(before, prompt.opening, promptTokens);
    if (compacted) epoch++;
    if (usage?.cacheWrite) longWrites = usage.cacheWrite1h > 0;
    longWrites ||= record.oneHourCache === true;
    writer.add(record, { compacted, epoch, longWrites });
    last = record;
  }
}

/** A subagent may start in a subfolder or a worktree. Parents come first, since they start earlier. */
function inheritProjects(sessions: SessionFacts[]): void {
  const parents = new Set(sessions.map(({ parent }) => parent));
  const byId = new Map(
    sessions.filter(({ loggedId }) => parents.has(loggedId)).map((session) => [session.loggedId, session]),
  );
  for (const session of sessions) {
    if (session.parent !== null) session.project = byId.get(session.parent)?.project ?? session.project;
  }
}

/** Lists each failed call once, even if a trace is given twice. */
function failedCallsOf(records: readonly CallRecord[]): FailedCall[] {
  const failed = new Map<string, FailedCall>();
  if (records.every(({ failedStatus }) => failedStatus === undefined)) return [];
  for (const { key, session, parent, time, arm, failedStatus: status } of joinWireCalls(records)) {
    if (status !== undefined) failed.set(`${key} ${time}`, { session, parent, time, arm, status });
  }
  return [...failed.values()];
}

/** Merges calls into sessions. It takes them all at once, or in parts that share no session. */
export class TraceBuilder {
  private readonly writer = new TurnWriter();
  private readonly sessions: { rank: Rank; facts: SessionFacts }[] = [];
  private readonly failedCalls: FailedCall[] = [];

  add(records: readonly CallRecord[]): this {
    const runs = new Tally();
    for (const { rank, calls } of mergeRuns(joinChains(records))) {
      const first = at(calls, 0);
      const nth = runs.add(first.session);
      const facts: SessionFacts = {
        id: nth === 1 ? first.session : `${first.session}#${nth}`,
        loggedId: first.session,
        format: first.format,
        subagent: first.subagent ?? false,
        parent: first.parent ?? null,
        project: first.project ?? null,
        person: calls.find((call) => call.person)?.person ?? null,
        label: calls.find((call) => call.label !== null)?.label ?? null,
        arms: calls.some((call) => call.arm)
          ? [...new Set(calls.flatMap((call) => call.arm ?? []))]
          : undefined,
        firstRow: this.writer.length,
        turnCount: calls.length,
        openingTokens: first.promptTokens,
      };
      this.sessions.push({ rank, facts });
      addTurns(calls, this.writer);
    }
    for (const failed of failedCallsOf(records)) this.failedCalls.push(failed);
    return this;
  }

  finish(spacing: Spacing = NO_SPACING): Assembled {
    const sessions = this.sessions.sort((a, b) => byEarliest(a.rank, b.rank)).map(({ facts }) => facts);
    inheritProjects(sessions);
    return {
      ...schedule(new TurnStore(this.writer.finish()), sessions, spacing),
      failedCalls: this.failedCalls,
    };
  }
}

export const assemble = (records: readonly CallRecord[], spacing?: Spacing): Assembled =>
  new TraceBuilder().add(records).finish(spacing);
