import { DAY_MS, HOUR_MS } from "../../support/durations.js";
import type { Put, StoreUpdate } from "../store/types.js";
import type { RouterSettings } from "./settings.js";
import type { Reservation } from "./share-cap.js";
import { afterTurn, type SessionKeys, type TierState } from "./state.js";
import { escalationsOf, tierStateOf } from "./stored.js";
import type {
  AuditEvent,
  Evidence,
  RouteOutcome,
  RouteRequest,
  Target,
  TierReason,
  TierVerdict,
} from "./types.js";
import { isIdleEnough } from "./verdict.js";

/** A resolution is a decision and what is needed to commit it. Nothing in it is stored until the commit. */
export interface Resolution {
  request: RouteRequest;
  verdict: TierVerdict;
  target: Target;
  evidence: Evidence;
  /** The session's state as it was read, before this turn. */
  state: TierState;
  /** The session's state with this turn counted. */
  next: TierState;
  keys: SessionKeys;
  /** The provider window of the chosen model. */
  windowMs: number;
  /**
   * The session's escalation count when the request was resolved. A higher count at commit marks this writer as stale.
   */
  escalationsSeen: number;
  reservation: Reservation | null;
}

export function auditEvent(
  { request, target }: Resolution,
  event: AuditEvent["event"],
  reason: TierReason,
): AuditEvent {
  return {
    time: request.time,
    session: request.session,
    request: request.id,
    event,
    reason,
    model: target.model,
  };
}

function pins(
  { request, verdict: { tier }, target, keys, windowMs }: Resolution,
  settings: RouterSettings,
): Put[] {
  // Only a base pin may be long, to keep the request format steady. A long strong pin would outlive the state that
  // justified it.
  const long = tier === "base" && request.idSource === "explicit";
  return [
    { key: keys.model[tier], value: target.model, ttl: long ? settings.model_pin_days * DAY_MS : windowMs },
    { key: keys.channel[tier], value: target, ttl: windowMs },
  ];
}

/**
 * Under `may_return`, a rested session's state must last as long as the escalation count, which would otherwise stop it
 * from going up again.
 */
const stateTtl = ({ rested }: TierState, settings: RouterSettings): number =>
  rested && settings.may_return
    ? settings.escalation_count_days * DAY_MS
    : settings.tier_state_hours * HOUR_MS;

/** Applies a resolution's intents to a fresh read of the tier state and the escalation count. */
export function commitTurn(
  resolution: Resolution,
  outcome: RouteOutcome,
  [storedState, storedCount]: unknown[],
  settings: RouterSettings,
): StoreUpdate<AuditEvent[]> {
  const { request, verdict, evidence, keys } = resolution;
  const before = storedState === resolution.state ? resolution.state : tierStateOf(storedState);
  const escalations = escalationsOf(storedCount);
  const badReply = settings.strikes.from_response && (outcome.fault ?? "none") !== "none";
  const seen = badReply ? { ...evidence, strike: true } : evidence;
  let state =
    before === resolution.state && !badReply ? resolution.next : afterTurn(before, request, seen, settings);
  const writes = pins(resolution, settings);
  const events: AuditEvent[] = [];

  const intent = escalations > resolution.escalationsSeen ? null : verdict.intent;
  if (intent === "escalate" && before.tier === "base") {
    state = { ...state, tier: "strong", windowMs: resolution.windowMs, rested: undefined };
    writes.push({
      key: keys.escalations,
      value: escalations + 1,
      ttl: settings.escalation_count_days * DAY_MS,
    });
    events.push(auditEvent(resolution, "escalated", verdict.reason ?? "explicit"));
  } else if (
    intent === "reset" ||
    (intent === "de_escalate" && isIdleEnough(before, request.time, settings))
  ) {
    state = {
      ...state,
      tier: "base",
      streak: 0,
      strikes: [],
      progress: undefined,
      rested: intent === "de_escalate" || undefined,
    };
    const event = intent === "reset" ? "reset" : "de_escalated";
    events.push(auditEvent(resolution, event, event));
  }
  if (verdict.shadow !== null && !state.shadowed) {
    state = { ...state, shadowed: true };
    events.push(auditEvent(resolution, "shadow", verdict.shadow));
  }
  writes.push({ key: keys.state, value: state, ttl: stateTtl(state, settings) });
  return { writes, result: events };
}
