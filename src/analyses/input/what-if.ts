import { sum } from "d3-array";
import type { RunContext } from "../../run/context.js";
import { percent } from "../../support/format.js";
import type { Findings, Row, TableName } from "../../tables/findings.js";
import { censusOf } from "../../trace/census.js";
import { inputWarnings } from "./caveats.js";
import { describeFittedUsage, fittedUsage } from "./fitted-usage.js";
import { missingBillFindings } from "./missing-bill.js";

/** A log holds the failures of the model that wrote it, not those that the cheap one would have had. */
export function upperBoundWarning(context: RunContext, policies: Row<"policies">[] = []): string[] {
  const { trace, pricing, settings, source } = context;
  const cheap = pricing.models.get(settings.cheap).family;
  const others = sum(censusOf(trace).groups, ({ first: { model }, turns }) =>
    model === null || pricing.models.find(model)?.family !== cheap ? turns : 0,
  );
  if (source === "corpus" || others === 0) return [];
  const breakEven = policies.find(({ policy }) => policy === "escalation")?.break_even_share ?? null;
  return [
    `The logs cannot show where ${settings.cheap} would fail, because ${percent(others / trace.turns.length)} of turns are not logged as served by it. ` +
      (fittedUsage(context)?.complete
        ? "Its usage is fitted, but no saving allows for the tasks that it would fail."
        : "Its quality was not measured, so each saving is an upper bound under the usage assumed.") +
      (breakEven === null
        ? ""
        : breakEven > 1
          ? ` Some of escalation's saving would remain even if every session had to be redone on ${settings.strong}.`
          : ` Escalation's saving is gone if ${percent(breakEven)} of sessions must be redone on ${settings.strong}, or far fewer if they are the costly ones.`),
  ];
}

export function whatIfNote(context: RunContext): string {
  const { settings, pricing } = context;
  const changed = [...new Set([settings.cheap, settings.strong, ...settings.allowed_models])].flatMap(
    (name) => {
      const { outputMultiplier, turnsMultiplier, tokenRatio } = pricing.models.get(name).whatIf;
      if (outputMultiplier === 1 && turnsMultiplier === 1 && tokenRatio === 1) return [];
      return `${name} has ${outputMultiplier}× the output, ${turnsMultiplier}× the turns and ${tokenRatio}× the tokens for the same text`;
    },
  );
  const fitted = fittedUsage(context);
  if (fitted !== null)
    return (
      describeFittedUsage(fitted) + (changed.length > 0 ? ` On top of that, ${changed.join("; ")}.` : "")
    );
  const assumption =
    "Costs assume that every model would write the same replies, in as many turns and tokens";
  return changed.length > 0
    ? `${assumption}, except that ${changed.join("; ")}.`
    : `${assumption} (a model's output_multiplier, turns_multiplier and token_ratio are 1).`;
}

/** Returns the caveats for a table of what-if costs other than `policies`. */
export function whatIfCaveats(context: RunContext, table: TableName): Partial<Findings> {
  return {
    notes: { [table]: [whatIfNote(context)] },
    warnings: [
      ...(missingBillFindings(context).warnings ?? []),
      ...inputWarnings(context),
      ...upperBoundWarning(context),
    ],
  };
}
