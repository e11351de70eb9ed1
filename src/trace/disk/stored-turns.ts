import { at } from "../../support/collections.js";
import { type Census, setCensus } from "../census.js";
import type { Learner, Scheduled, Spacing, StoredTurns, Turn } from "../types.js";
import { mergedByTime } from "./by-time.js";
import { Cursor, LARGEST_CHUNK, type TurnFile } from "./cursor.js";
import { StoredSession } from "./stored-session.js";

/** Turns are learned from under one spacing, and keep that under any other. */
interface Lesson {
  start: () => Learner;
  by: TurnsOnDisk;
  done: boolean;
}

/** Reads each turn in time order, and writes beside it what the earlier ones had shown. */
function learning(lesson: Lesson, turns: number): (cursor: Cursor) => Turn {
  const learn = lesson.start();
  let left = turns;
  return (cursor) => {
    const turn = cursor.read();
    turn.learned = learn(turn);
    if (turn.learned) cursor.setLearned(turn.learned);
    if (--left === 0) lesson.done = true;
    return turn;
  };
}

/** Turns that lie in a file, session by session. Only the sessions that are under way take memory for theirs. */
export class TurnsOnDisk implements StoredTurns {
  private lastRead: [StoredSession, Turn[]] | undefined;

  /** `shared` is the same under any spacing. */
  constructor(
    private readonly shared: TurnFile & { length: number; census: Census; lesson?: Lesson },
    private readonly sessions: StoredSession[],
    private readonly spacing: Spacing,
  ) {
    for (const [index, session] of sessions.entries()) Object.assign(session, { index, owner: this });
  }

  get scheduled(): Scheduled {
    const { length, census } = this.shared;
    const turns = { length, [Symbol.iterator]: () => this.bySession() };
    setCensus(turns, census);
    return {
      sessions: this.sessions,
      turns,
      timeline: { length, [Symbol.iterator]: () => this.byTime() },
      stored: this,
    };
  }

  spaced(spacing: Spacing): Scheduled {
    const copies = this.sessions.map((session) => new StoredSession(session, session, session));
    return new TurnsOnDisk(this.shared, copies, spacing).scheduled;
  }

  /** The first pass in time order does the learning, which saves a pass. */
  learnWith(start: () => Learner): void {
    this.shared.lesson ??= { start, by: this, done: false };
    this.lastRead = undefined;
  }

  /** Callers often ask for one session's several times over. */
  turnsOf(session: StoredSession): Turn[] {
    this.finishLesson();
    if (this.lastRead?.[0] === session) return this.lastRead[1];
    const [cursor, turns] = [this.cursorOf(session), [] as Turn[]];
    while (cursor.advance(LARGEST_CHUNK)) turns.push(cursor.read());
    this.lastRead = [session, turns];
    return turns;
  }

  private *bySession(): Generator<Turn> {
    this.finishLesson();
    for (const session of this.sessions) {
      const cursor = this.cursorOf(session);
      while (cursor.advance(LARGEST_CHUNK)) yield cursor.read();
    }
  }

  private byTime(): Generator<Turn> {
    const { lesson } = this.shared;
    if (lesson?.by !== this) this.finishLesson();
    const starts = Float64Array.from(
      this.sessions,
      (session) => session.time + this.startOf(session) + Math.round(-session.gapsBefore * this.gap),
    );
    const take =
      lesson?.done === false ? learning(lesson, this.shared.length) : (cursor: Cursor) => cursor.read();
    return mergedByTime(starts, (index) => this.cursorOf(at(this.sessions, index)), take);
  }

  private finishLesson(): void {
    const { lesson } = this.shared;
    if (lesson?.done !== false) return;
    const turns = lesson.by.byTime();
    while (!turns.next().done);
  }

  private get gap(): number {
    return this.spacing.turn_gap_seconds * 1000;
  }

  private startOf({ untimed, index }: StoredSession): number {
    return untimed ? index * this.spacing.session_gap_seconds * 1000 : 0;
  }

  private cursorOf(session: StoredSession): Cursor {
    return new Cursor(this.shared, session, session.id, session.index, this.startOf(session), this.gap);
  }
}
