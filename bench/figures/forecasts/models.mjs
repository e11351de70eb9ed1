import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { extent, quantile, sum } from "d3-array";
import { usageRange } from "../../../dist/analyses/advise/model-evidence.js";
import { attemptsOf } from "../../../dist/analyses/compare/attempts.js";
import { fitUsage } from "../../../dist/analyses/compare/fit/index.js";
import { modelKey } from "../../../dist/analyses/evidence/model-key.js";
import { load } from "../../../dist/cli/load.js";
import { providerOf, withoutVendor } from "../../../dist/cost/model-names.js";
import { readOutcomes } from "../../../dist/labels/outcomes/read.js";

const PAIRS = new URL("../../../data/paired-runs.csv", import.meta.url);
export const SMALLER = 0.8;
export const MIX = { cacheRead: 0.92, cacheWrite: 0.07, output: 0.01 };

const makerOf = (name) => providerOf(withoutVendor(name));
const middle95 = (pairs) => [0.025, 0.975].map((level) => quantile(pairs, level, ({ usage }) => usage));

function priceOf({ pricing }, name) {
  const model = pricing.models.find(name);
  if (model === null) return Number.NaN;
  const rates = pricing.listRates(model);
  return sum(Object.entries(MIX), ([kind, part]) => part * rates[kind]);
}

/** Lists each public pair of a smaller and a larger model. `usage` is its real cost ratio over its ratio of prices. */
function publicPairs(context) {
  return parse(readFileSync(PAIRS), { columns: true }).flatMap((row) => {
    const prices = priceOf(context, row.first) / priceOf(context, row.second);
    if (row.cost_ratio === "" || !(prices <= SMALLER || prices >= 1 / SMALLER)) return [];
    const oriented = (value) => (prices < 1 ? Number(value) : 1 / value);
    const [cheap, strong] = prices < 1 ? [row.first, row.second] : [row.second, row.first];
    const usageAt = (value) => oriented(value) / oriented(prices);
    return {
      benchmark: row.benchmark,
      key: `${modelKey(cheap)} ${modelKey(strong)}`,
      oneProvider: makerOf(cheap) !== "other" && makerOf(cheap) === makerOf(strong),
      real: oriented(row.cost_ratio),
      usage: usageAt(row.cost_ratio),
      ends: [row.cost_ratio_low, row.cost_ratio_high].filter((end) => end !== "").map(usageAt),
    };
  });
}

/** Adds to each pair the range of usage that `advise` would give without that benchmark. */
export function listPriceCases(context) {
  const pairs = publicPairs(context);
  const related = pairs.filter(({ oneProvider }) => oneProvider);
  const general = usageRange(context, { cheap: "", strong: "" });
  if (middle95(related).some((end, index) => Math.abs(end - general[index]) > 1e-9))
    throw new Error("advise's range of usage has a new rule, which this file must follow");
  const cases = pairs.map((pair) => {
    const elsewhere = ({ benchmark }) => benchmark !== pair.benchmark;
    const ends = pairs.filter((one) => one.key === pair.key && elsewhere(one)).flatMap((one) => one.ends);
    const heldOut = extent([...ends, ...middle95(related.filter(elsewhere))]);
    return { ...pair, heldOut };
  });
  return { general, cases };
}

/** Predicts each model's bill from each other model's logs, at equal usage and with held-out usage factors. */
export async function replayCases(folder, strong) {
  const { context } = await load([join(folder, "logs")], { workers: "1" });
  const { attempts } = attemptsOf(context, readOutcomes(join(folder, "outcomes.csv")).rows);
  return fitUsage(context, attempts, { strong }).tables.usage_errors;
}
