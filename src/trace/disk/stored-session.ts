import type { Arm, LogFormat } from "../call.js";
import type { Label } from "../label.js";
import type { Session, Turn } from "../types.js";
import type { Extent } from "./cursor.js";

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
  owner: { turnsOf(session: StoredSession): Turn[] } | undefined;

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
