/** The counts are raw, so that the score's weights and caps can change without reading the text again. */
export interface TextCounts {
  bytes: number;
  chars: number;
  reasoningCues: number;
  codeKeywords: number;
  mathMarkers: number;
}

export const NO_TEXT: TextCounts = Object.freeze({
  bytes: 0,
  chars: 0,
  reasoningCues: 0,
  codeKeywords: 0,
  mathMarkers: 0,
});

export function addCounts(a: TextCounts, b: TextCounts): TextCounts {
  return {
    bytes: a.bytes + b.bytes,
    chars: a.chars + b.chars,
    reasoningCues: a.reasoningCues + b.reasoningCues,
    codeKeywords: a.codeKeywords + b.codeKeywords,
    mathMarkers: a.mathMarkers + b.mathMarkers,
  };
}

export const CALL_KINDS = ["other", "read", "edit", "test", "run"] as const;
export type CallKind = (typeof CALL_KINDS)[number];

/**
 * Failures are listed mildest first. An `error` is a traceback, a timeout or an error flag, and `fatal` is running out
 * of memory or a refused connection.
 */
export const FAILURES = ["none", "exit", "error", "fatal"] as const;
export type Failure = (typeof FAILURES)[number];

/** A tool result joined with the call that it answers. The numbers are hashes. */
export interface ToolResult {
  /** The tool's name and its key-sorted arguments. */
  call: number;
  /** The tool's name alone. */
  tool: number;
  kind: CallKind;
  /** The file that an edit writes, where that can be told. */
  target: number | null;
  failure: Failure;
  /** A test runner or compiler reported failure. */
  testFailure: boolean;
  /** A hash of how a failure's text ends, without its digits, so that it is equal when the same failure comes again. */
  symptom: number | null;
}

export const anyFailed = (results: readonly ToolResult[]): boolean =>
  results.some(({ failure, testFailure }) => failure !== "none" || testFailure);

/** What a gateway can read off one request's body. */
export interface PromptSignals {
  /** The user text and tool results after the last assistant message. */
  delta: TextCounts;
  /** The whole transcript, system prompt included. */
  full: TextCounts;
  systemLength: number;
  hasTools: boolean;
  messages: number;
  /** The delta holds the user's own words, so this is not the middle of a tool loop. */
  fromUser: boolean;
  /** The agent has edited a file at some point in this transcript. */
  edited: boolean;
  toolResults: ToolResult[];
  /** A hash of how the transcript opens. It changes when the prompt is rewritten. */
  opening: number;
  /** The bytes of the last assistant message, counting its text and its tool calls' arguments. */
  lastReplyBytes: number;
}

export const REPLY_FAULTS = ["none", "truncated", "malformed_call", "empty"] as const;
export type ReplyFault = (typeof REPLY_FAULTS)[number];

export interface ReplySignals {
  bytes: number;
  toolCalls: number;
  fault: ReplyFault;
}

/** What the client asked for in its headers. */
export interface Ask {
  tier: "strong" | "base" | null;
  once: boolean;
}

export const NO_ASK: Ask = Object.freeze({ tier: null, once: false });

/** A `derived` id is a hash of the opening messages. A request with `none` cannot be pinned or escalated. */
export const ID_SOURCES = ["explicit", "derived", "none"] as const;
export type IdSource = (typeof ID_SOURCES)[number];

/** A trace file names the groups that it holds, and a policy names those that it needs. */
export const SIGNAL_GROUPS = ["text", "tools", "reply"] as const;
export type SignalGroup = (typeof SIGNAL_GROUPS)[number];
