import { anyFailed, type PromptSignals, type ToolResult } from "../../../trace/signals.js";
import type { RouterSettings } from "../settings.js";
import type { Stall, Trigger } from "../types.js";

interface Failure {
  symptom: number;
  /** How many attempts have ended this way. */
  times: number;
  /** How many edits the session had made when this failure was last seen. */
  edits: number;
}

/** The running evidence that an agent is stuck. It is stored, so its fields may be added to but not changed. */
export interface Progress {
  /** The bytes by which replies have exceeded their allowance since the user last spoke. Short replies reduce it. */
  excessBytes: number;
  /** These two count from the last edit: the bytes added to the conversation, and the times that the user came back. */
  stretchBytes: number;
  followUps: number;
  edits: number;
  /** How many turns in a row had a failed tool call. */
  failingTurns: number;
  /** A chat that has used no tool has nothing to edit, so its length does not show a stall. */
  usedTools: boolean;
  /** The failures since the user last spoke, newest last. */
  failures: Failure[];
}

const AT_THE_START: Progress = Object.freeze({
  excessBytes: 0,
  stretchBytes: 0,
  followUps: 0,
  edits: 0,
  failingTurns: 0,
  usedTools: false,
  failures: [],
});

const FAILURES_REMEMBERED = 16;

type Limits = RouterSettings["progress"];

/** A failure counts again only if an edit came between: running a test twice is one attempt. */
function withFailure({ failures, edits }: Progress, symptom: number): Failure[] {
  const earlier = failures.find((failure) => failure.symptom === symptom);
  const times = (earlier?.times ?? 0) + (earlier?.edits === edits ? 0 : 1);
  const others = failures.filter((failure) => failure !== earlier).slice(1 - FAILURES_REMEMBERED);
  return [...others, { symptom, times, edits }];
}

function afterResult(progress: Progress, { kind, symptom }: ToolResult): Progress {
  const next =
    kind === "edit" ? { ...progress, edits: progress.edits + 1, stretchBytes: 0, followUps: 0 } : progress;
  return symptom === null || kind === "read" ? next : { ...next, failures: withFailure(next, symptom) };
}

export function advance(before: Progress | undefined, prompt: PromptSignals, limits: Limits): Progress {
  const { lastReplyBytes, fromUser, delta, toolResults } = prompt;
  // The opening request sets the task, and shows nothing of how it is going.
  if (before === undefined) return AT_THE_START;
  const excessBytes = Math.max(0, before.excessBytes + lastReplyBytes - limits.reply_allowance_bytes);
  const failed = anyFailed(toolResults);
  return toolResults.reduce(afterResult, {
    excessBytes: fromUser ? 0 : excessBytes,
    stretchBytes: before.stretchBytes + lastReplyBytes + delta.bytes,
    followUps: before.followUps + (fromUser ? 1 : 0),
    edits: before.edits,
    failingTurns: failed ? before.failingTurns + 1 : 0,
    usedTools: before.usedTools || toolResults.length > 0,
    failures: fromUser ? [] : before.failures,
  });
}

export const repeatsOf = ({ failures }: Progress): number =>
  Math.max(0, ...failures.map(({ times }) => times));

function stallOf(progress: Progress, limits: Limits): Stall | null {
  if (repeatsOf(progress) >= limits.same_failures) return "same_failure";
  if (progress.failingTurns >= limits.failing_turns) return "failing";
  if (progress.excessBytes >= limits.excess_bytes) return "long_replies";
  const stretched = progress.usedTools && progress.stretchBytes >= limits.stretch_bytes;
  return stretched && progress.followUps >= limits.follow_ups ? "no_headway" : null;
}

export const progress = {
  name: "progress" as const,
  fired(state: { progress?: Progress }, settings: RouterSettings): Trigger | null {
    const stall = state.progress && stallOf(state.progress, settings.progress);
    return stall ? `progress:${stall}` : null;
  },
};
