import { createRequire } from "node:module";
import type { MatchLogic, ModelInfo, ModelPrice, PriceOptions } from "@pydantic/genai-prices";
import { DAY_MS } from "../support/durations.js";
import { Memo } from "../support/memo.js";
import { type Bands, type Listing, ratesIn } from "./listing.js";
import { SNAPSHOT, withoutDate } from "./model-names.js";
import { type Rates, ratesOver } from "./rates.js";
import { PROVIDERS } from "./settings.js";

type PriceList = typeof import("@pydantic/genai-prices");

// The list is loaded on first use, because the study's two models do not need it.
let priceList: PriceList | undefined;

const HALF_HOUR_MS = 1_800_000;

/** The list matches by prefix, which would price an unknown "x-4-6-turbo" as "x-4-6". */
function namesExactly(match: MatchLogic, name: string): boolean {
  if ("or" in match) return match.or.some((clause) => namesExactly(clause, name));
  if ("and" in match) return match.and.some((clause) => namesExactly(clause, name));
  if ("regex" in match) return new RegExp(match.regex).exec(name)?.[0] === name;
  return Object.values(match).some((literal) => literal.toLowerCase() === name);
}

function bandsOf(price: ModelPrice, id: string): Bands {
  const starts = Object.values(price).flatMap((rate) => (typeof rate === "object" ? rate.tiers : []));
  return [...new Set(starts.map((tier) => tier.start)), -1]
    .sort((a, b) => b - a)
    .map((above) => {
      const rate = (key: string): number | undefined => {
        const listed = price[key];
        if (typeof listed !== "object") return listed;
        return listed.tiers.findLast((tier) => tier.start <= above)?.price ?? listed.base;
      };
      const input = rate("input_mtok") ?? 0;
      const cacheWrite = rate("cache_write_mtok") ?? input;
      // Some hosts' entries for Claude lack the one-hour price, which is twice the input everywhere.
      const isClaudeCache = id.includes("claude") && cacheWrite > input;
      const cacheWrite1h = rate("cache_write_1h_mtok") ?? (isClaudeCache ? 2 * input : cacheWrite);
      const output = rate("output_mtok") ?? 0;
      return {
        above,
        rates: { input, output, cacheRead: rate("cache_read_mtok") ?? input, cacheWrite, cacheWrite1h },
      };
    });
}

/** Says how long a looked-up price may be reused. A look-up takes 0.2 ms, far longer than a replayed turn. */
function periodOf({ prices }: ModelInfo): number {
  if (!Array.isArray(prices)) return Infinity;
  return prices.some(({ constraint }) => constraint?.type === "time_of_date") ? HALF_HOUR_MS : DAY_MS;
}

/** Looks a model up in @pydantic/genai-prices, which has past prices as well as today's. */
export function genaiListing(name: string, providerId?: string): Listing | null {
  priceList ??= createRequire(import.meta.url)("@pydantic/genai-prices") as PriceList;
  const { calcPrice } = priceList;
  const found = calcPrice({}, name, { providerId, timestamp: new Date(0) });
  if (!found?.model_price.input_mtok) return null;
  const { model, provider } = found;
  const spellings = [name, name.replace(SNAPSHOT, ""), name.replace(/(?:-v\d+)?(?::\d+)?$/, "")];
  if (
    !spellings.some((spelling) => spelling === model.id.toLowerCase() || namesExactly(model.match, spelling))
  )
    return null;

  const priceAt = (time: number, priceContext?: PriceOptions["priceContext"]): ModelPrice =>
    calcPrice({}, name, { providerId, priceContext, timestamp: new Date(time) })?.model_price ??
    found.model_price;
  const period = periodOf(model);
  const bandsByPeriod = new Memo((index: number) =>
    bandsOf(priceAt(index === 0 ? 0 : index * period), model.id),
  );
  const { web_searches_kcount: searches, output_image_mtok: images } = found.model_price;
  return {
    id: model.id,
    family: withoutDate(model.id),
    provider: PROVIDERS.find((known) => known === provider.id) ?? "other",
    window: model.context_window ?? null,
    maxOutput: null,
    efforts: null,
    searchPrice: typeof searches === "number" ? searches / 1000 : null,
    imagePrice: typeof images === "number" ? images : null,
    unlistedHost: null,
    ratesAt: (time, promptTokens) => ratesIn(bandsByPeriod.get(Math.floor(time / period)), promptTokens),
    tierFactors(tier, time, promptTokens) {
      const variant = model.price_variants?.find(({ when }) => Object.values(when).includes(tier));
      if (variant === undefined) return null;
      // A tier is listed from the day that it was checked, and is taken to have had the same premium before.
      const { constraint } = variant;
      const since = Math.max(
        time,
        constraint?.type === "start_date" ? Date.parse(constraint.start_date) + DAY_MS : 0,
      );
      const [special, usual] = [priceAt(since, variant.when), priceAt(since)].map((price) =>
        ratesIn(bandsOf(price, model.id), promptTokens),
      ) as [Rates, Rates];
      return ratesOver(special, usual);
    },
  };
}
