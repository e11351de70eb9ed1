import { CALL_SOURCES, type CallIds, type CallRecord, HANDLINGS, LOG_FORMATS } from "./call.js";
import { fieldsOf } from "./columns/table.js";
import { ENDINGS, SEGMENT_KINDS, SEGMENT_SOURCES, type Segment } from "./segments.js";
import { CALL_KINDS, FAILURES, ID_SOURCES, NO_TEXT, REPLY_FAULTS, type ToolResult } from "./signals.js";
import type { ExtraCall } from "./usage.js";

// The columns of a trace. Its file, the cache and what threads share all follow from these. A new field is a line
// here, and one in rows.ts that reads it.

const { count, amount, flag, name, id, choice, json } = fieldsOf<CallRecord>();

const NO_USAGE = { input: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, output: 0 };

/** What a turn keeps of its call. */
export const TURNS = {
  key: id((call) => call.key),
  id_source: choice(ID_SOURCES, (call) => call.idSource, "explicit"),
  time: amount((call) => call.time),
  model: name((call) => call.model),
  billed: flag((call) => call.usage !== null),
  input: count((call) => call.usage?.input),
  cache_read: count((call) => call.usage?.cacheRead),
  cache_write: count((call) => call.usage?.cacheWrite),
  cache_write_1h: count((call) => call.usage?.cacheWrite1h),
  output: count((call) => call.usage?.output),
  has_terms: flag((call) => call.usage?.billing !== undefined),
  tier: name((call) => call.usage?.billing?.tier),
  region: name((call) => call.usage?.billing?.region),
  host: name((call) => call.usage?.billing?.host),
  searches: amount((call) => call.usage?.billing?.searches),
  image_tokens: amount((call) => call.usage?.billing?.imageTokens),
  extras: json<ExtraCall[]>((call) => call.usage?.billing?.extras, [{ model: null, usage: NO_USAGE }]),
  stated_usd: amount((call) => call.usage?.billing?.reportedCost),
  prompt_tokens: count((call) => call.promptTokens),
  output_tokens: amount((call) => call.outputTokens),
  max_tokens: amount((call) => call.maxTokens),
  uncached: flag((call) => call.uncached),
  unfinished: flag((call) => call.unfinished),
  effort: name((call) => call.effort),
  plan_used: json<[number, number][]>((call) => call.planUsed, [[0]]),
  asked_tier: choice(["strong", "base"], (call) => call.ask.tier),
  asked_once: flag((call) => call.ask.once),
  handling: choice(HANDLINGS, (call) => call.handling),
  shadow_model: name((call) => call.shadowModel),
  segments: count((call) => call.segments?.length),
};

/** These fields can link a call to one of another session. */
export const TIES = {
  key: TURNS.key,
  time: TURNS.time,
  prompt_tokens: TURNS.prompt_tokens,
  output_tokens: TURNS.output_tokens,
  format: choice(LOG_FORMATS, (call) => call.format, "request-log"),
  arm: name((call) => call.arm),
  session: name((call) => call.session),
  parent: name((call) => call.parent),
  history_so_far: id((call) => call.history?.soFar),
  history_whole: name((call) => call.history?.whole),
  response: id((call) => call.ids?.response),
  link: json<CallIds["link"]>((call) => call.ids?.link, {
    previous: "",
    named: false,
    text: NO_TEXT,
    messages: 0,
    tokens: 0,
  }),
};

export const CALLS = {
  ...TURNS,
  ...TIES,
  run: name((call) => call.run),
  subagent: flag((call) => call.subagent),
  project: name((call) => call.project),
  person: name((call) => call.person),
  source: choice(CALL_SOURCES, (call) => call.source),
  failed_status: amount((call) => call.failedStatus),
  one_hour_cache: flag((call) => call.oneHourCache),
  has_ids: flag((call) => call.ids !== undefined),
  sent: amount((call) => call.ids?.sent),
  said: json<CallIds["said"]>((call) => call.ids?.said, { text: NO_TEXT, edited: false }),
  labelled: flag((call) => call.label !== null),
  needs_strong: flag((call) => call.label?.needsStrong),
  from_turn: amount((call) => call.label?.fromTurn),
  to_turn: amount((call) => call.label?.toTurn),
  group: name((call) => call.label?.group),
  archetype: name((call) => call.label?.archetype),
  reviewed_turn: amount((call) => call.label?.reviewedTurn),
};

/** A call, as routing sees it. */
export const SIGNALS = {
  delta_bytes: count(({ prompt }) => prompt.delta.bytes),
  delta_chars: count(({ prompt }) => prompt.delta.chars),
  delta_cues: count(({ prompt }) => prompt.delta.reasoningCues),
  delta_code: count(({ prompt }) => prompt.delta.codeKeywords),
  delta_math: count(({ prompt }) => prompt.delta.mathMarkers),
  full_bytes: count(({ prompt }) => prompt.full.bytes),
  full_chars: count(({ prompt }) => prompt.full.chars),
  full_cues: count(({ prompt }) => prompt.full.reasoningCues),
  full_code: count(({ prompt }) => prompt.full.codeKeywords),
  full_math: count(({ prompt }) => prompt.full.mathMarkers),
  system_length: count(({ prompt }) => prompt.systemLength),
  messages: count(({ prompt }) => prompt.messages),
  opening: count(({ prompt }) => prompt.opening),
  has_tools: flag(({ prompt }) => prompt.hasTools),
  from_user: flag(({ prompt }) => prompt.fromUser),
  edited: flag(({ prompt }) => prompt.edited),
  last_reply_bytes: count(({ prompt }) => prompt.lastReplyBytes),
  tool_results: count(({ prompt }) => prompt.toolResults.length),
  reply_bytes: amount(({ reply }) => reply?.bytes),
  reply_tool_calls: count(({ reply }) => reply?.toolCalls),
  reply_fault: choice(REPLY_FAULTS, ({ reply }) => reply?.fault, "none"),
};

const result = fieldsOf<ToolResult>();

/**
 * Holds the tool results of all calls, in the calls' order. `tool_results` in `signals` says how many each call has.
 */
export const TOOL_RESULTS = {
  call: result.count((own) => own.call),
  tool: result.count((own) => own.tool),
  kind: result.choice(CALL_KINDS, (own) => own.kind, "other"),
  target: result.amount((own) => own.target),
  failure: result.choice(FAILURES, (own) => own.failure, "none"),
  test_failure: result.flag((own) => own.testFailure),
  symptom: result.amount((own) => own.symptom),
};

const segment = fieldsOf<Segment>();

/** Holds the segments of all calls, in the calls' order. `segments` in `calls` says how many each call has. */
export const SEGMENTS = {
  kind: segment.choice(SEGMENT_KINDS, (own) => own.kind, "text"),
  source: segment.choice(SEGMENT_SOURCES, (own) => own.source, "model"),
  tool: segment.name((own) => own.tool),
  bytes: segment.count((own) => own.bytes),
  tokens: segment.amount((own) => own.tokens),
  target: segment.amount((own) => own.target),
  ending: segment.choice(ENDINGS, (own) => own.ending, "ok"),
};
