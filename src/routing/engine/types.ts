import type { Ask, IdSource, PromptSignals, ReplyFault } from "../../trace/signals.js";

export type Tier = "base" | "strong";

export type Stall = "failing" | "long_replies" | "same_failure" | "no_headway";

export type Trigger = "explicit" | "difficulty" | "strikes" | `progress:${Stall}`;

export type TierReason =
  | Trigger
  | "policy"
  | "once"
  | "reset"
  | "de_escalated"
  | "strong_unavailable"
  | "denied:session_cap"
  | "denied:share_cap";

export interface RouteRequest extends PromptSignals {
  id: string;
  session: string;
  idSource: IdSource;
  time: number;
  ask: Ask;
  /** Channels that are down for this request, beyond those configured as unhealthy. */
  unhealthyChannels?: readonly string[];
  /** What the strong model would cost, in US dollars. A cap on spend holds this much while the request is in flight. */
  strongCost?: number;
}

/** The evidence for escalating that one request gives. */
export interface Evidence {
  score: number;
  difficult: boolean;
  strike: boolean;
}

export interface TierVerdict {
  tier: Tier;
  reason: TierReason | null;
  /** What a commit should do to the tier state. */
  intent: "escalate" | "reset" | "de_escalate" | null;
  /** The trigger that would have escalated, had the session been in the canary. */
  shadow: Trigger | null;
}

export interface Target {
  model: string;
  channel: string;
  keyIndex: number;
}

export interface RouteOutcome {
  status: number;
  /** The cost is in US dollars. */
  cost: number;
  /** The request was served by another channel or model than the one resolved. */
  fallback?: boolean;
  /** A strong model served the request, even if only because the prompt was too large for another. */
  strong?: boolean;
  fault?: ReplyFault;
  /** Whether the reply was good enough, for the bandit. */
  success?: boolean;
}

/** A failed request does not count as a turn. */
export const isServed = ({ status }: Pick<RouteOutcome, "status">): boolean => status >= 200 && status < 300;

export interface AuditEvent {
  time: number;
  session: string;
  request: string;
  event: "escalated" | "once" | "reset" | "de_escalated" | "denied_cap" | "shadow";
  reason: TierReason;
  model: string;
}
