import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { learnCache } from "../../src/cost/learning/learner.js";
import { readTrace } from "../../src/logs/read-trace.js";
import { readInputs } from "../../src/run/inputs.js";
import { columnReader, packIds, packNames, packNumbers } from "../../src/trace/columns/column.js";
import { decodeCalls, encodeCalls } from "../../src/trace/file.js";
import { callsIn, packCalls } from "../../src/trace/rows.js";
import { respaced } from "../../src/trace/schedule.js";
import { NO_TEXT } from "../../src/trace/signals.js";
import { CALLS } from "../../src/trace/tables.js";
import { NOON } from "../helpers/engine.js";
import { DATA, fileWith, hasData, jsonl, SAMPLES } from "../helpers/files.js";
import { calls, label, times, traceFile } from "../helpers/runs.js";

const MODELS = ["claude-sonnet-4-5", "gpt-5-mini"];

const anyText = fc.option(fc.string({ unit: fc.nat(0xffff).map((code) => String.fromCharCode(code)) }));
const edges = fc.constantFrom(254, 255, 256, 65_534, 65_535, 2 ** 32 - 2, 2 ** 32 - 1, null);

it.each([
  ["counts", packNumbers, fc.oneof(fc.nat(300), edges)],
  ["numbers", packNumbers, fc.oneof(fc.maxSafeInteger(), fc.double({ noNaN: true, min: 1e-9 }), edges)],
  ["names", packNames, anyText],
  ["ids", packIds, anyText],
  ["ids of one length", packIds, fc.constantFrom("ab", "日本")],
])("a column gives back any %s exactly", (_name, pack, cell) =>
  fc.assert(
    fc.property(fc.array(cell, { minLength: 1 }), (cells) => {
      const read = columnReader(pack(cells, ArrayBuffer), (own) => own);
      expect(cells.map((_, row) => read(row))).toEqual(cells);
    }),
    { seed: 1 },
  ),
);

const tokens = { input: 1, cacheRead: 2, cacheWrite: 4, cacheWrite1h: 3, output: 5 };
const billing = {
  tier: "fast",
  region: "us",
  host: "aws",
  searches: 6,
  imageTokens: 7,
  extras: [{ model: null, usage: tokens }],
  reportedCost: 0.25,
};
const [PLAIN] = calls("s", [{}]);
const FULL = {
  ...PLAIN,
  key: "k",
  run: "r",
  idSource: "derived",
  format: "codex",
  model: "m",
  usage: { ...tokens, billing },
  prompt: {
    ...PLAIN.prompt,
    toolResults: [
      { call: 1, tool: 2, kind: "edit", target: 0, failure: "exit", testFailure: true, symptom: 9 },
    ],
  },
  reply: { bytes: 0, toolCalls: 2, fault: "empty" },
  segments: [
    { kind: "read", source: "tool", tool: "Read", bytes: 8, tokens: 0, target: 3, ending: "failed" },
  ],
  person: "p",
  effort: "high",
  planUsed: [[300, 0.5]],
  ask: { tier: "strong", once: true },
  label: { ...label(true, 2, "g"), toTurn: 4, archetype: "a", reviewedTurn: 3 },
  history: { soFar: "x", whole: "y" },
  subagent: true,
  parent: "up",
  project: "shop",
  maxTokens: 10,
  uncached: true,
  oneHourCache: true,
  ids: {
    sent: 0,
    response: "z",
    said: { text: NO_TEXT, edited: true },
    link: { previous: "w", named: true, text: NO_TEXT, messages: 1, tokens: 2 },
  },
  source: "event",
  unfinished: true,
  arm: "any name",
  handling: "moved",
  shadowModel: "n",
  failedStatus: 429,
};

it("every column keeps its field, in memory and in a file", () => {
  expect(Object.keys(packCalls([FULL]).calls)).toEqual(Object.keys(CALLS));
  const records = [PLAIN, FULL, PLAIN];
  for (const kept of [
    callsIn(packCalls(records, ArrayBuffer)),
    decodeCalls(JSON.parse(encodeCalls(records))),
  ]) {
    expect(kept[1]).toEqual(FULL);
    expect(kept[2]).toMatchObject(PLAIN);
  }
});

it.each([
  ['"orca_calls":2', '"orca_calls":3'],
  ['"orca_calls":2', '"orca_calls":1e9'],
  ['"input":[null,1]', '"input":[null,-1]'],
  ['"codex"', '"other"'],
  ['"segments":[null,1]', '"segments":[null,1e9]'],
  ['{\\"model\\":null,', "{"],
])("a line is damaged where %s becomes %s", (sound, damaged) => {
  const line = encodeCalls([PLAIN, FULL]);
  expect(() => decodeCalls(JSON.parse(line.replace(sound, damaged)))).toThrow("damaged");
});

/** Few names and times, so that sessions share calls, chains and moments. */
const record = fc
  .record({
    session: fc.constantFrom("a", "b", "c", "日本", "e", "f"),
    key: fc.nat(60),
    seconds: fc.option(fc.nat(12), { freq: 4 }),
    tokens: fc.constantFrom(3000, 9000, 20_000),
    model: fc.option(fc.constantFrom(...MODELS)),
    cacheRead: fc.option(fc.constantFrom(0, 2048)),
    run: fc.constantFrom(null, null, "again"),
    previous: fc.option(fc.nat(60), { freq: 2 }),
    parent: fc.constantFrom(undefined, undefined, "a"),
    project: fc.constantFrom(undefined, "one", "two"),
  })
  .map(({ session, key, seconds, tokens, model, cacheRead, previous, ...more }) => ({
    ...calls(session, [
      { tokens, model, usage: cacheRead === null ? null : { cacheRead, input: tokens - cacheRead } },
    ])[0],
    ...more,
    key: `call-${key}`,
    time: seconds === null ? null : NOON + 100_000 * seconds,
    ids: {
      response: `response-${key}`,
      said: { text: NO_TEXT, edited: false },
      link:
        previous === null
          ? undefined
          : { previous: `response-${previous}`, named: key % 2 === 0, text: NO_TEXT, messages: 1, tokens: 5 },
    },
  }));

const plain = ({ timeline, sessions }) => ({
  timeline: Array.from(timeline, ({ row: _, ...turn }) => turn),
  sessions: sessions.map(({ firstRow: _, ...session }) => session),
});

async function inPartsOf(callsAPart, paths, options) {
  const { trace, ...rest } = await readInputs(paths, { ...options, callsAPart, workers: 1 });
  const spaced = respaced(trace, { turn_gap_seconds: 7.0007, session_gap_seconds: 11 });
  learnCache(spaced);
  const again = respaced(spaced, { turn_gap_seconds: 400, session_gap_seconds: 0 });
  return { ...rest, first: plain(spaced), again: plain(again) };
}

it("calls that are merged in parts give the same turns as when they are merged at once", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.uniqueArray(record, { minLength: 1, size: "medium", selector: ({ key }) => key }), {
        minLength: 1,
        maxLength: 3,
      }),
      async (files) => {
        const paths = files.map(traceFile);
        expect(await inPartsOf(1, paths)).toEqual(await inPartsOf(1e6, paths));
      },
    ),
    { seed: 14, numRuns: 15, endOnFailure: true },
  ));

it("so do the samples", async () =>
  expect(await inPartsOf(1, [SAMPLES])).toEqual(await inPartsOf(1e6, [SAMPLES])));

it.skipIf(!hasData)("so do real logs, with spans and dates", async () => {
  const paths = ["otel", "langfuse", "atif", "pi", "litellm"].map((name) => join(DATA, name));
  const since = Date.parse("2025-06-01");
  expect(await inPartsOf(1, paths, { since })).toEqual(await inPartsOf(1e6, paths, { since }));
});

it("finds the call that two of many sessions share, and learns across chunks", async () => {
  const usage = { input: 1000 };
  const sessions = Array.from({ length: 3000 }, (_, index) => calls(`s${index}`, [{ usage }]));
  const copy = { ...sessions[0][0], session: "t" };
  const long = calls("long", times(9000, { usage, tokens: 1000, model: MODELS[0] }));
  const { trace } = await readInputs([traceFile([...sessions.flat(), ...long, copy])], { callsAPart: 100 });
  learnCache(trace);
  expect([trace.sessions.length, trace.turns.length]).toEqual([3001, 12_000]);
  // Another schedule reads what was learned back from its columns.
  const reread = respaced(trace, { turn_gap_seconds: 1, session_gap_seconds: 1 });
  const learned = ({ turns }) =>
    turns
      .filter((turn) => turn.learned !== null)
      .map((turn) => JSON.stringify([turn.request.id, turn.learned]));
  expect(learned(reread)).toHaveLength(9000);
  expect(learned(reread)).toEqual(learned(trace));
});

it("finds the sessions of a LiteLLM log that is longer than a batch", { timeout: 30_000 }, async () => {
  const rows = Array.from({ length: 4200 }, (_, n) => ({
    call_type: "completion",
    model: "gpt-5",
    request_id: `r${n}`,
    startTime: 1.78e9 + n,
    session_id: `s${n % 2100}`,
    messages: [{ role: "user", content: `Question ${n}` }],
    prompt_tokens: 10,
    completion_tokens: 5,
  }));
  const { sources } = await readTrace([fileWith(jsonl(rows))], { callsAPart: 100 });
  expect([...sources.keys()].sort()).toEqual(
    rows
      .slice(0, 2100)
      .map((row) => row.session_id)
      .sort(),
  );
});
