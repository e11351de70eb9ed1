export interface Label {
  needsStrong: boolean;
  /** The first hard turn, from 1. Every later turn is hard too. */
  fromTurn: number | null;
  /** Sessions of one group are not independent. */
  group: string | null;
  archetype: string | null;
  /** Where the session was put up for labelling because it escalated, the turn at which it did. */
  reviewedTurn: number | null;
}

/** Null when the labels do not say which turns are hard. */
export function isHardTurn(label: Label | null, turn: number): boolean | null {
  if (label === null) return null;
  if (!label.needsStrong) return false;
  return label.fromTurn === null ? null : turn >= label.fromTurn;
}
