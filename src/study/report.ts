import type { PolicyDefinition } from "../routing/policies/definition.js";
import type { RunContext } from "../run/context.js";
import type { Progress } from "../run/threads.js";
import { at } from "../support/collections.js";
import { combine, type Findings, type Row } from "../tables/findings.js";
import { type Experiment, readExperiment, shippedExperiment } from "./experiment/file.js";
import { runExperiments } from "./experiment/run.js";
import { reproductionFindings } from "./reproduction.js";

const ON_ANY_INPUT = ["scores", "policies", "threshold", "prevalence", "adversarial", "ablations"];

/** This experiment runs on another corpus, so the report takes its claims and none of its tables. */
const CLAIMS_ONLY = "no-pastes";

/** Runs the study's experiments as one report. Their claims are about the study's corpus, and are read only there. */
export async function runReport(
  context: RunContext,
  policies: PolicyDefinition[],
  figures: readonly string[],
  onProgress?: Progress,
): Promise<Findings> {
  const isStudy = context.source === "corpus" && context.settings.corpus.recipe === null;
  const names = isStudy ? ["conclusions", ...ON_ANY_INPUT, CLAIMS_ONLY] : ON_ANY_INPUT;
  const experiments = names.map((name) => {
    const experiment = readExperiment(shippedExperiment(name), figures);
    const { version: _, ...settings } = experiment.settings;
    return { ...experiment, settings, claims: isStudy ? experiment.claims : [] };
  });
  const results = await runExperiments(context, policies, experiments, onProgress);
  const found = combine(
    ...results.filter((_, index) => names[index] !== CLAIMS_ONLY).map(({ findings }) => findings),
  );
  if (!isStudy) return found;
  const claims = experiments.flatMap((own, index) =>
    own.claims.map((claim, place): [typeof claim, Row<"claims">] => [
      claim,
      at(at(results, index).claims, place),
    ]),
  );
  // The verdict opens the report, so the answer about the policies goes beside their table.
  const { answer, backing } = at(results, 0).findings;
  const notes = {
    policies: found.answer.filter((sentence) => !answer.includes(sentence) && !sentence.startsWith("Next,")),
  };
  return combine(
    { notes },
    { ...found, answer, backing },
    reproductionFindings(claims, found.tables, context.settings.seed),
  );
}

/** Says why a claim does not hold. */
export function describeFailure({ claim, value, at_least, at_most }: Row<"claims">): string {
  if (value === null)
    return `"${claim}": no figure was found; check its where, and that an analysis makes its table`;
  const [side, bound] = value < (at_least ?? -Infinity) ? ["under", at_least] : ["over", at_most];
  return `"${claim}": it is ${Number(value.toPrecision(6))}, which is ${side} ${bound}`;
}

/** Runs one experiment, whose settings the context already has. */
export async function runOwnExperiment(
  context: RunContext,
  policies: PolicyDefinition[],
  experiment: Experiment,
  onProgress?: Progress,
): Promise<Findings> {
  const { findings, claims } = at(
    await runExperiments(context, policies, [{ ...experiment, settings: {} }], onProgress),
    0,
  );
  const checked = claims.filter(({ holds }) => holds !== null);
  const failed = checked.filter(({ holds }) => !holds);
  const shaky = checked.filter((row) => row.holds && (row.seeds_holding ?? row.seeds) < row.seeds);
  const verdict = [
    checked.length === 0
      ? "This experiment checks no claim."
      : `Claims that hold in this simulation: ${checked.length - failed.length} of ${checked.length}.`,
    ...failed.map((row) => `This one does not hold: ${describeFailure(row)}.`),
    ...shaky.map(
      (row) =>
        `"${row.claim}" holds on the first seed, but only on ${row.seeds_holding} of ${row.seeds} in all.`,
    ),
  ];
  const own = claims.length === 0 ? {} : { backing: ["claims" as const], tables: { claims } };
  const found = combine({ answer: verdict }, own, findings);
  return { ...found, backing: found.backing.slice(0, 2) };
}
