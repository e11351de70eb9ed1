import { group } from "d3-array";
import type { RunOutcome } from "../../../labels/outcomes/types.js";
import { plural } from "../../../support/format.js";

/** The arm of a run that names none, and the default baseline. */
export const PLAIN_ARM = "baseline";

export const armOf = ({ arm }: RunOutcome): string => arm ?? PLAIN_ARM;

export const hasSeveralArms = (rows: readonly RunOutcome[]): boolean =>
  [...group(rows, ({ model }) => model, armOf).values()].some((arms) => arms.size > 1);

/** Picks the runs on which to compare models, so that an arm's effect is not taken for a model's. */
export function plainRuns<Run extends RunOutcome>(all: Run[]): { runs: Run[]; warnings: string[] } {
  if (!hasSeveralArms(all)) return { runs: all, warnings: [] };
  const runs = all.filter((run) => armOf(run) === PLAIN_ARM);
  const [kept, what] =
    runs.length > 0
      ? [runs, `Left out ${plural(all.length - runs.length, "run")} of other arms than ${PLAIN_ARM}`]
      : [all, `No arm is named ${PLAIN_ARM}, so each model's arms count as its trials`];
  return { runs: kept, warnings: [`${what}. To compare the arms, give --baseline ARM.`] };
}

/** The runs that a pilot stops are the longest, so leaving them out would flatter their arm. */
export function countStopped<Run extends RunOutcome>(
  all: readonly Run[],
  baseline = PLAIN_ARM,
): { runs: Run[]; answer: string[] } {
  const counts = (run: Run): boolean =>
    run.stopped === true && run.passed === null && armOf(run) !== baseline;
  const why = `These figures count each stopped run of an arm other than ${baseline} as unsolved, at its cost so far. Leaving those runs out would flatter the arm.`;
  return {
    runs: all.map((run) => (counts(run) ? { ...run, passed: false } : run)),
    answer: all.some(counts) ? [why] : [],
  };
}
