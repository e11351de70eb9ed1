import { MINUTE_MS } from "../../support/durations.js";
import { NO_ASK } from "../../trace/signals.js";
import { inCanary } from "./canary.js";
import type { RouterSettings } from "./settings.js";
import type { TierState } from "./state.js";
import { firedTrigger } from "./triggers/index.js";
import type { Evidence, RouteRequest, TierVerdict } from "./types.js";

export const AT_BASE: Readonly<TierVerdict> = { tier: "base", reason: null, intent: null, shadow: null };
const STAYS_STRONG: Readonly<TierVerdict> = { tier: "strong", reason: null, intent: null, shadow: null };

/** By default a session must be idle until the provider's cache has expired. Only then does coming down lose no cache. */
export function isIdleEnough(state: TierState, now: number, settings: RouterSettings): boolean {
  const minutes = settings.come_down_idle_minutes;
  return now - state.lastSeen > (minutes === null ? state.windowMs : minutes * MINUTE_MS);
}

/** Returns the tier that the triggers call for, before availability and the share caps are applied. */
export function earnedTier(
  request: RouteRequest,
  evidence: Evidence,
  { state, next, escalations }: { state: TierState; next: TierState; escalations: number },
  settings: RouterSettings,
): TierVerdict {
  if (settings.escalation_mode === "off" || request.idSource === "none") return AT_BASE;
  const ask = settings.triggers.includes("explicit") ? request.ask : NO_ASK;
  if (ask.tier === "base") return { ...AT_BASE, reason: "reset", intent: "reset" };

  if (state.tier === "strong") {
    const calm = state.clean >= settings.clean_turns && !evidence.strike && evidence.score < settings.t1;
    const comesDown = calm && isIdleEnough(state, request.time, settings) && ask.tier === null && !ask.once;
    return comesDown ? { ...AT_BASE, reason: "de_escalated", intent: "de_escalate" } : STAYS_STRONG;
  }

  const fired = firedTrigger(next, settings);
  const applied = fired !== null && inCanary(request.session, settings);
  const trigger = ask.tier === "strong" ? "explicit" : applied ? fired : null;
  const mayEscalate =
    escalations < settings.escalation_max_per_session || (settings.may_return && state.rested === true);
  if (trigger !== null && mayEscalate) return { ...STAYS_STRONG, reason: trigger, intent: "escalate" };

  const shadow = trigger === null && mayEscalate ? fired : null;
  if (ask.once) return { ...STAYS_STRONG, reason: "once", shadow };
  return { ...AT_BASE, reason: trigger === null ? null : "denied:session_cap", shadow };
}
