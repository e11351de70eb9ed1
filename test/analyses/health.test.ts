import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { planSentence } from "../../src/analyses/advise/plan-limits.js";
import { byKey, cli, json, tables } from "../helpers/cli.js";
import { fileWith, folderWith, jsonl } from "../helpers/files.js";

const FAILS = ["pytest", "2 failed"];
const LISTS = ["ls", "a"];

/** A Claude Code session with a call for each command and one more, each of which costs $0.30. */
function session(day, commands) {
  const id = `s${day}`;
  const line = (type, turn, message) => ({
    type,
    sessionId: id,
    timestamp: new Date(Date.UTC(2026, 7, day, 9, turn)).toISOString(),
    message,
  });
  const reply = (turn, content) =>
    line("assistant", turn, {
      id: `${id}-${turn}`,
      model: "claude-sonnet-4-5",
      content,
      usage: { input_tokens: 100_000, output_tokens: 0 },
    });
  return [
    line("user", 0, { content: "Fix it" }),
    ...commands.flatMap(([command, output], turn) => [
      reply(turn, [{ type: "tool_use", id: `${id}-t${turn}`, name: "Bash", input: { command } }]),
      line("user", turn, {
        content: [{ type: "tool_result", tool_use_id: `${id}-t${turn}`, content: output }],
      }),
    ]),
    reply(commands.length, [{ type: "text", text: "Done" }]),
  ];
}

const logOf = (...lines) => fileWith(jsonl(lines.flat()));
const request = { model: "gpt-5", user: "ann@a.example", messages: [{ role: "user", content: "Hi" }] };
const chat = { request, response: { id: "r", usage: { prompt_tokens: 900, completion_tokens: 1 } } };

it("counts each sign over the turns that could show it", async () => {
  const commands = [
    FAILS,
    FAILS,
    ["rm a", "The user doesn't want to proceed"],
    ["git commit -m a", "[main 1234567] a"],
  ];
  const { health } = await tables(["advise", logOf(session(1, commands)), logOf(chat)]);
  expect(byKey(health, "sign")).toMatchObject({
    failed_test_runs: { value: 40, value_low: null, count: 2, turns: 5 },
    interruptions: { value: 0, count: 0 },
    rejected_tool_calls: { value: 20 },
    undone_edits: { value: 0 },
    cost_per_commit: { value: expect.closeTo(1.5), count: 1 },
  });
});

it("knows no sign from a log that cannot show one", async () => {
  const { health, plan_limits } = await tables(["advise", logOf(chat)]);
  expect(health.flatMap(({ value, count }) => [value, count])).toEqual(Array(10).fill(null));
  expect(plan_limits).toBeUndefined();
});

it("says which sign moved across a split", async () => {
  const days = Array.from({ length: 20 }, (_, day) =>
    session(day + 1, day < 10 ? [LISTS, LISTS, LISTS] : [FAILS, FAILS, day % 2 ? FAILS : LISTS]),
  );
  const found = await json(["advise", logOf(...days), "--split", "2026-08-11"]);
  expect(byKey(found.tables.split_health, "sign")).toMatchObject({
    failed_test_runs: { before: 0, after: 62.5, difference: 62.5, changed: true },
    interruptions: { difference: 0, changed: null },
  });
  expect(found.answer.join(" ")).toContain("failed test runs went from 0.00 to 62.50");
});

it("gives the peak and the latest use of a plan's limits", async () => {
  const codex = (id, day, percents) => {
    const line = (type, payload) => ({ timestamp: `2026-08-0${day}T09:00:00Z`, type, payload });
    return logOf(
      line("session_meta", { id }),
      line("turn_context", { model: "gpt-5" }),
      percents.flatMap((used_percent, turn) => [
        line("response_item", { type: "message", role: "assistant", content: `Reply ${turn}` }),
        line("event_msg", {
          type: "token_count",
          info: {
            total_token_usage: { input_tokens: 900 * (turn + 1), output_tokens: turn + 1 },
            last_token_usage: { input_tokens: 900, output_tokens: 1 },
          },
          rate_limits: {
            primary: { window_minutes: 301 - day, used_percent },
            secondary: { window_minutes: 10_080, used_percent: 7 },
          },
        }),
      ]),
    );
  };
  const found = await tables(["advise", codex("a", 2, [10, 20]), codex("b", 1, [80, 5])]);
  expect(found.plan_limits).toMatchObject([
    { window: "5-hour", peak_used: 0.8, latest_used: 0.2 },
    { window: "weekly", peak_used: 0.07, latest_used: 0.07 },
  ]);
  expect(planSentence(found)).toMatch(/80\.0% of its 5-hour limit.*20\.0%.*does not lower what you pay/);
  expect(planSentence({})).toBeNull();
});

it("keeps a logged person's name out of every file, unless it is asked for", async () => {
  const [log, out] = [logOf(chat), folderWith()];
  const traceWith = async (...flags) => (await cli(["ingest", log, "-o", "-", ...flags])).stdout;
  expect(await traceWith()).toMatch(/person-[\w-]{8}/);
  expect(await traceWith("--set", "person_names=true")).toContain("ann@a.example");
  const named = await traceWith("--person", "Bo B", "--set", "person_names=true");
  expect([named.includes("Bo B"), named.includes("ann@")]).toEqual([true, false]);
  const printed = JSON.stringify(await json(["advise", log]));
  await cli(["ingest", log, "-o", join(out, "trace.jsonl")]);
  const written = readdirSync(out).map((name) => readFileSync(join(out, name), "utf8"));
  expect([printed, ...written].map((text) => text.includes("ann@"))).toEqual([false, false]);
});
