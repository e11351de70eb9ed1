import { mean, median, min, pairs, range, sum } from "d3-array";
import { at, count } from "../../support/collections.js";
import { MINUTE_MS } from "../../support/durations.js";
import type { Session, Turn } from "../../trace/types.js";
import type { Traffic } from "../corpus/recipe-schema.js";

/** A longer pause between two turns is an idle gap. It is the shortest time for which providers keep a cache. */
export const IDLE_MS = 5 * MINUTE_MS;

const VALUES_A_LIST = 8;
const SESSION_PARTS = 3;

export const rounded = (value: number): number => Number(value.toPrecision(3));

/** Stands in for a distribution with one value for each equal part of it. Their means keep a heavy tail's weight. */
function spreadOf(values: number[], summary: (part: number[]) => number | undefined = mean): number[] {
  const sorted = values.toSorted((a, b) => a - b);
  // The values are repeated so that they divide evenly among the parts.
  const parts = Math.min(VALUES_A_LIST, sorted.length);
  const partOf = (part: number): number[] =>
    range(part * sorted.length, (part + 1) * sorted.length).map((index) =>
      at(sorted, Math.floor(index / parts)),
    );
  return parts === 0
    ? [0]
    : range(parts).map((part) => Math.max(0, Math.round(rounded(summary(partOf(part)) ?? 0))));
}

/** What changed from one turn of a session to the next. */
export interface Step {
  /** The later turn's place in its session, from 0 to 1. */
  place: number;
  before: number;
  after: number;
  pauseMs: number;
  compacted: boolean;
}

export const stepsOf = (turns: Turn[]): Step[] =>
  pairs(turns, ({ request: last }, { request }) => ({
    place: (request.turn - 1) / turns.length,
    before: last.promptTokens,
    after: request.promptTokens,
    pauseMs: request.time - last.time,
    compacted: request.compacted && request.promptTokens < last.promptTokens,
  }));

function compactionOf(steps: Step[]): Traffic["compaction"] {
  const seen = steps.filter(({ compacted }) => compacted);
  const above_tokens = min(seen, ({ before }) => before);
  if (above_tokens === undefined) return undefined;
  return {
    above_tokens,
    chance: rounded(seen.length / count(steps, ({ before }) => before >= above_tokens)),
    keeps: rounded(sum(seen, ({ after }) => after) / sum(seen, ({ before }) => before)),
  };
}

function idleOf(steps: Step[]): Traffic["idle"] {
  const minutes = steps.filter(({ pauseMs }) => pauseMs > IDLE_MS).map(({ pauseMs }) => pauseMs / MINUTE_MS);
  return minutes.length === 0
    ? undefined
    : { share: rounded(minutes.length / steps.length), minutes: spreadOf(minutes, median) };
}

/** Fits the counts of some sessions of about one length. */
export function trafficOf(sessions: Session[], assumedOutput: number): Traffic {
  const steps = sessions.flatMap(({ turns }) => stepsOf(turns));
  const grown = steps.filter(({ compacted }) => !compacted);
  const growthIn = (part: number): number[] => {
    const own = grown.filter(({ place }) => Math.floor(place * SESSION_PARTS) === part);
    return spreadOf((own.length > 0 ? own : grown).map(({ before, after }) => after - before));
  };
  const tokensIn = (keeps: (turn: Turn) => boolean): number =>
    sum(sessions, ({ turns }) => sum(turns.filter(keeps), ({ request }) => request.promptTokens));
  return {
    // An opening counts once for each turn that reads it.
    opening_tokens: spreadOf(
      sessions.flatMap(({ openingTokens, turnCount }) => Array<number>(turnCount).fill(openingTokens)),
    ),
    growth_tokens: range(SESSION_PARTS).map(growthIn),
    output_tokens: spreadOf(
      sessions.flatMap(({ turns }) => turns.map((turn) => turn.outputTokens ?? assumedOutput)),
    ),
    one_hour_cache: rounded(tokensIn(({ longWrites }) => longWrites) / (tokensIn(() => true) || 1)),
    idle: idleOf(steps),
    compaction: compactionOf(steps),
  };
}
