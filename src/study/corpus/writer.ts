import type { Rng } from "../../stats/rng.js";
import { entryOf } from "../../support/collections.js";
import type { Recipe, TurnRecipe } from "./recipe-schema.js";

type Range = [low: number, high: number];
/** A number in a range, or one phrase of a list, or several. */
type Slot = { name?: undefined; range: Range } | { name: string; range?: Range };

const SLOT = /<(\d+-\d+|\w+(?:\*\d+-\d+)?)>/;

const rangeOf = (text: string): Range => text.split("-").map(Number) as Range;

function slotOf(text: string): Slot {
  const [name = "", range] = text.split("*");
  return name.includes("-") ? { range: rangeOf(name) } : { name, range: range ? rangeOf(range) : undefined };
}

const parse = (text: string): (string | Slot)[] =>
  text.split(SLOT).map((part, index) => (index % 2 === 0 ? part : slotOf(part)));

export const slotsIn = (text: string): Slot[] => parse(text).filter((part) => typeof part !== "string");

// A phrase is filled thousands of times, so it is parsed once.
const templates = new Map<string, (string | Slot)[]>();

/** Fills the recipe's slots for one session. The syntax is at the top of the recipe. */
export class Writer {
  constructor(
    private readonly phrases: Recipe["phrases"],
    private readonly rng: Rng,
    private readonly fixed: ReadonlyMap<string, string>,
  ) {}

  fill(text: string): string {
    let filled = "";
    for (const part of entryOf(templates, text, () => parse(text)))
      filled += typeof part === "string" ? part : this.draw(part);
    return filled;
  }

  private draw(slot: Slot): string {
    const { rng } = this;
    if (slot.name === undefined) return String(rng.between(slot.range));
    const { name, range } = slot;
    if (name === "hex") return `0xc000${(16 * rng.between([0x10000, 0xfffff])).toString(16)}`;
    if (range === undefined) return this.fixed.get(name) ?? this.fill(rng.pick(this.list(name)));
    const several = rng.shuffled(this.list(name)).slice(0, rng.between(range));
    return several.map((phrase) => this.fill(phrase)).join(" ");
  }

  /** Adds whole blocks for as long as they fit the drawn size, and until the paste has at least its minimum size. */
  paste(choices: TurnRecipe["pastes"]): string {
    const { before, block, bytes } = this.rng.weighted(choices);
    const size = this.rng.between(bytes);
    let body = "";
    for (;;) {
      const next = `\n${this.fill(`<${block}>`)}`;
      if (body.length >= bytes[0] && body.length + next.length > size) break;
      body += next;
    }
    return `\n\n${this.fill(before)}${body}\`\`\``;
  }

  private list(name: string): string[] {
    return this.phrases[name] as string[];
  }
}
