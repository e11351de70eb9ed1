import { MINUTE_MS } from "../support/durations.js";
import type { Turn } from "../trace/types.js";

/** One provider's cache rules. The report's cost model is one more profile. */
export interface CacheProfile {
  /** An entry's lifetime runs from the start of the last request that used it. */
  lifetimeMs: number;
  /** The lifetime when the client asks for one-hour writes, or null if the provider has none. */
  longLifetimeMs: number | null;
  minPrefix: number;
  /** Cache reads are whole multiples of this many tokens. */
  step: number;
  /** The share of the readable tokens that are really read from the cache. */
  hitRate: number;
  cachesReply: boolean;
  /** Going back to an earlier model finds what that model had cached. */
  survivesSwitch: boolean;
  /** Each of these three flags says that the config sets the value, so the logs do not correct it. */
  ownHitRate: boolean;
  ownLifetime: boolean;
  ownMinPrefix: boolean;
}

export const reportCache = (lifetimeMinutes: number | null): CacheProfile => ({
  lifetimeMs: (lifetimeMinutes ?? Infinity) * MINUTE_MS,
  longLifetimeMs: null,
  minPrefix: 0,
  step: 1,
  hitRate: 1,
  cachesReply: false,
  survivesSwitch: false,
  ownHitRate: true,
  ownLifetime: true,
  ownMinPrefix: true,
});

/** What a turn left in a cache, in the log's own tokens. */
export interface CacheEntry {
  promptTokens: number;
  outputTokens: number;
  time: number;
  epoch: number;
  long: boolean;
}

export function lifetimeOf(long: boolean, profile: CacheProfile): number {
  return (long ? profile.longLifetimeMs : null) ?? profile.lifetimeMs;
}

/** Once an entry is dead for one turn, it is dead for every later turn. */
export function isAlive(entry: CacheEntry, turn: Turn, profile: CacheProfile): boolean {
  return entry.epoch === turn.epoch && turn.request.time - entry.time <= lifetimeOf(entry.long, profile);
}

/** The most that an entry could give a turn, had it neither expired nor been edited. */
export function reusableTokens(entry: CacheEntry | null, turn: Turn, profile: CacheProfile): number {
  if (entry === null || entry.epoch !== turn.epoch) return 0;
  return entry.promptTokens + (profile.cachesReply ? entry.outputTokens : 0);
}

/** The tokens of a prompt that the provider still holds, before the step, the minimum and the hit rate are applied. */
export function heldTokens(entry: CacheEntry | null, turn: Turn, profile: CacheProfile): number {
  if (entry === null || !isAlive(entry, turn, profile)) return 0;
  // A prompt that has shrunk was edited somewhere, and a cache is only good up to the first change.
  if (turn.request.promptTokens < entry.promptTokens) return 0;
  return reusableTokens(entry, turn, profile);
}

export function readableTokens(
  held: number,
  promptTokens: number,
  profile: CacheProfile,
  minPrefix = profile.minPrefix,
): number {
  const prefix = Math.floor(Math.min(held, promptTokens) / profile.step) * profile.step;
  return prefix < minPrefix ? 0 : prefix;
}
