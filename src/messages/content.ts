import { BadRecord } from "../support/errors.js";
import { asCount, asObject, asText, isObject, type JsonObject, parseEmbedded } from "../support/json.js";
import type { Usage } from "../trace/usage.js";
import type { AssistantMessage, Message, ToolCall } from "./types.js";

/** The text of a string or a list of parts. Images and thinking blocks have none. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return asText(content);
  let joined = "";
  for (const part of content) {
    const text = asText(isObject(part) ? part.text : part);
    if (text !== "") joined = joined === "" ? text : `${joined}\n${text}`;
  }
  return joined;
}

// Claude Code's first block changes with each request. The API takes it out, so it is no part of the prompt.
const ATTRIBUTION = /^x-anthropic-billing-header:(?:[ \t]*[\w-]+=[^;\s]*;?)*\s*/;

export function systemMessages(content: unknown): Message[] {
  const text = textOf(content).replace(ATTRIBUTION, "");
  return text === "" ? [] : [{ role: "system", text }];
}

/** A call whose arguments come as a JSON string. */
export function functionCall(id: unknown, { name, arguments: raw }: JsonObject): ToolCall {
  const input = raw === "" ? {} : parseEmbedded(raw ?? {});
  return { id: asText(id), name: asText(name), input: input ?? raw, malformed: input === undefined };
}

/** Joins the pieces that one response was logged in. */
export function extendReply(reply: AssistantMessage, piece: AssistantMessage): AssistantMessage {
  const text = reply.text && piece.text ? `${reply.text}\n${piece.text}` : reply.text || piece.text;
  return { role: "assistant", text, calls: [...reply.calls, ...piece.calls] };
}

/** For every API but Anthropic's: the prompt count includes the cached tokens. */
export function inclusiveUsage(counts: {
  prompt: unknown;
  read: unknown;
  written?: unknown;
  /** Anthropic's breakdown of the writes, as gateways pass it on. */
  writes?: unknown;
  output: unknown;
}): Usage {
  const cacheRead = asCount(counts.read);
  const cacheWrite = asCount(counts.written);
  const prompt = asCount(counts.prompt);
  if (cacheRead > prompt) throw new BadRecord("its usage has more cached tokens than prompt tokens");
  return {
    // Older LiteLLM releases leave Anthropic's writes out of the prompt count.
    input: prompt - cacheRead - (cacheRead + cacheWrite > prompt ? 0 : cacheWrite),
    cacheRead,
    cacheWrite,
    cacheWrite1h: hourWrites(counts.writes, cacheWrite),
    output: asCount(counts.output),
  };
}

export function hourWrites(breakdown: unknown, written: number): number {
  return Math.min(written, asCount(asObject(breakdown).ephemeral_1h_input_tokens));
}
