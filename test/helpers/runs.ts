import { sum } from "d3-array";
import { readCalls } from "../../src/logs/read-logs.js";
import { encoded } from "../../src/logs/threads/call-forms.js";
import { traceLines } from "../../src/logs/write-trace.js";
import { findBuiltIn } from "../../src/policies/index.js";
import { replay } from "../../src/replay/replay.js";
import { contextOf } from "../../src/run/context.js";
import { assemble } from "../../src/trace/assemble.js";
import { NO_ASK, SIGNAL_GROUPS } from "../../src/trace/signals.js";
import { EASY, NOON } from "./engine.js";
import { fileWith } from "./files.js";

const SPACING = { turn_gap_seconds: 30, session_gap_seconds: 60 };

export const label = (needsStrong, fromTurn = null, group = null) => ({
  needsStrong,
  fromTurn,
  group,
  archetype: null,
  reviewedTurn: null,
});

/** A session's records. A turn is `{tokens, output, seconds, model, usage, ask, …prompt signals}`. */
export function calls(session, turns, sessionLabel = null) {
  return turns.map(
    (
      { tokens, output = 100, seconds, model = null, usage = null, ask = NO_ASK, reply = null, ...prompt },
      i,
    ) => ({
      key: `${session}-${i}`,
      session,
      run: null,
      idSource: "explicit",
      format: "request-log",
      time: NOON + 1000 * (seconds ?? 10 * i),
      model,
      usage: usage && { input: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, output, ...usage },
      promptTokens: tokens ?? 5000 + 1000 * i,
      outputTokens: output,
      prompt: { ...EASY, messages: 2 * i + 1, ...prompt },
      reply,
      ask,
      label: sessionLabel,
    }),
  );
}

export const traceOf = (records) => ({
  ...assemble(records, SPACING),
  signals: SIGNAL_GROUPS,
  skippedLines: 0,
});

export const contextWith = (records, settings = {}) =>
  contextOf(traceOf(records), "logs", settings, "memory");

export const times = (n, turn = {}) => Array.from({ length: n }, () => turn);

/** Turns for `calls`, each `growth` tokens larger and `gap` seconds later than the last. */
export function afterSteps(steps) {
  let [tokens, seconds] = [20_000, 0];
  return steps.map(({ growth, gap, output }) => {
    tokens += growth;
    seconds += gap;
    return { tokens, seconds, output };
  });
}

/** A policy that serves turn N strong where bit N of the mask is set, from 1. */
export const scheduled = (mask) => ({
  name: `schedule ${mask}`,
  needs: [],
  create: () => ({
    decide: ({ turn }, view) => ({
      model: (mask >> (turn - 1)) & 1 ? view.strong : view.cheap,
      reason: `turn ${turn}`,
    }),
  }),
});

export const traceFile = (records) =>
  fileWith(
    `${[...traceLines({ spans: [], delegations: [], caveats: [], calls: records.map(encoded), signals: SIGNAL_GROUPS, skipped: new Map() })].join("\n")}\n`,
    "t.trace",
  );

/** Every turn as a built-in policy served it. */
export async function served(name, records, settings) {
  const turns = [];
  await replay(contextWith(records, settings), findBuiltIn(name), [{ add: (event) => turns.push(event) }]);
  return turns;
}

/** One session's turns as letters: "ccSS" is two cheap and then two strong. */
export async function tiers(name, turns, settings, sessionLabel) {
  const services = await served(name, calls("s", turns, sessionLabel), settings);
  return services.map(({ strong }) => (strong ? "S" : "c")).join("");
}

export async function read(...paths) {
  const logs = await readCalls(paths, "whole", { workers: 1 });
  const trace = traceOf(logs.calls);
  return {
    ...trace,
    skipped: sum(logs.skipped.values()),
    warnings: logs.warnings,
    requests: trace.timeline.map((t) => t.request),
  };
}
