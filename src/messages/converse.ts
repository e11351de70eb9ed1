import { sum } from "d3-array";
import { asCount, asId, asObject, asObjects, isObject, type JsonObject } from "../support/json.js";
import { withBilling } from "../trace/usage.js";
import { tierOf } from "./billing.js";
import { assistantMessage } from "./chat.js";
import type { Dialect, Reply } from "./types.js";

function reply(response: JsonObject): Reply | null {
  const usage = asObject(response.usage);
  const { message } = asObject(response.output);
  if (usage.inputTokens === undefined && !isObject(message)) return null;
  const cacheWrite = asCount(usage.cacheWriteInputTokens);
  const forAnHour = asObjects(usage.cacheDetails).filter(({ ttl }) => ttl === "1h");
  const tokens = {
    input: asCount(usage.inputTokens),
    cacheRead: asCount(usage.cacheReadInputTokens),
    cacheWrite,
    cacheWrite1h: Math.min(
      cacheWrite,
      sum(forAnHour, (write) => asCount(write.inputTokens)),
    ),
    output: asCount(usage.outputTokens),
  };
  return {
    id: asId(asObject(response.ResponseMetadata).RequestId ?? asObject(response.$metadata).requestId),
    model: asId(response.modelId ?? response.model),
    message: isObject(message) ? assistantMessage(message) : null,
    truncated: response.stopReason === "max_tokens",
    usage:
      usage.inputTokens === undefined
        ? null
        : withBilling(tokens, { tier: tierOf(asObject(response.serviceTier).type) }),
    total: usage.totalTokens,
  };
}

/** Bedrock's Converse API. Its requests have `messages`, which `chat` reads. */
export const converse: Dialect = { messages: () => null, reply };
