import type { CacheEntry } from "../cost/cache.js";
import { sessionStem } from "../routing/engine/state.js";
import type { Target } from "../routing/engine/types.js";
import type { PolicySettings } from "../routing/policies/definition.js";
import type { Store } from "../routing/store/types.js";
import { DAY_MS } from "../support/durations.js";
import { isObject } from "../support/json.js";
import type { Incoming } from "./exchange.js";

/** What a replay reads off a session's earlier turns. It is stored, so its fields may be added to but not changed. */
export interface LiveSession {
  /** Identifies the conversation that owns the id, where several may share it. */
  thread: string | null;
  turns: number;
  request: string;
  opening: number;
  epoch: number;
  /** The last prompt, in bytes and in tokens. `countedBy` is the model whose usage gave the tokens, if one did. */
  bytes: number;
  tokens: number;
  countedBy: string | null;
  /** The cache entries, by model id. */
  caches: Record<string, CacheEntry>;
  /** The pins by model name, for the policies that keep none of their own. */
  pins: Record<string, Target>;
  memory: Record<string, unknown>;
}

const isCacheEntry = (value: unknown): boolean =>
  isObject(value) && [value.promptTokens, value.outputTokens, value.time].every(Number.isFinite);

const isSound = (value: unknown): value is LiveSession =>
  isObject(value) &&
  [value.turns, value.epoch, value.bytes, value.tokens].every(Number.isFinite) &&
  [value.thread, value.countedBy].every((name) => name === null || typeof name === "string") &&
  [value.pins, value.memory].every(isObject) &&
  isObject(value.caches) &&
  Object.values(value.caches).every(isCacheEntry);

/**
 * Several conversations can share a cache key, and Claude Code's side calls, which have no tools, share its session id.
 */
export const threadOf = ({ identity, signals }: Incoming): string | null =>
  identity.conversation ?? (identity.withSubagents ? (signals.hasTools ? "tools" : "plain") : null);

export class LiveSessions {
  constructor(
    private readonly settings: PolicySettings,
    private readonly store: Store,
  ) {}

  /** The first thread to use an id keeps it, as in a replay. */
  async read(incoming: Incoming): Promise<{ id: string; past: LiveSession | null }> {
    const { session, idSource } = incoming.identity;
    if (idSource === "none") return { id: session, past: null };
    const thread = threadOf(incoming);
    const ids = thread === null ? [session] : [session, `${session}/${thread}`];
    const stored = await this.store.read(
      ids.map((id) => this.keyOf(id)),
      incoming.time,
    );
    const [owner = null, other = null] = stored.map((value) =>
      isSound(value) ? structuredClone(value) : null,
    );
    return owner === null || thread === null || owner.thread === thread
      ? { id: session, past: owner }
      : { id: `${session}/${thread}`, past: other };
  }

  /** Of requests that overlap in one session, the last to end is the one remembered. */
  async write(id: string, value: LiveSession, now: number): Promise<void> {
    const writes = [{ key: this.keyOf(id), value, ttl: this.settings.model_pin_days * DAY_MS }];
    await this.store.transact([], now, () => ({ writes, result: undefined }));
  }

  private keyOf(id: string): string {
    return `${sessionStem(this.settings, id)}:turns`;
  }
}
