import { fileURLToPath } from "node:url";
import { sum } from "d3-array";
import type { Layer } from "../../config/layers.js";
import { whole } from "../../support/format.js";
import { asObject, isObject, type JsonObject } from "../../support/json.js";
import { Memo } from "../../support/memo.js";
import { type KeyPath, YamlFile } from "../../support/yaml-file.js";
import { type Archetype, LONGEST_TEXT, type Recipe, recipeSchema } from "./recipe-schema.js";
import { slotsIn } from "./writer.js";

const shipped = (name: string): string =>
  fileURLToPath(new URL(`../../../corpora/${name}.yaml`, import.meta.url));

const STUDY_RECIPE = "five-archetypes";
export const SHIPPED_RECIPES = [STUDY_RECIPE, "claude-code"];
const DEEPEST_PHRASE = 50;

type Refuse = (keys: KeyPath, message: string) => Error;

function checkArchetype({ sessions, phases }: Archetype, turns: Recipe["turns"], refuse: Refuse): void {
  for (const [index, { kind, turns: range, total, hard }] of phases.entries()) {
    const kinds = typeof kind === "string" ? [kind] : Object.keys(kind);
    const unknown = kinds.length === 0 ? "" : kinds.find((name) => !Object.hasOwn(turns, name));
    if (unknown !== undefined)
      throw refuse(
        [index, "kind"],
        `no turn is of the kind "${unknown}"; there are ${Object.keys(turns).join(", ")}`,
      );
    if (total !== undefined && (total < range[0] * sessions || total > range[1] * sessions))
      throw refuse(
        [index, "total"],
        `${sessions} sessions of ${range.join(" to ")} turns cannot total ${total}`,
      );
    if (hard && !phases[index - 1]?.hard && phases.slice(0, index).some((earlier) => earlier.hard))
      throw refuse([index], "a label marks one hard stretch, so the hard phases must follow one another");
  }
  if (sum(phases, (phase) => phase.turns[0]) === 0)
    throw refuse([], "these phases could leave a session with no turn");
}

/** Refuses a text that could not be written: its phrases are missing, or draw on themselves, or grow too long. */
function checkTexts(recipe: Recipe, refuse: Refuse): void {
  const longest = new Map<string, number>();
  const lengthOf = (text: string, keys: KeyPath, within: string[] = []): number => {
    const parts = slotsIn(text).map(({ name, range = [1, 1] }) => {
      if (range[0] > range[1]) throw refuse(keys, `the range ${range.join("-")} ends before it starts`);
      if (name === undefined || name === "hex") return 0;
      const list = Object.hasOwn(recipe.phrases, name) ? recipe.phrases[name] : undefined;
      if (list === undefined) throw refuse(keys, `no list of phrases is named "${name}"`);
      if (within.includes(name) || within.length > DEEPEST_PHRASE)
        throw refuse(
          keys,
          `the phrases "${name}" draw on themselves, or lie more than ${DEEPEST_PHRASE} lists deep`,
        );
      const own =
        longest.get(name) ??
        list.reduce(
          (most, item, i) => Math.max(most, lengthOf(item, ["phrases", name, i], [...within, name])),
          0,
        );
      longest.set(name, own);
      return own * Math.min(range[1], list.length);
    });
    const length = text.length + sum(parts);
    if (length > LONGEST_TEXT) throw refuse(keys, `this text could pass ${whole(LONGEST_TEXT)} characters`);
    return length;
  };
  lengthOf(recipe.system, ["system"]);
  for (const [index, name] of recipe.per_session.entries()) lengthOf(`<${name}>`, ["per_session", index]);
  for (const [kind, { user = "", reply, pastes, calls }] of Object.entries(recipe.turns)) {
    lengthOf(user, ["turns", kind, "user"]);
    lengthOf(reply, ["turns", kind, "reply"]);
    for (const [index, { before, block }] of pastes.entries())
      lengthOf(`${before}<${block}>`, ["turns", kind, "pastes", index]);
    for (const [index, call] of calls.entries())
      lengthOf([call.result, ...Object.values(call.arguments)].join(), ["turns", kind, "calls", index]);
  }
}

const studyParts = new Memo((name: string) => asObject(new YamlFile(shipped(name)).value));

/** A recipe takes from the study's all that it leaves out, but for its version and its archetypes. */
export function withStudyParts(own: JsonObject): JsonObject {
  const { version: _, archetypes: __, ...study } = studyParts.get(STUDY_RECIPE);
  const added = (key: string, under: unknown): unknown => {
    const value = own[key] ?? {};
    return isObject(value) ? { ...asObject(under), ...value } : value;
  };
  return {
    ...study,
    ...own,
    turns: added("turns", study.turns),
    phrases: added("phrases", studyParts.get("phrases")),
  };
}

function read(name: string): { recipe: Recipe; settings: Layer } {
  const file = new YamlFile(SHIPPED_RECIPES.includes(name) ? shipped(name) : name);
  const { value } = file;
  if (!isObject(value)) throw file.refusal([], "expected a recipe, with a version and archetypes");
  const recipe = file.checked(recipeSchema, withStudyParts(value));
  for (const [index, archetype] of recipe.archetypes.entries())
    checkArchetype(archetype, recipe.turns, (keys, message) =>
      file.refusal(["archetypes", index, "phases", ...keys], message),
    );
  checkTexts(recipe, (keys, message) => file.refusal(keys, message));
  return { recipe, settings: asObject(value.settings) };
}

const recipes = new Memo(read);

/** Reads a file, or a shipped recipe by its name. Null is the study's. */
export const readRecipe = (name: string | null): Recipe => recipes.get(name ?? STUDY_RECIPE).recipe;

/** Gives only the settings that the recipe spells out. */
export const settingsOfRecipe = (name: string): Layer => recipes.get(name).settings;
