import { Document, isScalar, visit } from "yaml";
import type { FittedRecipe } from "../study/likeness/fit.js";
import { runLikeness } from "../study/likeness/index.js";
import { InputError } from "../support/errors.js";
import { writeLines } from "../support/write-file.js";
import { combine } from "../tables/findings.js";
import type { Flags } from "./flags.js";
import { loadRouted } from "./load.js";
import { refuseForeignFile } from "./overwrite.js";
import { publish } from "./publish.js";

const MARK = "# Fitted by orca-replay corpus --like";

function recipeText(recipe: FittedRecipe): string {
  const document = new Document(recipe);
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every(isScalar);
    },
    Pair(_, { key, value }) {
      if (isScalar(key) && key.value === "phases")
        for (const phase of (value as { items: { flow: boolean }[] }).items) phase.flow = true;
    },
  });
  const yaml = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return `${MARK}. Use it with --recipe.\n# It holds counts and no text of the logs. The hard stretches are assumed.\n${yaml}`;
}

export async function corpusLike(logs: string[], flags: Flags & { recipeOut?: string }): Promise<void> {
  const { recipeOut } = flags;
  if (recipeOut === "-")
    throw new InputError("--recipe-out needs a file, since the table goes to standard output");
  if (recipeOut !== undefined) await refuseForeignFile(recipeOut, new RegExp(`^${MARK}`));
  const run = await loadRouted(logs, flags);
  const { recipe, findings } = await runLikeness(run.context);
  if (recipeOut !== undefined) await writeLines(recipeOut, [recipeText(recipe).trimEnd()]);
  const next =
    recipeOut === undefined
      ? "Next, add --recipe-out FILE to keep the recipe."
      : "Next, pass the file to main or sweep as --recipe.";
  await publish("corpus", run, combine(findings, { answer: [next] }), flags);
}
