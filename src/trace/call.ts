import type { Label } from "./label.js";
import type { Segment } from "./segments.js";
import type { Ask, IdSource, PromptSignals, ReplySignals, TextCounts } from "./signals.js";
import type { Usage } from "./usage.js";

export const LOG_FORMATS = [
  "conversations",
  "request-log",
  "claude-code",
  "codex",
  "mini-swe-agent",
  "litellm",
  "atif",
  "otel",
  "langfuse",
  "opencode",
  "pi",
  "gemini-cli",
  "qwen-code",
] as const;
export type LogFormat = (typeof LOG_FORMATS)[number];

/** The arms that `serve` puts sessions in. A trace may have arms of any name. */
export type Arm = "canary" | "control";

/**
 * What `serve` did with a call. The router `moved` it to another model or `kept` it on its own. Otherwise it went on
 * unchanged: as a `side` call, for an `unlisted` model, as `unfit` for its new model, because that model `refused`
 * it or was paused, or after a `fault`.
 */
export const HANDLINGS = ["moved", "kept", "side", "unlisted", "unfit", "refused", "fault"] as const;
export type Handling = (typeof HANDLINGS)[number];

/**
 * Where an agent's record is from, if not from a transcript. A call is from a headless run's `stream`, a telemetry
 * `event`, an `aside` with usage and no text, or an `estimate` from a result. The last three sources are not calls but
 * totals of one model: a `result` with its stream, a `bare-result` without, and a transcript's `running-total`.
 */
export const CALL_SOURCES = [
  "stream",
  "event",
  "aside",
  "estimate",
  "result",
  "bare-result",
  "running-total",
] as const;
export type CallSource = (typeof CALL_SOURCES)[number];

export const isTotal = ({ source }: Pick<CallRecord, "source">): boolean =>
  source === "result" || source === "bare-result" || source === "running-total";

/** The session that a call was made for: its own session or, for a subagent's call, the parent. */
export const familyOf = ({ session, parent }: Pick<CallRecord, "session" | "parent">): string =>
  parent ?? session;

/** The session that holds another's side calls, such as its title. */
export const sideSession = (session: string): string => `${session}/side-calls`;

/** A record describes one call and needs no other record, so traces can be joined in any order. */
export interface CallRecord {
  key: string;
  session: string;
  /** Tells apart separate runs that share a session id, such as one task tried by two models. */
  run: string | null;
  idSource: IdSource;
  format: LogFormat;
  /** When the request started, in milliseconds since 1970. */
  time: number | null;
  model: string | null;
  usage: Usage | null;
  /** The prompt's size comes from the usage, or is counted from the text if there is no usage. */
  promptTokens: number;
  outputTokens: number | null;
  prompt: PromptSignals;
  reply: ReplySignals | null;
  /** What entered the prompt since the session's previous call, in order. A first call has its whole prompt here. */
  segments?: readonly Segment[];
  /** Who made the call: a name that was given, or a hash of the log's own field. */
  person?: string;
  /** The reasoning effort that was asked for, such as `high`. */
  effort?: string;
  /** The shares of a subscription's limits that were used after this call, by each limit's length in minutes. */
  planUsed?: [minutes: number, share: number][];
  ask: Ask;
  label: Label | null;
  /** If a log holds a run from its start, these are hashes of the run up to this call and of the whole run. */
  history?: { soFar: string; whole: string };
  /** Another agent started this session. */
  subagent?: boolean;
  /** The session id of the agent that started this session, where the log gives it. */
  parent?: string;
  /** The last part of the working folder, never its path. */
  project?: string;
  /** The most output that the request allowed. */
  maxTokens?: number;
  /** The request went to Anthropic without `cache_control`, and nothing was cached. */
  uncached?: boolean;
  /** The client asks for one-hour cache writes. A call with a bill shows that in its usage instead. */
  oneHourCache?: boolean;
  ids?: CallIds;
  source?: CallSource;
  /**
   * The final usage never came. An agent's log then has the output tokens of the reply's start, and `serve` has an
   * estimate.
   */
  unfinished?: boolean;
  /** The arm of an experiment that the session was put in. */
  arm?: string;
  /** This is set on a canary's calls, and on side calls in any arm or log. */
  handling?: Handling;
  /** In shadow mode: the model that routing would have used, even if it is the one asked for. */
  shadowModel?: string;
  /** The HTTP status of a call that failed. Such a call is an error of its session, and never a turn or a bill. */
  failedStatus?: number;
}

export interface FailedCall extends Pick<CallRecord, "session" | "parent" | "time" | "arm"> {
  status: number;
}

/** These ids link a logged request to those in other files, and tell it from other requests that were given its id. */
export interface CallIds {
  /** A fingerprint of the prompt. */
  sent?: number;
  /** A hash of the response's id. */
  response?: string;
  /** What the response adds to a history that the provider keeps. */
  said?: { text: TextCounts; edited: boolean };
  /** What the request adds to the history of the response `previous`, and whether it names its own session. */
  link?: { previous: string; named: boolean; text: TextCounts; messages: number; tokens: number };
}
