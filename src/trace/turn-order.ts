import { at, compareText } from "../support/collections.js";
import type { CallOutline } from "./call.js";
import type { Turn } from "./types.js";

const byTime = (a: CallOutline, b: CallOutline): number =>
  (a.time ?? 0) - (b.time ?? 0) || a.prompt.messages - b.prompt.messages || compareText(a.key, b.key);

/** By time. A call with none goes before the first that has more messages in its prompt. */
export function inSessionOrder<Call extends CallOutline>(calls: Call[]): Call[] {
  const timed = calls.filter((call) => call.time !== null).sort(byTime);
  if (timed.length === calls.length) return timed;
  const placed = new Set(timed.map((call) => call.key));
  const untimed = calls.filter((call) => call.time === null && !placed.has(call.key)).sort(byTime);
  const ordered: Call[] = [];
  let next = 0;
  for (const call of timed) {
    while (next < untimed.length && at(untimed, next).prompt.messages < call.prompt.messages)
      ordered.push(at(untimed, next++));
    ordered.push(call);
  }
  return ordered.concat(untimed.slice(next));
}

/** Spreads turns with no time evenly between their neighbours, and `gap` apart at either end or from `start`. */
export function withTimes(turns: Turn[], start: number, gap: number): Turn[] {
  const known = turns.flatMap((turn, index) => (turn.timed ? [{ index, time: turn.request.time }] : []));
  let passed = 0;
  return turns.map((turn, index) => {
    if (turn.timed) {
      passed++;
      return turn;
    }
    const [before, after] = [known[passed - 1], known[passed]];
    const from = before ?? after ?? { index: 0, time: start };
    const step = before && after ? (after.time - before.time) / (after.index - before.index) : gap;
    const time = from.time + Math.round((index - from.index) * step);
    // Between two logged times its date is as good as known, and prices go by date.
    return {
      ...turn,
      timed: before !== undefined && after !== undefined,
      request: { ...turn.request, time },
    };
  });
}
