import { compareArms } from "../analyses/compare/arms/index.js";
import { countStopped, hasSeveralArms, PLAIN_ARM, plainRuns } from "../analyses/compare/arms/runs.js";
import { attemptsOf } from "../analyses/compare/attempts.js";
import { fitUsage } from "../analyses/compare/fit/index.js";
import { runCompare } from "../analyses/compare/index.js";
import { inputRow } from "../analyses/input/summary.js";
import { merge } from "../config/layers.js";
import { readOutcomes } from "../labels/outcomes/read.js";
import { NO_INPUTS, readInputs } from "../run/inputs.js";
import { loadRun } from "../run/load.js";
import { InputError } from "../support/errors.js";
import { asId } from "../support/json.js";
import { combine } from "../tables/findings.js";
import { type Flags, fractionOf } from "./flags.js";
import { ownSettings } from "./own-settings.js";
import { deliver } from "./publish.js";
import { withReadOptions } from "./read-options.js";
import { configText, refuseForeignConfig, writeConfig } from "./write-config.js";

export async function compare(
  path: string,
  logs: string[],
  { baseline, ...flags }: Flags & { margin?: string; fit?: string; baseline?: string },
): Promise<void> {
  if (flags.fit !== undefined) await refuseForeignConfig(flags.fit);
  // Here `cheap` and `strong` are names in the outcomes, and need no price.
  const { cheap, strong, ...settings } = ownSettings(flags);
  const own = merge(settings, { compare: { margin: fractionOf("--margin", flags.margin) ?? undefined } });
  const outcomes = readOutcomes(path);
  const asksForModels = [cheap, strong, flags.fit, flags.policy].some((value) => value !== undefined);
  if (baseline !== undefined && [flags.cheap, flags.strong, flags.fit, flags.policy].some(Boolean))
    throw new InputError("--baseline compares arms, so it takes no --cheap, --strong, --policy or --fit");
  const arm = baseline ?? (hasSeveralArms(outcomes.rows) && !asksForModels ? PLAIN_ARM : null);
  const paths = [...logs, ...outcomes.logs];
  const run = await loadRun({ source: "logs", own, store: flags.store ?? "memory" }, () =>
    paths.length === 0 ? NO_INPUTS : withReadOptions(flags, (options) => readInputs(paths, options)),
  );
  const { context, policies } = run;
  const { attempts, warnings } = attemptsOf(context, outcomes.rows);
  const plain = plainRuns(attempts);
  const counted = countStopped(plain.runs);
  const {
    seed,
    compare: { margin },
  } = context.settings;
  const pair = { cheap: asId(cheap) ?? undefined, strong: asId(strong) ?? undefined };
  const findings = combine(
    {
      files: [path, ...run.files],
      warnings: [
        ...outcomes.warnings,
        ...run.warnings.filter((warning) => !warning.startsWith("Policy oracle ")),
        ...warnings,
      ],
    },
    arm === null
      ? combine(
          { warnings: plain.warnings },
          await runCompare(context, counted.runs, { ...pair, policies }),
          { answer: counted.answer },
        )
      : compareArms(attempts, { baseline: arm, seed, margin }),
    { tables: paths.length === 0 ? {} : { input: [inputRow(context.trace)] } },
  );
  if (flags.fit === undefined) return deliver("compare", findings, context.settings, flags);
  const fit = fitUsage(context, plain.runs, findings.tables.pair?.[0]);
  // A new fit replaces an earlier one whole, since factors of two fits are not on one scale.
  await writeConfig(flags.fit, configText("compare", { ...settings, ...fit.config }));
  const next = `To price your own logs with the factors, run: orca-replay main LOGS --config ${flags.fit}`;
  await deliver("compare", combine(findings, fit, { answer: [next] }), context.settings, flags);
}
