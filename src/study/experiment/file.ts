import { dirname, isAbsolute, join, parse } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { type Axes, checkAxes, isCorpusDial, MOST_SEEDS } from "../../analyses/grid/axes.js";
import { parseValues } from "../../analyses/sweep/index.js";
import { withModels } from "../../config/ladder.js";
import { type Layer, merge } from "../../config/layers.js";
import { resolveConfig } from "../../config/resolve.js";
import { configSchema, MOST_SESSIONS } from "../../config/schema.js";
import { isPolicyPath } from "../../routing/policies/index.js";
import { InputError } from "../../support/errors.js";
import { isObject } from "../../support/json.js";
import { fraction, oneOrMore, wholeFrom } from "../../support/schema.js";
import { type KeyPath, YamlFile } from "../../support/yaml-file.js";
import { TABLES } from "../../tables/findings.js";
import { MEASURE_NAMES } from "../../tables/measures.js";
import { SHIPPED_RECIPES } from "../corpus/recipe.js";
import { claimSchema } from "./claims.js";

const layer = z.record(z.string(), z.json());

const values = z.union([z.array(z.number()).min(1), z.string()], {
  error: "expected a list of numbers, or FROM:TO:STEP",
});

/** One setting to move by itself. `public` is where the public logs lie: a number, or a measure of their recipe. */
const dial = z.strictObject({
  values: z.array(z.number()).min(1),
  public: z.union([z.number(), z.enum(MEASURE_NAMES)]).optional(),
  with: layer.default({}),
});

const conclusions = z.strictObject({
  dials: z.record(z.string(), dial),
  public_recipe: z.string().min(1),
  public_sessions: wholeFrom(1).max(MOST_SESSIONS).optional(),
  public_overlaps: z.array(fraction).min(1),
  other_cheap_models: z.array(z.string().min(1)).default([]),
});

const ownKeys = z.object({
  title: z.string().min(1).optional(),
  input: oneOrMore,
  labels: oneOrMore,
  recipe: z.string().min(1).optional(),
  policies: oneOrMore,
  analyses: z.array(z.enum(["main", "sweep", "grid", "prevalence", "adversarial", "scores"])).optional(),
  grid: z.record(z.string(), values).default({}),
  seeds: wholeFrom(1).max(MOST_SEEDS).default(1),
  prevalences: z.array(fraction).min(1).optional(),
  ablations: z.record(z.string(), layer).default({}),
  conclusions: conclusions.optional(),
  figures: z.array(z.string()).optional(),
  claims: z.array(claimSchema).default([]),
});

type OwnKeys = z.output<typeof ownKeys>;
export type Analysis = NonNullable<OwnKeys["analyses"]>[number];
export type ConclusionsPlan = z.output<typeof conclusions>;

/** An experiment is plain data, so that it can be sent to a thread. Its paths are from the working folder. */
export interface Experiment extends Omit<OwnKeys, "recipe" | "policies" | "grid"> {
  title: string;
  analyses: Analysis[];
  grid: Axes;
  settings: Layer;
}

/** Runs a check, and gives its refusal the line of these keys. */
function atLine<Value>(file: YamlFile, keys: KeyPath, check: () => Value): Value {
  try {
    return check();
  } catch (error) {
    throw error instanceof InputError ? file.refusal(keys, error.message) : error;
  }
}

/** An experiment's paths are from its own folder, so that it runs from anywhere. */
function withPathsFrom(
  folder: string,
  own: OwnKeys,
  given: Layer,
): Pick<Experiment, "input" | "labels" | "settings" | "conclusions"> {
  const located = (path: string): string => (isAbsolute(path) ? path : join(folder, path));
  const recipeAt = (name: string): string => (SHIPPED_RECIPES.includes(name) ? name : located(name));
  const { policy, price_list, corpus } = resolveConfig("logs", given);
  const policies = [...policy, ...own.policies].map((name) => (isPolicyPath(name) ? located(name) : name));
  const recipe = own.recipe ?? corpus.recipe;
  return {
    input: own.input.map(located),
    labels: own.labels.map(located),
    conclusions: own.conclusions && {
      ...own.conclusions,
      public_recipe: recipeAt(own.conclusions.public_recipe),
    },
    settings: merge(given, {
      policy: policies.length > 0 ? policies : undefined,
      price_list: price_list === null ? undefined : located(price_list),
      corpus: recipe === null ? undefined : { recipe: recipeAt(recipe) },
    }),
  };
}

function checkParts(file: YamlFile, experiment: Experiment, figures: readonly string[]): void {
  const { input, grid, analyses, settings, ablations } = experiment;
  const source = input.length > 0 ? "logs" : "corpus";
  const check = (keys: KeyPath, axes: Axes, under: Layer = {}): void =>
    atLine(file, keys, () => checkAxes(axes, source, merge(settings, under)));
  for (const [setting, list] of Object.entries(grid)) check(["grid", setting], { [setting]: list });
  check(["grid"], grid);
  for (const [name, change] of Object.entries(ablations)) {
    if (source === "logs" && "corpus" in change)
      throw file.refusal(
        ["ablations", name],
        "an input takes the place of the corpus, so no ablation can change that",
      );
    check(["ablations", name], {}, change);
  }
  for (const [index, claim] of experiment.claims.entries()) {
    const picked =
      claim.table === "grid" ? Object.keys({ ...claim.where, ...claim.over, ...claim.saving_against }) : [];
    const stray = picked.find(
      (name) => !Object.hasOwn(grid, name) && !Object.hasOwn(TABLES.grid.columns, name),
    );
    if (stray !== undefined)
      throw file.refusal(["claims", index, "where"], `the grid has no setting or column "${stray}"`);
  }
  if (experiment.prevalences && !analyses.includes("prevalence"))
    throw file.refusal(["prevalences"], "no analysis uses the prevalences; add prevalence to analyses");
  if (
    experiment.seeds > 1 &&
    !analyses.includes("grid") &&
    !experiment.conclusions &&
    experiment.claims.length === 0
  )
    throw file.refusal(["seeds"], "only a grid, claims or conclusions use more than one seed");
  for (const [setting, own] of Object.entries(experiment.conclusions?.dials ?? {}))
    check(["conclusions", "dials", setting], { [setting]: own.values }, own.with);
  const unknown = experiment.figures?.findIndex((name) => !figures.includes(name)) ?? -1;
  const axes = Object.keys(grid);
  if (unknown !== -1)
    throw file.refusal(["figures", unknown], `no such figure; there are ${figures.join(", ")}`);
  if (source === "logs" && "corpus" in settings)
    throw file.refusal(
      ["input"],
      "an input takes the place of the corpus, so leave out its recipe and dials",
    );
  if (analyses.includes("grid") && axes.length === 0)
    throw file.refusal(["analyses"], "the analysis grid needs a grid");
  if (analyses.includes("sweep") && (axes.length !== 1 || axes.some(isCorpusDial)))
    throw file.refusal(
      ["analyses"],
      "the analysis sweep needs a grid of one setting, which is not the corpus's",
    );
  if (axes.length > 0 && !analyses.includes("grid") && !analyses.includes("sweep"))
    throw file.refusal(["analyses"], "no analysis uses the grid; add grid or sweep");
}

/** An experiment is a config file with some more keys. `figures` lists the names that it may ask for. */
export function readExperiment(path: string, figures: readonly string[]): Experiment {
  const file = new YamlFile(path);
  if (!isObject(file.value)) throw file.refusal([], 'expected an experiment, one "key: value" a line');
  const given = Object.fromEntries(
    Object.entries(file.value).filter(([key]) => !Object.hasOwn(ownKeys.shape, key)),
  );
  file.checked(
    configSchema,
    atLine(file, [], () => withModels(given)),
  );
  const own = file.checked(ownKeys);
  const axes = Object.entries(own.grid).map(([setting, list]) => [
    setting,
    typeof list === "string" ? atLine(file, ["grid", setting], () => parseValues(`${setting}:`, list)) : list,
  ]);
  const { recipe: _, policies: __, ...kept } = own;
  const experiment: Experiment = {
    ...kept,
    ...atLine(file, [], () => withPathsFrom(dirname(path), own, given)),
    title: own.title ?? parse(path).name,
    analyses: own.analyses ?? (axes.length > 0 ? ["grid", "main"] : ["main"]),
    grid: Object.fromEntries(axes),
  };
  checkParts(file, experiment, figures);
  return experiment;
}

export const shippedExperiment = (name: string): string =>
  fileURLToPath(new URL(`../../../experiments/${name}.yaml`, import.meta.url));
