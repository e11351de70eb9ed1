import { count } from "../../support/collections.js";
import { DAY_MS } from "../../support/durations.js";
import { isoDay } from "../../support/format.js";
import type { Row } from "../../tables/findings.js";
import type { BilledTokens } from "../../trace/census.js";
import { censusOf } from "../../trace/census.js";
import type { Trace } from "../../trace/types.js";

interface Span {
  from: number;
  to: number;
  days: number;
}

const between = (from: number, to: number): Span => ({ from, to, days: (to - from) / DAY_MS });

/** Returns null if any turn's time is assumed. */
function spanOf(trace: Trace): Span | null {
  const { firstTime, lastTime, untimed } = censusOf(trace);
  return trace.turns.length === 0 || untimed > 0 ? null : between(firstTime, lastTime);
}

/** The days that the cost is spread over: from --since to --until, or to the first or last call where one is not given. */
export function periodDays(trace: Trace): number | null {
  const span = spanOf(trace);
  return span && between(trace.since ?? span.from, trace.until ?? span.to).days;
}

export function inputRow(trace: Trace): Row<"input"> {
  const { billed, tokens, promptTokens } = censusOf(trace);
  const logged = (kind: keyof BilledTokens): number | null => (billed > 0 ? tokens[kind] : null);
  const span = spanOf(trace);
  return {
    sessions: trace.sessions.length,
    turns: trace.turns.length,
    skipped_lines: trace.skippedLines,
    input_tokens: logged("input"),
    cache_read_tokens: logged("cacheRead"),
    cache_write_tokens: logged("cacheWrite"),
    output_tokens: logged("output"),
    labelled_sessions: count(trace.sessions, (session) => session.label !== null),
    first_day: span && isoDay(span.from),
    last_day: span && isoDay(span.to),
    days: span?.days ?? null,
    prompt_tokens: promptTokens,
  };
}
