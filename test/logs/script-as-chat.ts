import { promptTokensOf } from "../../src/trace/usage.js";
import type { Script, ScriptTurn } from "./script.js";

// A script's parts as Chat Completions writes them, which several formats embed.

export const iso = (time: number) => new Date(time).toISOString();

export const chatTools = ({ declaresTools }: Script) =>
  declaresTools ? [{ type: "function", function: { name: "bash" } }] : undefined;

export const chatInput = ({ results, user }: ScriptTurn) => [
  ...results.map(({ id, text }) => ({ role: "tool", tool_call_id: id, content: text })),
  ...(user === null ? [] : [{ role: "user", content: user }]),
];

export const chatReply = ({ text, calls }: ScriptTurn) => ({
  role: "assistant",
  content: text,
  tool_calls: calls.map(({ id, command }) => ({
    id,
    type: "function",
    function: { name: "bash", arguments: JSON.stringify({ command }) },
  })),
});

export const chatMessages = ({ system, turns }: Script) => [
  { role: "system", content: system },
  ...turns.flatMap((turn) => [...chatInput(turn), chatReply(turn)]),
];

/** The request of the turn at `index`. */
export const chatRequest = (script: Script, index: number) => ({
  model: script.model,
  tools: chatTools(script),
  messages: chatMessages({ ...script, turns: script.turns.slice(0, index + 1) }).slice(0, -1),
});

export const chatResponse = ({ model }: Script, turn: ScriptTurn) => ({
  id: turn.id,
  model,
  created: turn.startedAt / 1000,
  choices: [{ message: chatReply(turn), finish_reason: turn.calls.length > 0 ? "tool_calls" : "stop" }],
  usage: {
    prompt_tokens: promptTokensOf(turn.usage),
    completion_tokens: turn.usage.output,
    prompt_tokens_details: { cached_tokens: turn.usage.cacheRead, cache_write_tokens: turn.usage.cacheWrite },
  },
});
