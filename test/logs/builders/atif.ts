import { promptTokensOf } from "../../../src/trace/usage.js";
import type { Builder } from "../script.js";
import { chatTools, iso } from "../script-as-chat.js";

export default {
  format: "atif",
  holds: { toolCalls: true, usage: true, cacheWrites: true, times: true },
  files: (script) => ({
    "trajectory.json": JSON.stringify({
      schema_version: "ATIF-v1.7",
      session_id: script.id,
      agent: { name: "agent", model_name: script.model, tool_definitions: chatTools(script) },
      steps: [
        { source: "system", message: script.system },
        ...script.turns.flatMap(({ user, text, calls, usage, startedAt }, n) => [
          ...(user === null ? [] : [{ source: "user", message: user }]),
          {
            source: "agent",
            timestamp: iso(startedAt),
            message: text,
            tool_calls: calls.map(({ id, command }) => ({
              tool_call_id: id,
              function_name: "bash",
              arguments: { command },
            })),
            observation: {
              results: script.turns[n + 1]?.results.map(({ id, text }) => ({
                source_call_id: id,
                content: text,
              })),
            },
            metrics: {
              prompt_tokens: promptTokensOf(usage),
              cached_tokens: usage.cacheRead,
              completion_tokens: usage.output,
              extra: { cache_creation_input_tokens: usage.cacheWrite },
            },
          },
        ]),
      ],
    }),
  }),
} satisfies Builder;
