import { join } from "node:path";
import { expect, test } from "vitest";
import { runAdvise } from "../../src/analyses/advise/index.js";
import { missingBillFindings } from "../../src/analyses/input/missing-bill.js";
import { runComparison } from "../../src/analyses/main/index.js";
import { json } from "../helpers/cli.js";
import { fileWith, folderWith, jsonl } from "../helpers/files.js";
import { calls, contextWith } from "../helpers/runs.js";

// Opus 4.6 costs $5 a million tokens in, and $25 out.
const turn = (output, bytes = 0) => ({
  model: "claude-opus-4-6",
  tokens: 10_000,
  output,
  usage: { input: 10_000 },
  reply: { bytes, toolCalls: 0, fault: "none" },
});
const withGaps = (records, gaps) => {
  const context = contextWith(records);
  context.trace.gaps = { subagents: 0, shortSessions: 0, shortfall: 0, ...gaps };
  return context;
};
const estimates = (context) =>
  missingBillFindings(context).tables?.missing_bill.map(({ cause, estimate_usd }) => [
    cause,
    +estimate_usd.toFixed(6),
  ]);

test("a placeholder's output is estimated from its text, and an unfinished call's from the finished ones", () => {
  const [finished, placeholder, unfinished] = calls("s", [turn(1000, 100), turn(1, 8004), turn(1, 10)]);
  // 8,004 bytes are 2,001 tokens, so 2,000 are missing there, and 999 from the last.
  expect(estimates(withGaps([finished, placeholder, { ...unfinished, unfinished: true }]))).toEqual([
    ["output", 0.074975],
  ]);
  expect(estimates(withGaps([finished]))).toBeUndefined();
});

test("a missing subagent costs what the logged ones did, or else ten calls", () => {
  const main = calls("s", [turn(0), turn(0)]);
  const subagent = calls("sub", [turn(0), turn(0), turn(0)]).map((call) => ({ ...call, subagent: true }));
  expect(estimates(withGaps([...main, ...subagent], { subagents: 2 }))).toEqual([["subagents", 0.3]]);
  expect(estimates(withGaps(main, { subagents: 2 }))).toEqual([["subagents", 1]]);
});

test("the estimate stands right after the bill, and an agent's own total is not added to the others", async () => {
  const context = withGaps(calls("s", [turn(0)]), { subagents: 1, shortSessions: 1, shortfall: 0.4 });
  for (const { answer } of [await runAdvise(context, { policies: [] }), await runComparison(context, [])])
    expect(answer.join("\n")).toMatch(
      / cost \$0\.0500 .*\nThe real bill is higher by an estimated \$0\.5000/,
    );
});

test("a stream that was cut before any usage is simulated", () => {
  const [cut] = calls("s", [{ model: "gpt-5", tokens: 1000, output: 100 }]);
  // GPT-5 costs $1.25 a million tokens in, and $10 out.
  expect(estimates(withGaps([{ ...cut, unfinished: true }]))).toEqual([["cut_streams", 0.00225]]);
});

test("a stream that a gateway logged only in part has the output that it carried", async () => {
  const opening = { id: "m", type: "message", role: "assistant", model: "claude-opus-4-6", content: [] };
  const events = [
    { type: "message_start", message: { ...opening, usage: { input_tokens: 50, output_tokens: 1 } } },
    {
      type: "content_block_delta",
      index: 0,
      delta: { type: "thinking_delta", thinking: " word".repeat(500) },
    },
  ];
  const request = { model: opening.model, messages: [{ role: "user", content: "Go." }] };
  const { tables, warnings } = await json(["main", fileWith(jsonl([{ request, response: events }]))]);
  expect(tables.input[0].output_tokens).toBe(500);
  expect(warnings.join()).toContain("The final usage of 1 call was never logged");
});

test("a short span is a note of its table, and no warning", async () => {
  const context = contextWith(calls("s", [turn(0), { ...turn(0), seconds: 60 }]));
  const { answer, warnings, notes } = await runComparison(context, []);
  expect(notes.policies.join()).toContain("less than a day");
  expect([...answer, ...warnings].join()).not.toContain("30 days");
});

test.each([
  [[], 2],
  [["--since", "2026-08-10"], 1],
])("a trace made with %j lacks the same subagents as its logs", async (dates, missing) => {
  const lines = ["01", "20"].flatMap((day) => {
    const common = { sessionId: `s${day}`, timestamp: `2026-08-${day}T12:00:00Z` };
    const call = { type: "tool_use", id: `t${day}`, name: "Task", input: {} };
    const usage = { input_tokens: 10_000, output_tokens: 100 };
    const reply = { id: `m${day}`, role: "assistant", model: "claude-opus-4-6", content: [call], usage };
    const result = { type: "tool_result", tool_use_id: call.id, content: "Done." };
    return [
      { ...common, type: "assistant", uuid: `a${day}`, parentUuid: null, message: reply },
      {
        ...common,
        type: "user",
        uuid: `u${day}`,
        parentUuid: `a${day}`,
        message: { role: "user", content: [result] },
        toolUseResult: { agentId: `x${day}`, status: "completed", totalTokens: 5000, totalToolUseCount: 1 },
      },
    ];
  });
  const [log, trace] = [fileWith(jsonl(lines)), join(folderWith(), "trace.jsonl")];
  await json(["ingest", log, "-o", trace, ...dates]);
  for (const input of [[log, ...dates], [trace]])
    expect((await json(["main", ...input])).tables.missing_bill).toMatchObject([
      { cause: "subagents", count: missing, estimate_usd: expect.closeTo(missing * 0.525, 9) },
    ]);
});
