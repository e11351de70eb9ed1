import { HOUR_MS, MINUTE_MS } from "../support/durations.js";
import { InputError } from "../support/errors.js";
import { Memo } from "../support/memo.js";
import { sharedName } from "../support/private-paths.js";
import { type Accepts, acceptsOf } from "./accepts.js";
import { type CacheProfile, reportCache } from "./cache.js";
import { entryListing, RESELLER } from "./catalogue.js";
import { modelFacts } from "./facts.js";
import type { Listing, LookUp } from "./listing.js";
import { isHost, parseModelName, providerOf, withoutDate, withoutVendor } from "./model-names.js";
import { ModelRates } from "./model-rates.js";
import { readPriceFile } from "./price-files/read.js";
import { listingOf, listingWith } from "./price-list.js";
import {
  type CostSettings,
  DEFAULT_COST_SETTINGS,
  DEFAULT_HIT_RATES,
  type ModelSettings,
  type Provider,
} from "./settings.js";
import { type Scalings, UsageFactorTable } from "./usage-factors.js";

/** How a model is assumed to differ from the one that wrote the log. */
interface WhatIf {
  /** If set, this replaces the logged or assumed output tokens. */
  outputTokens: number | null;
  outputMultiplier: number;
  turnsMultiplier: number;
  tokenRatio: number;
  /** Whether logged token counts are converted to this model's tokenizer. */
  recounts: boolean;
}

export const AS_LOGGED: WhatIf = {
  outputTokens: null,
  outputMultiplier: 1,
  turnsMultiplier: 1,
  tokenRatio: 1,
  recounts: false,
};

export interface Model extends Omit<Listing, "ratesAt" | "tierFactors"> {
  name: string;
  rates: ModelRates;
  accepts: Accepts;
  /** The longest prompt, which can be less than the window. */
  maxInput: number;
  /** How many tokens the model counts for the same text, relative to other models. */
  tokenizer: number;
  /** Whether the config sets the model's input price. */
  ownPrice: boolean;
  quality: number;
  cache: CacheProfile;
  whatIf: WhatIf;
  /** This is null if the model has no usage factors. */
  scalings: Scalings | null;
}

/** Returns the model with no what-if, for pricing its own logs, where its usage is known. */
export const asLogged = (model: Model): Model => ({ ...model, whatIf: AS_LOGGED });

const REPORT_READ_FACTOR = 0.1;
const DEFAULT_QUALITY = 0.5;
const SMALLEST_SPLIT_WINDOW = 400_000;

/** The one pair of list prices that fits the study's four totals to the cent. */
const STUDY_MODELS = new Map([
  ["gpt-5-mini", entryListing("gpt-5-mini", { input: 0.25, output: 2 })],
  ["claude-opus-4-6", entryListing("claude-opus-4-6", { input: 5, output: 25 })],
]);

/** A model with made-up prices, for work that needs its name and its cache rules alone. */
export const standIn = (name: string): Model =>
  new Models({ ...DEFAULT_COST_SETTINGS, models: { [name]: { input: 1, output: 1 } } }).get(name);

/** The price lists, with the config's additions and overrides. */
export class Models {
  private readonly known = new Memo((name: string) => this.describe(name));
  private readonly hosted = new Memo((host: string) => new Memo((name: string) => this.onHost(name, host)));
  private readonly ownList: LookUp | null;
  readonly usageFactors: UsageFactorTable;

  constructor(private readonly settings: CostSettings) {
    this.ownList = settings.price_list === null ? null : readPriceFile(settings.price_list);
    this.usageFactors = new UsageFactorTable(settings);
  }

  /** Returns null for a model with no price. Such a model is never priced at $0, or as a model with a similar name. */
  find(name: string): Model | null {
    return this.known.get(name);
  }

  /** Finds the model on the host that the log gives beside its name, unless the name itself gives a host. */
  findOn(name: string, host: string): Model | null {
    return this.hosted.get(host).get(name);
  }

  get(name: string): Model {
    const model = this.find(name);
    if (model !== null) return model;
    throw new InputError(
      `no price for the model "${name}"; check its name, or set models.${name}.input, .cache_read and .output`,
    );
  }

  isInPriceFile(name: string): boolean {
    return Boolean(this.ownList?.(withoutVendor(name)));
  }

  private onHost(name: string, host: string): Model | null {
    const plain = this.find(name);
    const hasRates = isHost(host) || this.ownList?.(`${host}/${name}`, RESELLER);
    const adds = hasRates && parseModelName(name).host === null && !plain?.ownPrice;
    return adds ? this.find(`${host}/${name}`) : plain;
  }

  private listed(name: string): Listing | null {
    return this.ownList === null ? listingOf(name) : listingWith(this.ownList, name);
  }

  private describe(name: string): Model | null {
    const report = this.settings.cost_model === "report";
    const listed = (report ? STUDY_MODELS.get(name) : undefined) ?? this.listed(name);
    const own = this.settingsOf(name, listed);
    const bare = withoutVendor(name);
    const provider = own.provider ?? listed?.provider ?? providerOf(bare);
    const { input, output } = own;
    const priced = input !== undefined && output !== undefined;
    const listing = listed ?? (priced ? entryListing(bare, { input, output }, provider) : null);
    if (listing === null) return null;
    const facts = modelFacts(listing.family);
    const window = own.window ?? (report ? null : listing.window);
    const reserved =
      own.window === undefined && (window ?? 0) >= SMALLEST_SPLIT_WINDOW ? facts.reservedForOutput : 0;
    return {
      name,
      id: listing.id,
      family: listing.family,
      provider,
      window,
      maxInput: own.max_input ?? (window ?? Infinity) - reserved,
      maxOutput: own.max_output ?? listing.maxOutput,
      accepts: acceptsOf(listing, own.max_output),
      efforts: listing.efforts,
      tokenizer: facts.tokenizer,
      searchPrice: own.search ?? listing.searchPrice ?? facts.searchPrice,
      imagePrice: own.image_output ?? listing.imagePrice,
      unlistedHost: listing.unlistedHost,
      ownPrice: own.input !== undefined,
      quality: own.quality ?? DEFAULT_QUALITY,
      cache: report
        ? reportCache(this.settings.report_cache_minutes)
        : this.cacheOf(provider, own, facts.minPrefix),
      whatIf: {
        outputTokens: own.output_tokens ?? (report ? this.settings.output_tokens : null),
        outputMultiplier: own.output_multiplier ?? 1,
        turnsMultiplier: own.turns_multiplier ?? 1,
        tokenRatio: own.token_ratio ?? 1,
        recounts: !report && own.token_ratio === undefined,
      },
      scalings: this.usageFactors.scalingsOf(name),
      rates: new ModelRates(listing, facts, own, report ? REPORT_READ_FACTOR : null),
    };
  }

  /** An entry for "claude-haiku-4-5" also covers "anthropic/claude-haiku-4-5-20251001". */
  private settingsOf(name: string, listed: Listing | null): ModelSettings {
    const own = Object.entries(this.settings.models);
    // A model that is named by its path is logged under another name, with no path.
    const entries = new Map([...own.map(([key, entry]) => [sharedName(key), entry] as const), ...own]);
    const bare = withoutVendor(name);
    return (
      entries.get(name) ??
      entries.get(bare) ??
      entries.get(listed?.id ?? "") ??
      entries.get(withoutDate(bare)) ??
      {}
    );
  }

  private cacheOf(provider: Provider, own: ModelSettings, minPrefix: number): CacheProfile {
    const profile = this.settings.cache[provider];
    return {
      lifetimeMs: profile.lifetime_minutes * MINUTE_MS,
      longLifetimeMs: provider === "anthropic" ? HOUR_MS : null,
      minPrefix: own.min_prefix ?? minPrefix,
      step: profile.step,
      hitRate: profile.hit_rate ?? DEFAULT_HIT_RATES[provider],
      cachesReply: profile.caches_reply,
      survivesSwitch: true,
      ownHitRate: profile.hit_rate !== null,
      ownLifetime: profile.lifetime_minutes !== DEFAULT_COST_SETTINGS.cache[provider].lifetime_minutes,
      ownMinPrefix: own.min_prefix !== undefined,
    };
  }
}
