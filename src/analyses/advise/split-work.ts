import { rollup, sum } from "d3-array";
import type { RunContext } from "../../run/context.js";
import type { Estimate } from "../../stats/interval.js";
import { at, ratio } from "../../support/collections.js";
import { percent, signed } from "../../support/format.js";
import { cellsOf } from "../../tables/columns.js";
import type { Row } from "../../tables/findings.js";
import type { Session, Turn } from "../../trace/types.js";

// The work has changed if a measure surely moved, and by this much.
const NOTABLE = 0.2;
// It has also changed if more than this share of it moved to other projects, or to other models.
const MOST_SHIFTED = 0.5;

type WorkSums = Record<"sessions" | "turns" | "newBytes" | "output" | "fromUser", number>;

interface Inputs {
  context: RunContext;
}

interface Periods {
  /** Each side's families of sessions. */
  sides: number[][][];
  before: WorkSums;
  after: WorkSums;
  /** Both sides have enough days for an interval. */
  enough: boolean;
  /** The change that was made is one of model, so other models are expected. */
  modelChanged: boolean;
  changeIn(measure: (sums: WorkSums) => number | null): Estimate;
}

const WORK: Record<string, (sums: WorkSums) => number | null> = {
  "turns a session": (s) => ratio(s.turns, s.sessions),
  "new bytes a turn": (s) => ratio(s.newBytes, s.turns),
  "output tokens a turn": (s) => ratio(s.output, s.turns),
  "user messages a session": (s) => ratio(s.fromUser, s.sessions),
};

/** The share of turns that would have to change their key, such as their project, to make the two sides alike. */
function shiftIn(
  { context }: Inputs,
  sides: number[][][],
  keyOf: (turn: Turn, session: Session) => unknown,
): number {
  const shares = sides.map((families) => {
    const keys = families.flat().flatMap((index) => {
      const session = at(context.trace.sessions, index);
      return session.turns.map((turn) => keyOf(turn, session));
    });
    return rollup(
      keys,
      (own) => own.length / keys.length,
      (key) => key,
    );
  });
  return 1 - sum(at(shares, 0), ([key, share]) => Math.min(share, at(shares, 1).get(key) ?? 0));
}

/** Whether the work itself differs across a split, which would also move its cost. */
export function workChanges(
  inputs: Inputs,
  { sides, before, after, enough, modelChanged, changeIn }: Periods,
): { work: Row<"split_work">[]; warnings: string[] } {
  const work = Object.entries(WORK).map(([measure, of]): Row<"split_work"> => {
    const change = changeIn(of);
    const sure = (change.low ?? 0) > 0 || (change.high ?? 0) < 0;
    return {
      measure,
      before: of(before),
      after: of(after),
      ...cellsOf("change", change),
      changed: change.low === null ? null : sure && Math.abs(change.value ?? 0) >= NOTABLE,
    };
  });
  const projects = shiftIn(inputs, sides, (_, { project }) => project);
  const models = modelChanged
    ? 0
    : shiftIn(inputs, sides, (turn) => inputs.context.pricing.billedModel(turn)?.family ?? turn.model);
  const moved = [
    ...work
      .filter(({ changed, change }) => changed ?? Math.abs(change ?? 0) >= NOTABLE)
      .map(({ measure, change }) => `${measure} ${signed(percent(change ?? 0))}`),
    ...(projects > MOST_SHIFTED ? [`${percent(projects)} of turns in other projects`] : []),
    ...(models > MOST_SHIFTED ? [`${percent(models)} of turns on other models`] : []),
  ];
  const warnings =
    moved.length > 0
      ? [
          `The work itself ${enough ? "changed" : "may have changed"}, so the setting may not be what moved the cost. What differs: ${moved.join(", ")}.`,
        ]
      : [];
  return { work, warnings };
}
