import {
  CALL_KINDS,
  type CallKind,
  FAILURES,
  type Failure,
  type PromptSignals,
  REPLY_FAULTS,
  type ReplyFault,
  type ReplySignals,
  type TextCounts,
  type ToolResult,
} from "../signals.js";
import type { Usage } from "../usage.js";
import type { ByteReader, ByteWriter } from "./bytes.js";

// The parts that a call and a turn share. Each reader takes its fields in the order that its writer put them.

/** For what few calls have. */
export function writeRare(to: ByteWriter, value: unknown): void {
  to.text(value === undefined ? "" : JSON.stringify(value));
}

export function readRare<Value>(from: ByteReader): Value | undefined {
  const text = from.text();
  return text === "" ? undefined : (JSON.parse(text) as Value);
}

function writeCounts(to: ByteWriter, counts: TextCounts): void {
  to.number(counts.bytes);
  to.number(counts.chars);
  to.number(counts.reasoningCues);
  to.number(counts.codeKeywords);
  to.number(counts.mathMarkers);
}

const readCounts = (from: ByteReader): TextCounts => ({
  bytes: from.number(),
  chars: from.number(),
  reasoningCues: from.number(),
  codeKeywords: from.number(),
  mathMarkers: from.number(),
});

function writeResults(to: ByteWriter, results: ToolResult[]): void {
  to.number(results.length);
  for (const result of results) {
    to.number(result.call);
    to.number(result.tool);
    to.number(CALL_KINDS.indexOf(result.kind));
    to.number(result.target);
    to.number(FAILURES.indexOf(result.failure));
    to.number(+result.testFailure);
    to.number(result.symptom);
  }
}

function readResults(from: ByteReader): ToolResult[] {
  const results = new Array<ToolResult>(from.number());
  for (let index = 0; index < results.length; index++) {
    results[index] = {
      call: from.number(),
      tool: from.number(),
      kind: CALL_KINDS[from.number()] as CallKind,
      target: from.numberOrNull(),
      failure: FAILURES[from.number()] as Failure,
      testFailure: from.number() === 1,
      symptom: from.numberOrNull(),
    };
  }
  return results;
}

export function writePrompt(to: ByteWriter, prompt: PromptSignals): void {
  writeCounts(to, prompt.delta);
  writeCounts(to, prompt.full);
  to.number(prompt.systemLength);
  to.number(+prompt.hasTools);
  to.number(prompt.messages);
  to.number(+prompt.fromUser);
  to.number(+prompt.edited);
  writeResults(to, prompt.toolResults);
  to.number(prompt.opening);
  to.number(prompt.lastReplyBytes);
}

export const readPrompt = (from: ByteReader): PromptSignals => ({
  delta: readCounts(from),
  full: readCounts(from),
  systemLength: from.number(),
  hasTools: from.number() === 1,
  messages: from.number(),
  fromUser: from.number() === 1,
  edited: from.number() === 1,
  toolResults: readResults(from),
  opening: from.number(),
  lastReplyBytes: from.number(),
});

export function writeUsage(to: ByteWriter, usage: Usage | null): void {
  to.number(usage?.input ?? null);
  if (usage === null) return;
  to.number(usage.cacheRead);
  to.number(usage.cacheWrite);
  to.number(usage.cacheWrite1h);
  to.number(usage.output);
  writeRare(to, usage.billing);
}

export function readUsage(from: ByteReader): Usage | null {
  const input = from.numberOrNull();
  if (input === null) return null;
  const usage: Usage = {
    input,
    cacheRead: from.number(),
    cacheWrite: from.number(),
    cacheWrite1h: from.number(),
    output: from.number(),
  };
  const billing = readRare<Usage["billing"]>(from);
  if (billing !== undefined) usage.billing = billing;
  return usage;
}

export function writeReply(to: ByteWriter, reply: ReplySignals | null): void {
  to.number(reply?.bytes ?? null);
  if (reply === null) return;
  to.number(reply.toolCalls);
  to.number(REPLY_FAULTS.indexOf(reply.fault));
}

export function readReply(from: ByteReader): ReplySignals | null {
  const bytes = from.numberOrNull();
  if (bytes === null) return null;
  return { bytes, toolCalls: from.number(), fault: REPLY_FAULTS[from.number()] as ReplyFault };
}
