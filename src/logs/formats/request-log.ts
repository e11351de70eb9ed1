import { yesOrNo } from "../../labels/kinds.js";
import { readPrompt } from "../../messages/index.js";
import { roleOf } from "../../messages/roles.js";
import { headerOf, headersOf } from "../../signals/request-identity.js";
import { BadRecord } from "../../support/errors.js";
import {
  asCount,
  asId,
  asObject,
  asObjects,
  isObject,
  type JsonObject,
  parseEmbedded,
} from "../../support/json.js";
import type { Label } from "../../trace/label.js";
import { withBilling } from "../../trace/usage.js";
import type { Reader, Sink } from "../reader.js";
import { hasFailed } from "../request-status.js";
import { Requests } from "../requests.js";
import { applySizes } from "../stated-sizes.js";
import { readHeldReply } from "../stream-end.js";
import { asTime } from "../time.js";

const REQUEST_FIELDS = ["model", "max_tokens", "stream", "temperature", "prompt_cache_key"];

/** A chat body and a conversation both have `messages`; a body has no id and still awaits its reply. */
function isBareBody(record: JsonObject): boolean {
  if (!Array.isArray(record.messages)) {
    // Data sets and other logs have an `input` or `contents` too.
    const items = asObjects(record.contents ?? record.input);
    const hasTurns = items.some((item) => "parts" in item || roleOf(item.role) !== null || "call_id" in item);
    return (
      hasTurns ||
      (typeof record.input === "string" &&
        !("output" in record) &&
        !/embed/i.test(String(record.model)) &&
        readPrompt(record) !== null)
    );
  }
  const roles = asObjects(record.messages).map((message) => roleOf(message.role));
  if (record.id !== undefined || !roles.includes("user") || roles.at(-1) === "assistant") return false;
  return (
    !roles.includes("assistant") ||
    REQUEST_FIELDS.some((field) => field in record) ||
    "session_id" in asObject(record.metadata)
  );
}

export function labelOf(label: unknown): Label | null {
  if ((label ?? "") === "") return null;
  if (!isObject(label) || (!("needs_strong" in label) && Object.keys(label).length > 0))
    throw new BadRecord("it has no needs_strong");
  if ((label.needs_strong ?? "") === "") return null;
  const written = JSON.stringify(label.needs_strong);
  const needsStrong = yesOrNo(written.replaceAll('"', ""));
  if (needsStrong === null)
    throw new BadRecord(`its needs_strong is ${written.slice(0, 40)}; write true or false`);
  return {
    needsStrong,
    fromTurn: asCount(label.from_turn) || null,
    toTurn: asCount(label.to_turn) || undefined,
    group: asId(label.group),
    archetype: asId(label.archetype),
    reviewedTurn: null,
  };
}

/** A mistake in a label costs the label, not the call. */
function labelOrWarning(label: unknown, sink: Sink): Label | null {
  try {
    return labelOf(label);
  } catch (error) {
    if (!(error instanceof BadRecord)) throw error;
    sink.warn(`A label was left out, and its call kept: ${error.message}`);
    return null;
  }
}

/** Some loggers keep the whole HTTP request, with the body inside. */
function bodyOf(request: JsonObject): JsonObject {
  return asObject(parseEmbedded(request.body ?? request));
}

function recognises(record: JsonObject): boolean {
  const request = parseEmbedded(record.request);
  if (!isObject(request)) return isBareBody(record);
  // Web servers log a `request` too.
  const body = bodyOf(request);
  return ["model", "messages", "contents"].some((field) => field in body) || readPrompt(body) !== null;
}

function readRecord(record: JsonObject, requests: Requests, sink: Sink): void {
  const request = asObject(parseEmbedded(record.request ?? record));
  const body = bodyOf(request);
  const response = parseEmbedded(record.response) ?? record.response;
  const prompt = readPrompt(body);
  if (prompt === null) throw new BadRecord("its request has no messages, input or contents");
  const held = hasFailed(record, response) ? null : readHeldReply(response);
  if (held === null || held.failed || (record.error && !held.reply)) {
    sink.unbilled();
    return;
  }
  const { reply, estimatedOutput } = held;
  if (reply === null && response)
    sink.warn("A response is of no known API, so its tokens were counted from the request");
  // A line of OpenAI's Batch API, whose responses do not name that tier.
  if (reply?.usage && "custom_id" in request && "url" in request)
    reply.usage = withBilling(reply.usage, { tier: "batch" });
  const headers = headersOf(record.headers ?? request.headers);
  const logged = {
    id: asId(record.request_id) ?? headerOf(headers, "x-request-id"),
    time: asTime(record.timestamp ?? request.timestamp),
    headers,
    body,
    prompt,
    reply,
    estimatedOutput,
    label: labelOrWarning(record.label, sink),
  };
  sink.call(requests.recordOf(logged, "request-log", (call) => applySizes(call, record.sizes)));
}

export const requestLog: Reader = {
  recognises,
  open(sink) {
    const requests = new Requests(sink);
    return { read: (record) => readRecord(record, requests, sink) };
  },
};
