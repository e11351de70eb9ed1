import { sum } from "d3-array";
import { possibleChanges } from "../../changes/index.js";
import type { RunContext } from "../../run/context.js";
import { examples, percent, whole } from "../../support/format.js";
import type { Findings } from "../../tables/findings.js";
import { censusOf } from "../../trace/census.js";
import { changeSentences, targetSentences } from "./answer.js";
import { baselineOf } from "./baseline.js";
import { applicableChanges, ranked, settingRows } from "./change-rows.js";
import { targetRow, targetSet } from "./sets.js";
import { ASSUMED_RATIO, tokensOf, type UnlistedModel, withAssumedPrices } from "./unlisted.js";

/**
 * Advises on the calls that have no price at all: the changes that keep the model, as shares of those calls' cost.
 * Where they hold most of the tokens, theirs is the table `changes`.
 */
export async function sharesAdvice(
  priced: RunContext,
  models: UnlistedModel[],
  target: number | null = null,
): Promise<Partial<Findings>> {
  if (models.length === 0) return {};
  const context = withAssumedPrices(priced, models);
  const turns = {
    *[Symbol.iterator]() {
      for (const turn of context.trace.turns) if (priced.pricing.billedModel(turn) === null) yield turn;
    },
  };
  const baseline = baselineOf(context, turns, []);
  const applicable = applicableChanges(baseline, await possibleChanges(context, baseline.clientOf, null, []));
  const changes = ranked(applicable.judged).map(({ row }) => row);
  const share = tokensOf(models) / sum(Object.values(censusOf(context.trace).tokens));
  const unknown = `No price list has ${examples(models.map(({ row }) => row.model))}. That leaves ${whole(tokensOf(models))} billed tokens without a price, or ${percent(share)} of all.`;
  const assumed = `Savings on those calls are given as percentages. They assume that ${ASSUMED_RATIO}.`;
  const { chosen_by, since } = applicable.period.row;
  const recent = chosen_by === "all the logs" ? "" : ` They rest on the sessions since ${since}.`;
  if (share <= 0.5) {
    const rows = changes.map(({ change, saving, saving_low, saving_high, risk, how }) => ({
      change,
      saving,
      saving_low,
      saving_high,
      risk,
      how,
    }));
    return {
      answer:
        rows.length === 0
          ? []
          : [`${unknown} Add --details to see what each change would save on those calls.`],
      tables: { unlisted_changes: rows },
      notes: { unlisted_changes: [assumed] },
    };
  }
  const { savings } = baseline;
  const set = target === null ? [] : targetSet(savings, applicable, target);
  const reached = target === null ? null : targetRow(savings, applicable, set, target);
  const [verdict, ...advice] = reached
    ? targetSentences(reached, set, applicable, false)
    : changeSentences(applicable, false);
  return {
    answer: [
      `${verdict} Savings are simulated, on assumed prices.`,
      ...advice,
      `${unknown} ${assumed}${recent}`,
      "To see dollars, set price_list to a newer list, or set models.NAME.input, .cache_read and .output.",
    ],
    backing: ["unlisted_models", "changes"],
    tables: {
      changes: changes.map((row) => ({
        ...row,
        saving_usd: null,
        saving_per_month: null,
        saved_usd: null,
        assumes: `${row.assumes}; and that ${ASSUMED_RATIO}`,
      })),
      settings: settingRows(applicable.judged),
      ...(reached && { target: [{ ...reached, saving_usd: null, saving_per_month: null }] }),
    },
  };
}
