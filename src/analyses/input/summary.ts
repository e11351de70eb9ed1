import { sum } from "d3-array";
import { count } from "../../support/collections.js";
import { isoDay } from "../../support/format.js";
import type { Row } from "../../tables/findings.js";
import type { CallOutline } from "../../trace/call.js";
import type { BilledTokens } from "../../trace/census.js";
import { censusOf } from "../../trace/census.js";
import type { Trace } from "../../trace/types.js";
import { billedTokens } from "../../trace/usage.js";

const DAY_MS = 86_400_000;

interface Span {
  from: number;
  to: number;
  days: number;
}

const between = (from: number, to: number): Span => ({ from, to, days: (to - from) / DAY_MS });

/** Null when any turn's time is assumed. */
function spanOf(trace: Trace): Span | null {
  const { firstTime, lastTime, untimed } = censusOf(trace);
  return trace.turns.length === 0 || untimed > 0 ? null : between(firstTime, lastTime);
}

/** The days that the cost is spread over: from --since to --until, or to the first or last call where one is not given. */
export function periodDays(trace: Trace): number | null {
  const span = spanOf(trace);
  return span && between(trace.since ?? span.from, trace.until ?? span.to).days;
}

function rowOf(
  {
    sessions,
    turns,
    labelled,
    skippedLines,
  }: Record<"sessions" | "turns" | "labelled" | "skippedLines", number>,
  logged: (kind: keyof BilledTokens) => number | null,
  span: Span | null,
): Row<"input"> {
  return {
    sessions,
    turns,
    skipped_lines: skippedLines,
    input_tokens: logged("input"),
    cache_read_tokens: logged("cacheRead"),
    cache_write_tokens: logged("cacheWrite"),
    output_tokens: logged("output"),
    labelled_sessions: labelled,
    first_day: span && isoDay(span.from),
    last_day: span && isoDay(span.to),
    days: span?.days ?? null,
  };
}

export function inputRow(trace: Trace): Row<"input"> {
  const { sessions, turns, skippedLines } = trace;
  const labelled = count(sessions, (session) => session.label !== null);
  const { billed, tokens } = censusOf(trace);
  return rowOf(
    { sessions: sessions.length, turns: turns.length, labelled, skippedLines },
    (kind) => (billed > 0 ? tokens[kind] : null),
    spanOf(trace),
  );
}

/** The same row from each session's merged calls, for `ingest`, which builds no turns. */
export function ingestedRow(sessions: CallOutline[][], skippedLines: number): Row<"input"> {
  const calls = sessions.flat();
  const labelled = count(sessions, (session) => session.some((call) => call.label !== null));
  const times = Float64Array.from(calls, (call) => call.time ?? Number.NaN).sort();
  // A missing time sorts last.
  const span = between(times[0] ?? Number.NaN, times.at(-1) ?? Number.NaN);
  const hasUsage = calls.some(({ usage }) => usage !== null);
  return rowOf(
    { sessions: sessions.length, turns: calls.length, labelled, skippedLines },
    (kind) => (hasUsage ? sum(calls, ({ usage }) => usage && billedTokens(usage, kind)) : null),
    Number.isNaN(span.to) ? null : span,
  );
}
