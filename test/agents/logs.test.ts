import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, it, onTestFinished } from "vitest";
import { fileWith, folderWith } from "../helpers/files.js";
import { callsInTrace } from "../helpers/runs.js";
import claudeCode from "./harness/agents/claude-code.js";
import codex from "./harness/agents/codex.js";
import geminiCli from "./harness/agents/gemini-cli.js";
import openCode from "./harness/agents/opencode.js";
import pi from "./harness/agents/pi.js";
import qwenCode from "./harness/agents/qwen-code.js";
import { startProvider, totalUsage } from "./harness/provider.js";
import { filler } from "./harness/script.js";
import { User } from "./harness/user.js";

// These are said of any few seconds of logs. They concern the question that was asked, and not the reading.
const STANDING_NOTES = [
  /^Found \d+ files? of/,
  /^The models are the defaults/,
  /are from different providers/,
  /each saving is an upper bound/,
];
const NO_TEXT = /^No text is logged/;

/**
 * The latest `TASK_` word outside the agent's own replies picks a list of replies. A call that asks for a summary is a
 * `compaction`, and any other with under two tools is a `side` call.
 */
function scriptOf(lists) {
  const wordsIn = ({ role, text }) =>
    role === "user" || text.startsWith('{"type":"agent_message","author":"/root",')
      ? (text.match(/TASK_[A-Z]+/g) ?? [])
      : [];
  return ({ blocks, tools }) => {
    const word = blocks.flatMap(wordsIn).at(-1);
    const last = blocks.findLast(({ role }) => role !== "system");
    const asksForSummary =
      last.role === "user" &&
      /summar|state_snapshot/i.test(last.text) &&
      !/notification|Go on with/i.test(last.text);
    if (asksForSummary && (tools.length === 0 || blocks.some(({ role }) => role === "assistant")))
      return {
        purpose: "compaction",
        text: `<state_snapshot><summary>Go on with ${word}.</summary></state_snapshot>`,
      };
    if (tools.length < 2) return { purpose: "side", text: '{"title": "A task"}' };
    return { purpose: word, ...(lists[word]?.shift() ?? { text: "Done." }) };
  };
}

const using = (...tools) => ({ thinking: "This needs a tool.", text: "Trying.", tools });
const atLength = (tokens, ...tools) => ({ text: filler(tokens), tools });

/** A new user, and a way to give the agent prompts. */
async function start(agent, lists) {
  const [user, { url, billed }] = [new User(), await startProvider(scriptOf(lists))];
  const ask = async (prompt, options = {}) => (await user.run(agent, { url, prompt, ...options })).stdout;
  return { user, billed, ask };
}

const purposesOf = (calls) => calls.map(({ purpose }) => purpose).sort();
const countOf = (calls, purpose) => calls.filter((call) => call.purpose === purpose).length;

/** Runs `main` and `advise`. They must find the mock's tokens, but for those of the `unlogged` calls, by purpose. */
async function expectBill(
  { user, billed },
  { inputs = ["--local"], unlogged = [], warned = [], turns } = {},
) {
  const logged = billed.filter(({ purpose }) => !unlogged.includes(purpose));
  expect(purposesOf(billed.filter((call) => !logged.includes(call)))).toEqual(unlogged);
  const [main, advise] = [await user.orca("main", ...inputs), await user.orca("advise", ...inputs)];
  const unexpected = [...main.warnings, ...advise.warnings].filter(
    (warning) => ![...STANDING_NOTES, ...warned].some((known) => known.test(warning)),
  );
  expect(unexpected).toEqual([]);
  for (const warning of warned) expect(main.warnings).toContainEqual(expect.stringMatching(warning));
  const { input, cacheRead, cacheWrite, output } = totalUsage(logged);
  for (const { tables } of [main, advise]) {
    expect(tables.input[0]).toMatchObject({
      turns: turns ?? logged.length,
      skipped_lines: 0,
      input_tokens: input,
      cache_read_tokens: cacheRead,
      cache_write_tokens: cacheWrite,
      output_tokens: output,
    });
  }
  const cost = main.tables.policies.find(({ policy }) => policy === "as-logged").cost_usd;
  expect(cost).toBeGreaterThan(0);
  return cost;
}

async function tracedCalls({ user }) {
  const path = join(folderWith(), "local.trace");
  await user.orca("ingest", "--local", "-o", path);
  return callsInTrace(readFileSync(path, "utf8"));
}

async function expectSubagents(run, count) {
  const subagents = (await tracedCalls(run)).filter(({ subagent, parent }) => subagent && parent);
  expect(new Set(subagents.map(({ session }) => session)).size).toBe(count);
}

const YOLO = { args: ["--yolo"] };

// OpenCode logs no title's call, and Gemini CLI no call that chooses the model.
it.each([
  { agent: claudeCode, unlogged: [] },
  { agent: codex, unlogged: [] },
  { agent: openCode, unlogged: ["side"] },
  { agent: geminiCli, unlogged: ["side"] },
  { agent: pi, unlogged: [] },
  { agent: qwenCode, unlogged: [], options: YOLO },
])("$agent.name: a command that fails, and one that does not", async ({ agent, unlogged, options }) => {
  const run = await start(agent, {
    TASK_MAIN: [using(agent.shell("echo no; exit 3")), using(agent.shell("echo yes"))],
  });
  await run.ask("TASK_MAIN", options);
  await expectBill(run, { unlogged });
  const calls = await tracedCalls(run);
  expect(new Set(calls.map(({ format }) => format))).toEqual(new Set([agent.name]));
  const results = calls.flatMap(({ prompt }) => prompt.toolResults);
  expect(results.map(({ failure }) => failure)).toEqual(["exit", "none"]);
});

describe("claude-code", () => {
  const STREAM = ["--output-format", "stream-json", "--verbose"];
  const JSON_ONLY = ["--output-format", "json"];
  const delegating = () => ({
    TASK_MAIN: [using(claudeCode.subagent("TASK_SUB")), using(claudeCode.subagent("TASK_FORK", "fork"))],
    TASK_SUB: [using(claudeCode.shell("echo sub"))],
    TASK_FORK: [using(claudeCode.shell("echo fork"))],
  });

  /** Keeps each OTLP export on a line, as a collector's file exporter does. */
  async function startCollector() {
    const exports = [];
    const server = createServer(async (request, response) => {
      exports.push(await text(request));
      response.end("{}");
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => server.close());
    const env = {
      CLAUDE_CODE_ENABLE_TELEMETRY: "1",
      OTEL_LOGS_EXPORTER: "otlp",
      OTEL_METRICS_EXPORTER: "otlp",
      OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${server.address().port}`,
    };
    return { env, file: () => fileWith(exports.join("\n")) };
  }

  it("subagents, a compaction and a fork give one bill from transcripts, OTLP logs, streams, or all", async () => {
    const [run, collector] = [await start(claudeCode, delegating()), await startCollector()];
    const env = { ...collector.env, CLAUDE_CODE_FORK_SUBAGENT: "1" };
    const outputs = [
      await run.ask("TASK_MAIN", { env, args: STREAM }),
      await run.ask("/compact", { env, args: ["--continue", ...STREAM] }),
      await run.ask("TASK_MORE", { env, args: ["--continue", ...STREAM, "--include-partial-messages"] }),
      await run.ask("TASK_MORE", { env, args: ["--continue", "--fork-session", ...STREAM] }),
    ];
    expect(["TASK_SUB", "TASK_FORK", "compaction"].map((one) => countOf(run.billed, one))).toEqual([2, 2, 1]);
    const streams = outputs.map((output) => fileWith(output));
    const costs = [
      await expectBill(run),
      await expectBill(run, { inputs: [collector.file()], warned: [NO_TEXT] }),
      await expectBill(run, { inputs: streams }),
      await expectBill(run, { inputs: ["--local", collector.file(), ...streams] }),
    ];
    const { total_cost_usd: own } = JSON.parse(outputs.at(-1).trim().split("\n").at(-1));
    for (const cost of costs) expect(cost).toBeCloseTo(own, 6);
    await expectSubagents(run, 2);
  });

  it("a compaction that comes by itself", async () => {
    const run = await start(claudeCode, {
      TASK_MAIN: [30_000, 30_000, 100].map((tokens) => atLength(tokens, claudeCode.shell("echo on"))),
    });
    await run.ask("TASK_MAIN", { env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: "100000" } });
    expect(countOf(run.billed, "compaction")).toBeGreaterThan(0);
    await expectBill(run);
  });

  it("a result with no stream has the tokens, and is said to have no more", async () => {
    const run = await start(claudeCode, delegating());
    const env = { CLAUDE_CODE_FORK_SUBAGENT: "1" };
    const result = fileWith(await run.ask("TASK_MAIN", { env, args: JSON_ONLY }));
    const warned = [/^Only totals are logged/, /^No time is logged/, NO_TEXT];
    await expectBill(run, { inputs: [result], warned, turns: expect.any(Number) });
    await expectBill(run, { inputs: ["--local", result] });
  });
});

describe("codex", () => {
  const tool = (name, input) => using({ namespace: "collaboration", name, input });
  const spawn = (message, fork_turns) =>
    tool("spawn_agent", { message, fork_turns, task_name: message.toLowerCase() });
  const wait = tool("wait_agent", { timeout_ms: 60_000 });

  it("a subagent, and a forked one that answers within a second", async () => {
    const run = await start(codex, {
      TASK_MAIN: [spawn("TASK_SUB", "none"), wait, spawn("TASK_FORK", "all"), wait],
      TASK_SUB: [using(codex.shell("echo sub"))],
      TASK_FORK: [using(codex.shell("echo fork"))],
    });
    await run.ask("TASK_MAIN");
    expect(["TASK_SUB", "TASK_FORK"].map((one) => countOf(run.billed, one))).toEqual([2, 2]);
    await expectBill(run);
    await expectSubagents(run, 2);
  });

  it("a compaction", async () => {
    const run = await start(codex, { TASK_MAIN: [atLength(9000, codex.shell("echo on"))] });
    await run.ask("TASK_MAIN", { args: ["-c", "model_auto_compact_token_limit=15000"] });
    expect(countOf(run.billed, "compaction")).toBe(1);
    await expectBill(run);
  });
});

it("opencode: a subagent, a compaction and a fork, with one title that is logged nowhere", async () => {
  const run = await start(openCode, {
    TASK_MAIN: [using(openCode.subagent("TASK_SUB")), atLength(30_000, openCode.shell("echo on"))],
    TASK_SUB: [using(openCode.shell("echo sub"))],
  });
  const models = { "claude-sonnet-4-6": { limit: { context: 40_000, output: 8000 } } };
  run.user.write(".config/opencode/opencode.json", { provider: { anthropic: { models } } });
  await run.ask("TASK_MAIN");
  await run.ask("TASK_MORE", { args: ["--continue", "--fork"] });
  expect(countOf(run.billed, "compaction")).toBe(1);
  await expectBill(run, { unlogged: ["side"] });
  await expectSubagents(run, 1);
});

describe("gemini-cli", () => {
  it("a subagent, with a call to choose each one's model that is logged nowhere", async () => {
    const run = await start(geminiCli, {
      TASK_MAIN: [using({ name: "invoke_agent", input: { agent_name: "generalist", prompt: "TASK_SUB" } })],
      TASK_SUB: [
        using(geminiCli.shell("echo sub")),
        using({ name: "complete_task", input: { result: { response: "Found." } } }),
      ],
    });
    await run.ask("TASK_MAIN", YOLO);
    await expectBill(run, { unlogged: ["side", "side"] });
    await expectSubagents(run, 1);
  });

  it("a compaction, whose two calls are logged nowhere", async () => {
    const run = await start(geminiCli, { TASK_MAIN: [atLength(20_000)], TASK_MORE: [atLength(4000)] });
    run.user.write(".gemini/settings.json", { model: { compressionThreshold: 0.02 } });
    await run.ask("TASK_MAIN");
    for (const prompt of ["TASK_MORE", "TASK_LAST"]) await run.ask(prompt, { args: ["--resume", "latest"] });
    await expectBill(run, { unlogged: ["compaction", "compaction", "side", "side", "side"] });
  });
});

describe("pi", () => {
  it("a compaction", async () => {
    const run = await start(pi, { TASK_MAIN: [9000, 9000].map((n) => atLength(n, pi.shell("echo on"))) });
    run.user.write(".pi/agent/settings.json", {
      compaction: { reserveTokens: 985_000, keepRecentTokens: 100 },
    });
    await run.ask("TASK_MAIN");
    expect(countOf(run.billed, "compaction")).toBe(1);
    await expectBill(run);
  });

  it("a call that keeps the cache warm during a slow command", async () => {
    const run = await start(pi, {
      TASK_MAIN: [atLength(20_000, pi.shell("true")), using(pi.shell("sleep 4"))],
    });
    // pi warms the cache ten seconds before it expires.
    const modelOverrides = { "claude-opus-5-5": { promptCache: { short: 13 } } };
    run.user.write(".pi/agent/models.json", { providers: { anthropic: { modelOverrides } } });
    await run.ask("TASK_MAIN");
    expect(run.billed.some(({ body }) => body.max_tokens < 100)).toBe(true);
    await expectBill(run);
  });
});

describe("qwen-code", () => {
  const subagent = (prompt, subagent_type) =>
    using({ name: "agent", input: { description: "Look", prompt, subagent_type, run_in_background: false } });

  it("a subagent and a forked one", async () => {
    const run = await start(qwenCode, {
      TASK_MAIN: [subagent("TASK_SUB", "general-purpose"), subagent("TASK_FORK", "fork")],
      TASK_SUB: [using(qwenCode.shell("echo sub"))],
      TASK_FORK: [using(qwenCode.shell("echo fork"))],
    });
    await run.ask("TASK_MAIN", YOLO);
    await expectBill(run);
    await expectSubagents(run, 2);
  });

  it("a compaction, with a command's safety check that is logged nowhere", async () => {
    const run = await start(qwenCode, { TASK_MAIN: [atLength(9000, qwenCode.shell("echo no; exit 3"))] });
    await run.ask("TASK_MAIN");
    await run.ask("/compress", { args: ["--continue"] });
    await run.ask("TASK_MORE", { args: ["--continue"] });
    expect(countOf(run.billed, "compaction")).toBe(1);
    await expectBill(run, { unlogged: ["side"] });
  });
});
