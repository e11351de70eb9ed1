import { groups, range, sum } from "d3-array";
import { merge } from "../../config/layers.js";
import { resolveConfig } from "../../config/resolve.js";
import { contextOf, type RunContext } from "../../run/context.js";
import { Rng } from "../../stats/rng.js";
import { at, ratio } from "../../support/collections.js";
import { dollars, percent, plural, signed, whole } from "../../support/format.js";
import { checked } from "../../support/schema.js";
import { combine, type Findings, type Row } from "../../tables/findings.js";
import type { Measure } from "../../tables/measures.js";
import { withStudyParts } from "../corpus/recipe.js";
import { recipeSchema } from "../corpus/recipe-schema.js";
import { traceOfRecipe } from "../corpus/trace.js";
import { type FittedRecipe, fitRecipe } from "./fit.js";
import { type Measures, measurer } from "./measures.js";

const CLOSE_ENOUGH = 0.15;
const FEWEST_TO_SPLIT = 10;

/** Sorts sessions by length, each with its subagents, and draws one of each two neighbours to be set aside. */
export function halvesOf({ trace, settings }: RunContext): [fitted: number[], aside: number[]] | null {
  const families = groups(trace.sessions.keys(), (index) => {
    const { parent, loggedId } = at(trace.sessions, index);
    return parent ?? loggedId;
  }).map(([, members]) => members);
  if (families.length < FEWEST_TO_SPLIT) return null;
  const turnsOf = (members: number[]): number => sum(members, (index) => at(trace.sessions, index).turnCount);
  families.sort((a, b) => turnsOf(b) - turnsOf(a));
  const rng = new Rng(settings.seed, "set aside");
  const dealt = range(0, families.length, 2).map((first) => rng.shuffled(families.slice(first, first + 2)));
  return [dealt.flatMap(([kept = []]) => kept), dealt.flatMap(([, aside = []]) => aside)];
}

/** Generates a recipe's corpus with no dial turned, and prices it on the model that the real sessions are priced on. */
async function measuresOfRecipe({ own, settings }: RunContext, fitted: FittedRecipe): Promise<Measures> {
  const { corpus: _, ...others } = own;
  const layer = merge(others, fitted.settings, { cheap: settings.cheap, strong: settings.strong });
  const trace = traceOfRecipe(checked(recipeSchema, withStudyParts(fitted)), resolveConfig("corpus", layer));
  return (await measurer(contextOf(trace, "corpus", layer, "memory")))();
}

const errorOf = (guess: number | null = null, truth: number | null = null): number | null =>
  guess === null || truth === null ? null : ratio(guess - truth, truth);

function answerOf({ trace, settings }: RunContext, rows: Row<"likeness">[]): string[] {
  const [prompt, bill] = rows as [Row<"likeness">, Row<"likeness">];
  const both = (column: "error" | "set_aside_error" | "between_halves"): string =>
    `${signed(percent(prompt[column] ?? 0))} in the mean prompt and ${signed(percent(bill[column] ?? 0))} in the bill`;
  const isClose = [prompt, bill].every((row) => Math.abs(row.set_aside_error ?? 0) <= CLOSE_ENOUGH);
  const check =
    prompt.set_aside_error === null
      ? [
          `Under ${FEWEST_TO_SPLIT} sessions are too few to set any aside, so the recipe may be unlike your other sessions.`,
        ]
      : [
          `Fitted to half of the sessions, it is ${isClose ? "" : "not "}within ${100 * CLOSE_ENOUGH}% of the half that was set aside: it is off by ${both("set_aside_error")}.`,
          `The two real halves, matched by length, differ by ${both("between_halves")}.`,
        ];
  return [
    `The recipe is off by ${both("error")} a session, against the ${plural(trace.sessions.length, "session")} that it was fitted to.`,
    `Their mean prompt is ${whole(prompt.real ?? 0)} tokens, and a session costs a simulated ${dollars(bill.real ?? 0)} on ${settings.strong}.`,
    ...check,
    "Its hard stretches are assumed and written in the study's text, so they show nothing about which of your turns are hard.",
  ];
}

/** Fits a recipe to the logs, and sets what it generates beside them. */
export async function runLikeness(
  context: RunContext,
): Promise<{ recipe: FittedRecipe; findings: Findings }> {
  const { sessions } = context.trace;
  const measure = await measurer(context);
  const recipe = fitRecipe(context, sessions);
  const [real, generated] = [measure(), await measuresOfRecipe(context, recipe)];
  const halves = halvesOf(context);
  const [kept, aside] = halves?.map(measure) ?? [];
  const half = halves?.[0].map((index) => at(sessions, index));
  const forecast = half && (await measuresOfRecipe(context, fitRecipe(context, half)));
  const likeness = (Object.keys(real) as Measure[]).map((name) => ({
    measure: name,
    real: real[name],
    generated: generated[name],
    error: errorOf(generated[name], real[name]),
    set_aside_error: errorOf(forecast?.[name], aside?.[name]),
    between_halves: errorOf(kept?.[name], aside?.[name]),
  }));
  const unnamed =
    "strong" in recipe.settings
      ? []
      : [
          "The recipe does not name your models, since the price list lacks them. Give it the same models and prices to get this bill.",
        ];
  return {
    recipe,
    findings: combine({
      answer: [...answerOf(context, likeness), ...unnamed],
      backing: ["likeness"],
      tables: { likeness },
    }),
  };
}
