import { at } from "../../support/collections.js";
import { type Assembled, failedCallsOf, inheritProjects, rankedSessions } from "../assemble.js";
import type { CallRecord, FailedCall } from "../call.js";
import { Census } from "../census.js";
import type { Rank } from "../merge.js";
import { byEarliest } from "../merge.js";
import { NO_SPACING, spacedSession } from "../schedule.js";
import type { Session } from "../types.js";
import { ByteWriter } from "./bytes.js";
import { PackedTurns } from "./packed-turns.js";
import { StoredSession } from "./stored-session.js";
import { TurnsOnDisk } from "./stored-turns.js";
import { TemporaryFile } from "./temporary-file.js";

/** Assembles a trace on disk, from parts that share no session and no call. It gives what `assemble` gives of them all. */
export class TraceOnDisk {
  private readonly shared = {
    file: new TemporaryFile(),
    packing: new PackedTurns(),
    length: 0,
    census: new Census(),
  };
  private readonly writer = new ByteWriter();
  private readonly ranked: { rank: Rank; session: StoredSession }[] = [];
  private readonly failed: FailedCall[] = [];

  add(calls: readonly CallRecord[]): void {
    for (const { rank, session } of rankedSessions(calls))
      this.ranked.push({ rank, session: this.write(session) });
    for (const call of failedCallsOf(calls)) this.failed.push(call);
    this.shared.file.write(this.writer.take());
  }

  finish(): Assembled {
    const sessions = this.ranked
      .splice(0)
      .sort((a, b) => byEarliest(a.rank, b.rank))
      .map(({ session }) => session);
    inheritProjects(sessions);
    return { ...new TurnsOnDisk(this.shared, sessions, NO_SPACING).scheduled, failedCalls: this.failed };
  }

  /** An assumed time is kept as gaps from a known one, so that the spacing can change without another write. */
  private write(session: Session): StoredSession {
    const { writer, shared } = this;
    const { turns } = spacedSession(session, 0, NO_SPACING);
    const [firstTimed, lastTimed] = [
      turns.findIndex(({ timed }) => timed),
      turns.findLastIndex(({ timed }) => timed),
    ];
    const gapsTo = (index: number): number =>
      index < firstTimed ? index - firstTimed : Math.max(0, index - Math.max(0, lastTimed));
    const start = writer.length;
    for (const turn of turns) {
      shared.packing.write(writer, turn, gapsTo(turn.request.turn - 1));
      shared.census.add(turn);
    }
    shared.length += turns.length;
    return new StoredSession(
      session,
      { position: shared.file.size + start, size: writer.length - start },
      { time: at(turns, 0).request.time, gapsBefore: Math.max(0, firstTimed), untimed: firstTimed === -1 },
    );
  }
}
