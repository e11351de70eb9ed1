import { promptTokensOf } from "../../../src/trace/usage.js";
import { jsonl } from "../../helpers/files.js";
import type { Builder, ScriptTurn } from "../script.js";
import { iso } from "../script-as-chat.js";

const line = (type, time, payload) => ({ timestamp: iso(time), type, payload });

function lines({ results, user, text, calls, usage, startedAt, endedAt }: ScriptTurn) {
  const input = [
    ...results.map(({ id, text }) => ({ type: "function_call_output", call_id: id, output: text })),
    ...(user === null ? [] : [{ type: "message", role: "user", content: user }]),
  ];
  const reply = [
    { type: "message", role: "assistant", content: text },
    ...calls.map(({ id, command }) => ({
      type: "function_call",
      call_id: id,
      name: "shell",
      arguments: JSON.stringify({ command }),
    })),
  ];
  const last_token_usage = {
    input_tokens: promptTokensOf(usage),
    cached_input_tokens: usage.cacheRead,
    cache_write_input_tokens: usage.cacheWrite,
    output_tokens: usage.output,
  };
  return [
    ...input.map((item) => line("response_item", startedAt, item)),
    ...reply.map((item) => line("response_item", endedAt, item)),
    line("event_msg", endedAt, { type: "token_count", info: { last_token_usage } }),
  ];
}

export default {
  format: "codex",
  holds: { toolCalls: true, usage: true, cacheWrites: true, times: true },
  files: ({ id, model, turns }) => ({
    "rollout.jsonl": jsonl([
      line("session_meta", turns[0].startedAt, { id }),
      line("turn_context", turns[0].startedAt, { model }),
      ...turns.flatMap(lines),
    ]),
  }),
} satisfies Builder;
