export interface Label {
  needsStrong: boolean;
  /** The first hard turn, counted from 1. */
  fromTurn: number | null;
  /** The last hard turn. Without it, the session stays hard to its end. */
  toTurn?: number;
  /** Sessions of one group are not independent. */
  group: string | null;
  archetype: string | null;
  /** The turn at which the session escalated, if that is why it was put up for labelling. */
  reviewedTurn: number | null;
}

/** Returns null when the labels do not say which turns are hard. */
export function isHardTurn(label: Label | null, turn: number): boolean | null {
  if (label === null) return null;
  if (!label.needsStrong) return false;
  return label.fromTurn === null ? null : turn >= label.fromTurn && turn <= (label.toTurn ?? turn);
}
