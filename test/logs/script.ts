import fc from "fast-check";
import type { LogFormat } from "../../src/trace/call.js";
import type { Usage } from "../../src/trace/usage.js";

/** One call: what was new in its prompt, and its reply. Any prefix of a script's turns is a script too. */
export interface ScriptTurn {
  id: string;
  /** An answer to each call of the turn before. */
  results: { id: string; text: string; failed: boolean }[];
  /** Null only in the middle of a tool loop. */
  user: string | null;
  text: string;
  /** Calls of a shell tool. */
  calls: { id: string; command: string }[];
  usage: Usage;
  /** When the request started and when its reply ended: whole seconds, in milliseconds since 1970. */
  startedAt: number;
  endedAt: number;
}

/** A conversation in no format. */
export interface Script {
  id: string;
  model: string;
  system: string;
  /** The log lists the tool definitions, if its format has a place for them. */
  declaresTools: boolean;
  turns: ScriptTurn[];
}

/** The default export of each file in builders/. A format may have several. */
export interface Builder {
  format: LogFormat;
  /** Scripts have no tool calls or cache writes unless the format holds them. Usage and times must be null unless it does. */
  holds: { toolCalls: boolean; usage: boolean; cacheWrites: boolean; times: boolean };
  /** The log's files, by path. */
  files(script: Script): Record<string, string>;
}

const START = Date.UTC(2026, 7, 14, 12);

const prose = fc.constantFrom("Fix it.", "Why? Prove it step by step.", "def f(x): return x", "Voilà, 完成");
const command = fc.constantFrom("ls", "pytest", "cat a.py", "sed -i s/a/b/ a.py");
const output = fc.constantFrom("ok", "FAILED test_a.py::test_b", "Traceback (most recent call last):");
const tokens = fc.integer({ min: 1, max: 50_000 });
const cached = fc.oneof(fc.constant(0), tokens);

export function scripts(holds: Builder["holds"]): fc.Arbitrary<Script> {
  const step = fc.record({
    user: prose,
    interrupts: fc.boolean(),
    text: prose,
    runs: fc.array(fc.record({ command, output, failed: fc.boolean() }), {
      maxLength: holds.toolCalls ? 2 : 0,
    }),
    usage: fc.record({
      input: tokens,
      cacheRead: cached,
      cacheWrite: holds.cacheWrites ? cached : fc.constant(0),
      cacheWrite1h: fc.constant(0),
      output: tokens,
    }),
    delay: fc.integer({ min: 0, max: 500 }),
  });
  const steps = fc.array(step, { minLength: 1, maxLength: 6 });
  return fc.record({ system: prose, declaresTools: fc.boolean(), steps }).map(({ steps, ...opening }) => ({
    id: "session-1",
    model: "gpt-5-mini",
    ...opening,
    turns: steps.map(({ user, interrupts, text, runs, usage, delay }, n) => {
      const answered = steps[n - 1]?.runs ?? [];
      const startedAt = START + (600 * n + delay) * 1000;
      return {
        id: `reply-${n}`,
        results: answered.map(({ output, failed }, i) => ({
          id: `call-${n - 1}-${i}`,
          text: output,
          failed,
        })),
        user: answered.length === 0 || interrupts ? user : null,
        text,
        calls: runs.map(({ command }, i) => ({ id: `call-${n}-${i}`, command })),
        usage: { ...usage },
        startedAt,
        endedAt: startedAt + 5000,
      };
    }),
  }));
}
