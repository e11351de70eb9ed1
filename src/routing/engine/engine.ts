import { difficulty } from "../../signals/difficulty.js";
import type { Awaitable } from "../../support/awaitable.js";
import { after } from "../../support/awaitable.js";
import { compareText } from "../../support/collections.js";
import { MINUTE_MS } from "../../support/durations.js";
import type { Store, StoreUpdate } from "../store/types.js";
import { Bandit } from "./bandit.js";
import { Channels } from "./channels.js";
import { auditEvent, commitTurn, type Resolution } from "./commit.js";
import { RecentScores } from "./recent-scores.js";
import { type EngineModel, type RouterSettings, tiersOf } from "./settings.js";
import { ShareCaps } from "./share-cap.js";
import { afterTurn, type SessionKeys, sessionKeys } from "./state.js";
import { escalationsOf, tierStateOf } from "./stored.js";
import { type CandidateModel, type SelectionStrategy, STRATEGIES } from "./strategies.js";
import { isDifficult } from "./triggers/difficulty.js";
import { isStrike } from "./triggers/strikes.js";
import type { Evidence, TierVerdict } from "./types.js";
import {
  type AuditEvent,
  isServed,
  type RouteOutcome,
  type RouteRequest,
  type Target,
  type Tier,
} from "./types.js";
import { AT_BASE, earnedTier } from "./verdict.js";

const SESSIONS_REMEMBERED = 4096;

export class Engine {
  private readonly tiers: Record<Tier, CandidateModel[]>;
  private readonly usuallyServed: Record<Tier, CandidateModel[]>;
  private readonly strategy: SelectionStrategy;
  private readonly channels: Channels;
  private readonly shareCaps: ShareCaps;
  private readonly recentScores: RecentScores | null;
  private readonly bandit: Bandit;
  private readonly recentKeys = new Map<string, SessionKeys>();

  constructor(
    private readonly settings: RouterSettings,
    factsOf: (model: string) => EngineModel,
    private readonly store: Store,
  ) {
    const { base, strong } = tiersOf(settings);
    const candidates = (names: string[]): CandidateModel[] =>
      names.toSorted(compareText).map((name) => ({ ...factsOf(name), name }));
    this.tiers = { base: candidates(base), strong: candidates(strong) };
    this.strategy = STRATEGIES[settings.strategy];
    this.channels = new Channels(settings);
    this.usuallyServed = { base: this.served("base"), strong: this.served("strong") };
    this.shareCaps = new ShareCaps(settings, store);
    const top = settings.delta_top_percent;
    this.recentScores = top === null ? null : new RecentScores(settings, top);
    this.bandit = new Bandit(settings);
  }

  /** Resolving writes nothing to the store except a reservation under a share cap. */
  resolve(request: RouteRequest): Awaitable<Resolution> {
    const { settings, store } = this;
    const keys = this.keysOf(request.session);
    const { model, channel } = keys;
    const wanted = [keys.state, keys.escalations, model.base, model.strong, channel.base, channel.strong];
    const score = difficulty(request, settings.trigger_score, settings);
    return after(store.read(request.idSource === "none" ? [] : wanted, request.time), (stored) =>
      after(this.recentScores?.isNearTop(store, score, request.time), (nearTop) => {
        const difficult = nearTop ?? isDifficult(score, settings);
        return this.decide(request, keys, stored, { score, difficult, strike: isStrike(request, settings) });
      }),
    );
  }

  private decide(
    request: RouteRequest,
    keys: SessionKeys,
    stored: unknown[],
    evidence: Evidence,
  ): Awaitable<Resolution> {
    const { settings } = this;
    const [storedState, storedCount, baseModel, strongModel, baseChannel, strongChannel] = stored;
    const state = tierStateOf(storedState);
    const escalations = escalationsOf(storedCount);
    const next = afterTurn(state, request, evidence, settings);
    const earned = earnedTier(request, evidence, { state, next, escalations }, settings);

    // The tier is settled before any pin is looked at, so a pin never skips the triggers.
    return after(this.admit(earned, request), ({ verdict, reservation }) => {
      const strong = verdict.tier === "strong";
      const candidates = this.candidates(verdict.tier, request);
      const pinnedModel = strong ? strongModel : baseModel;
      const pinned = candidates.find(({ name }) => name === pinnedModel);
      return after(pinned ?? this.choose(candidates, request), (model) => ({
        request,
        verdict,
        target: this.targetOf(model, (strong ? strongChannel : baseChannel) as Target | undefined, request),
        evidence,
        state,
        next,
        keys,
        windowMs: settings.pin_window_minutes[model.provider] * MINUTE_MS,
        escalationsSeen: escalations,
        reservation,
      }));
    });
  }

  /** A request is admitted to the strong tier only if that tier is up and has room under the share caps. */
  private admit(
    verdict: TierVerdict,
    request: RouteRequest,
  ): Awaitable<Pick<Resolution, "verdict" | "reservation">> {
    if (verdict.tier === "base") return { verdict, reservation: null };
    if (this.available("strong", request).length === 0)
      return { verdict: { ...AT_BASE, reason: "strong_unavailable" }, reservation: null };
    if (!this.shareCaps.isOn) return { verdict, reservation: null };
    return this.shareCaps.reserve(request).then((reservation) => ({
      verdict: reservation === null ? { ...AT_BASE, reason: "denied:share_cap" } : verdict,
      reservation,
    }));
  }

  /** Where a request goes when the store cannot be asked. */
  baseTarget(request: RouteRequest): Target {
    const candidates = this.banded(this.candidates("base", request), request);
    return this.targetOf(this.strategy.choose(candidates, this.settings), undefined, request);
  }

  /** Commits a turn once its response is in. A failed request does not count as a turn, and changes nothing. */
  commit(resolution: Resolution, outcome: RouteOutcome): Awaitable<AuditEvent[]> {
    if (!this.shareCaps.isOn) return this.record(resolution, outcome);
    const { request, reservation, verdict } = resolution;
    const settled = this.shareCaps.settle(
      request,
      reservation,
      outcome,
      outcome.strong || verdict.tier === "strong",
    );
    return Promise.all([this.record(resolution, outcome), settled]).then(([events]) => events);
  }

  /** Drops a finished session's state. A replay needs this, or a month of finished sessions would pile up in memory. */
  forget(session: string): void {
    const { state, escalations, model, channel } = this.keysOf(session);
    this.store.forget?.([state, escalations, model.base, model.strong, channel.base, channel.strong]);
    this.recentKeys.delete(session);
  }

  private record(resolution: Resolution, outcome: RouteOutcome): Awaitable<AuditEvent[]> {
    if (!isServed(outcome)) return [];
    const { request, keys } = resolution;
    const isTurn = request.idSource !== "none" && !outcome.fallback;
    return this.store.transact(isTurn ? [keys.state, keys.escalations] : [], request.time, (fresh) => {
      const change = isTurn
        ? commitTurn(resolution, outcome, fresh, this.settings)
        : { writes: [], result: [] };
      this.addRouterCounts(change, resolution, outcome);
      return change;
    });
  }

  private addRouterCounts(
    change: StoreUpdate<AuditEvent[]>,
    resolution: Resolution,
    outcome: RouteOutcome,
  ): void {
    const { request, verdict, evidence, target } = resolution;
    const { writes, result: events } = change;
    if (this.recentScores) writes.push(this.recentScores.count(evidence.score, request.time));
    if (this.strategy.learns && outcome.success !== undefined && !outcome.fallback) {
      writes.push(this.bandit.learn(target.model, request, outcome.success, outcome.cost));
    }
    if (verdict.reason === "once") events.push(auditEvent(resolution, "once", "once"));
    else if (verdict.reason?.startsWith("denied:"))
      events.push(auditEvent(resolution, "denied_cap", verdict.reason));
  }

  /**
   * The keys are cached, because building and hashing six of them would be a third of a turn's work on the memory
   * store.
   */
  private keysOf(session: string): SessionKeys {
    const known = this.recentKeys.get(session);
    if (known !== undefined) return known;
    if (this.recentKeys.size >= SESSIONS_REMEMBERED) this.recentKeys.clear();
    const keys = sessionKeys(this.settings, session);
    this.recentKeys.set(session, keys);
    return keys;
  }

  private available(tier: Tier, { unhealthyChannels }: RouteRequest): CandidateModel[] {
    return unhealthyChannels?.length ? this.served(tier, unhealthyChannels) : this.usuallyServed[tier];
  }

  private served(tier: Tier, unhealthy?: readonly string[]): CandidateModel[] {
    return this.tiers[tier].filter(({ name }) => this.channels.slots(name, unhealthy).length > 0);
  }

  private candidates(tier: Tier, request: RouteRequest): CandidateModel[] {
    const available = this.available(tier, request);
    return available.length > 0 ? available : this.tiers[tier];
  }

  private banded(candidates: CandidateModel[], request: RouteRequest): CandidateModel[] {
    return this.strategy.band?.(candidates, request, this.settings) ?? candidates;
  }

  private async choose(candidates: CandidateModel[], request: RouteRequest): Promise<CandidateModel> {
    const band = this.banded(candidates, request);
    const learned = this.strategy.learns && band.length > 1;
    const picked =
      learned &&
      (await this.bandit.pick(
        this.store,
        band.map(({ name }) => name),
        request,
      ));
    return band.find(({ name }) => name === picked) ?? this.strategy.choose(band, this.settings);
  }

  private targetOf(model: CandidateModel, pin: Target | undefined, request: RouteRequest): Target {
    return this.channels.target(model.name, pin, request.id, request.unhealthyChannels);
  }
}
