import { promptTokensOf } from "../../../src/trace/usage.js";
import { jsonl } from "../../helpers/files.js";
import { otlp, span } from "../../helpers/spans.js";
import type { Builder } from "../script.js";
import { chatRequest, chatResponse } from "../script-as-chat.js";

export default {
  format: "otel",
  holds: { toolCalls: true, usage: true, cacheWrites: true, times: true },
  files: (script) => ({
    "root.json": JSON.stringify(otlp(span(1, null, { "session.id": script.id }))),
    "calls.jsonl": jsonl(
      script.turns.map((turn, index) => {
        const attributes = {
          "openinference.span.kind": "LLM",
          "llm.model_name": script.model,
          "input.value": JSON.stringify(chatRequest(script, index)),
          "output.value": JSON.stringify(chatResponse(script, turn)),
          "llm.token_count.prompt": promptTokensOf(turn.usage),
          "llm.token_count.prompt_details.cache_read": turn.usage.cacheRead,
          "llm.token_count.prompt_details.cache_write": turn.usage.cacheWrite,
          "llm.token_count.completion": turn.usage.output,
        };
        return otlp(span(index + 2, 1, attributes, { startTimeUnixNano: `${turn.startedAt}000000` }));
      }),
    ),
  }),
} satisfies Builder;
