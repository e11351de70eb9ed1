import TinyQueue from "tinyqueue";
import { at } from "../../support/collections.js";
import type { Arm, LogFormat } from "../call.js";
import { type Census, setCensus } from "../census.js";
import type { Label } from "../label.js";
import type { Learner, Scheduled, Session, Spacing, StoredTurns, Turn } from "../types.js";
import { Cursor, type Extent, type TurnFile } from "./cursor.js";

// The live sessions share this much for their chunks.
const CHUNKS_BYTES = 32 * 2 ** 20;
const [SMALLEST_CHUNK, LARGEST_CHUNK] = [512, 32_768];

/** A session's clock: its first turn's time before any gap is assumed, and the gaps by which that turn is earlier. */
export interface Opening {
  time: number;
  gapsBefore: number;
  /** No turn has a time, so the session starts by its place in the trace. */
  untimed: boolean;
}

/** A session whose turns are read from disk each time that they are asked for. */
export class StoredSession implements Session, Extent, Opening {
  readonly id: string;
  readonly loggedId: string;
  readonly format: LogFormat;
  readonly subagent: boolean;
  readonly parent: string | null;
  project: string | null;
  label: Label | null;
  readonly arms: readonly Arm[] | undefined;
  readonly turnCount: number;
  readonly openingTokens: number;
  readonly position: number;
  readonly size: number;
  readonly time: number;
  readonly gapsBefore: number;
  readonly untimed: boolean;
  index = 0;
  owner: TurnsOnDisk | undefined;

  constructor(session: Omit<Session, "turns">, extent: Extent, opening: Opening) {
    this.id = session.id;
    this.loggedId = session.loggedId;
    this.format = session.format;
    this.subagent = session.subagent;
    this.parent = session.parent;
    this.project = session.project;
    this.label = session.label;
    this.arms = session.arms;
    this.turnCount = session.turnCount;
    this.openingTokens = session.openingTokens;
    this.position = extent.position;
    this.size = extent.size;
    this.time = opening.time;
    this.gapsBefore = opening.gapsBefore;
    this.untimed = opening.untimed;
  }

  get turns(): Turn[] {
    return this.owner?.turnsOf(this) ?? [];
  }
}

/** Turns are learned from under one spacing, and keep that under any other. */
interface Lesson {
  start: () => Learner;
  by: TurnsOnDisk;
  done: boolean;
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

  /** Each session is in time order already, so merging those under way is all the sorting that is left. */
  private *byTime(): Generator<Turn> {
    const { lesson } = this.shared;
    if (lesson?.by !== this) this.finishLesson();
    const learn = lesson?.done === false ? lesson.start() : undefined;
    const starts = Float64Array.from(
      this.sessions,
      (session) => session.time + this.startOf(session) + Math.round(-session.gapsBefore * this.gap),
    );
    const waiting = Uint32Array.from(starts.keys()).sort((a, b) => at(starts, a) - at(starts, b));
    const live = new TinyQueue<Cursor>([], (a, b) => a.time - b.time || a.sessionIndex - b.sessionIndex);
    const enqueue = (cursor: Cursor): void => {
      const chunkBytes = Math.max(
        SMALLEST_CHUNK,
        Math.min(LARGEST_CHUNK, (CHUNKS_BYTES / (live.length + 1)) | 0),
      );
      if (cursor.advance(chunkBytes)) live.push(cursor);
    };
    for (let next = 0; ; ) {
      for (; next < waiting.length; next++) {
        const index = waiting[next] as number;
        if ((starts[index] as number) > (live.peek()?.time ?? Infinity)) break;
        enqueue(this.cursorOf(at(this.sessions, index)));
      }
      const cursor = live.pop();
      if (cursor === undefined) break;
      const turn = cursor.read();
      if (learn) {
        turn.learned = learn(turn);
        if (turn.learned) cursor.setLearned(turn.learned);
      }
      enqueue(cursor);
      yield turn;
    }
    if (lesson) lesson.done = true;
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
