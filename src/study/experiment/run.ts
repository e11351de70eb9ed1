import { max, range } from "d3-array";
import { inputRow } from "../../analyses/input/summary.js";
import { whatIfNote } from "../../analyses/input/what-if.js";
import type { PolicyDefinition } from "../../routing/policies/definition.js";
import type { RunContext } from "../../run/context.js";
import { contextUnder } from "../../run/corpus.js";
import { mapOnThreads, type Progress } from "../../run/threads.js";
import { received, type SentPolicy, sent, threadsForPolicies } from "../../run/variants.js";
import { at } from "../../support/collections.js";
import { combine, type Findings, type Row } from "../../tables/findings.js";
import { ablationRows } from "../ablations.js";
import { runConclusions } from "../conclusions/index.js";
import { referenceTables } from "../reference.js";
import { ANALYSES, type ExperimentRun } from "./analyses.js";
import { claimRow, figureOf } from "./claims.js";
import type { Experiment } from "./file.js";

const WHAT_IF_TABLES = ["sweep", "prevalence", "adversarial", "ablations"] as const;

// A grid has every seed in it already, and so has what rests on many corpora.
const OF_ALL_SEEDS = /^(?:grid|conclusion.*|best_policies|break_even)$/;

const POOLED = { seeds_holding: null, seeds_mean: null, seeds_min: null, seeds_max: null };

async function findingsOf(run: ExperimentRun): Promise<Findings> {
  const { context, experiment, claimed, onProgress } = run;
  const { analyses, ablations, conclusions } = experiment;
  const parts: Partial<Findings>[] = [
    { tables: { input: [inputRow(context.trace)], ...referenceTables(context) } },
  ];
  for (const name of analyses) parts.push(await ANALYSES[name](run));
  if (Object.keys(ablations).length > 0 && (claimed?.includes("ablations") ?? true))
    parts.push({ tables: { ablations: await ablationRows(context, ablations) } });
  if (conclusions && !claimed)
    parts.unshift(await runConclusions(context, conclusions, experiment.seeds, onProgress));
  // Two answers in a row would be read as one, so only the first is given. The warnings that the rest held are kept.
  const leading = parts.find(({ answer }) => answer?.length);
  const found = combine(
    ...parts.map((part) => (part === leading ? part : { ...part, answer: [], answered: [] })),
  );
  const assumed = WHAT_IF_TABLES.filter((name) => name in found.tables).map((name) => [
    name,
    [whatIfNote(context)],
  ]);
  return combine(found, { notes: Object.fromEntries(assumed) });
}

interface LaterSeed {
  offset: number;
  experiments: Experiment[];
  policies: SentPolicy[];
}

/** Gives each claim's figure, by experiment. An experiment with fewer seeds has none. */
export async function figuresAtSeed(
  base: RunContext,
  { offset, experiments, policies }: LaterSeed,
): Promise<(number | null)[][]> {
  const seeded = contextUnder(base, { seed: base.settings.seed + offset });
  const claimed = experiments.flatMap(({ claims }) => claims.map(({ table }) => table));
  const figures: (number | null)[][] = [];
  for (const experiment of experiments) {
    const claims = offset < experiment.seeds ? experiment.claims : [];
    if (claims.every(({ table }) => OF_ALL_SEEDS.test(table))) {
      figures.push([]);
      continue;
    }
    const context = contextUnder(seeded, experiment.settings);
    const { tables } = await findingsOf({
      context,
      policies: policies.map(received),
      experiment,
      claimed,
    });
    figures.push(claims.map((claim) => figureOf(claim, tables)));
  }
  return figures;
}

export interface ExperimentResult {
  findings: Findings;
  claims: Row<"claims">[];
}

/** Runs each experiment under its settings. The tables are of the first seed, and the claims are read on every seed. */
export async function runExperiments(
  base: RunContext,
  policies: PolicyDefinition[],
  experiments: Experiment[],
  onProgress?: Progress,
): Promise<ExperimentResult[]> {
  // The first seed counts as half of the work, if there are others.
  const seeds =
    max(experiments, (own) => (own.claims.some(({ table }) => !OF_ALL_SEEDS.test(table)) ? own.seeds : 1)) ??
    1;
  const onFirst: Progress = (done, all) => onProgress?.(done, seeds > 1 ? 2 * all : all);
  const found: Findings[] = [];
  for (const experiment of experiments)
    found.push(
      await findingsOf({
        context: contextUnder(base, experiment.settings),
        policies,
        experiment,
        onProgress: onFirst,
      }),
    );
  const later = await mapOnThreads(
    base,
    [import.meta.url, figuresAtSeed],
    range(1, seeds).map((offset) => ({ offset, experiments, policies: policies.map(sent) })),
    threadsForPolicies(base, policies, Infinity),
    { onProgress: (done, all) => onProgress?.(all + done, 2 * all) },
  );
  return experiments.map(({ claims, seeds: own }, index) => ({
    findings: at(found, index),
    claims: claims.map((claim, place) => {
      const first = figureOf(claim, at(found, index).tables);
      if (OF_ALL_SEEDS.test(claim.table)) return { ...claimRow(claim, [first]), ...POOLED, seeds: own };
      return claimRow(claim, [
        first,
        ...later.slice(0, own - 1).map((seed) => at(seed, index)[place] ?? null),
      ]);
    }),
  }));
}
