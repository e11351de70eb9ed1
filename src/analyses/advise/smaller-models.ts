import { greatest, rollup, sort, sum } from "d3-array";
import type { Model } from "../../cost/models.js";
import type { Provider } from "../../cost/settings.js";
import type { RunContext } from "../../run/context.js";
import { Memo } from "../../support/memo.js";
import type { Row } from "../../tables/findings.js";
import type { Pair } from "./evidence.js";

export type Size = "cheap" | "middle";

/** How each provider names a size, and the model of that size to take where the logs have none. */
const SIZES: Partial<Record<Provider, Partial<Record<Size, [RegExp, string]>>>> = {
  anthropic: { cheap: [/haiku/, "claude-haiku-4-5"], middle: [/sonnet/, "claude-sonnet-4-6"] },
  openai: { cheap: [/-(?:mini|luna)$/, "gpt-5.4-mini"], middle: [/-terra$/, "gpt-5.4"] },
  google: { cheap: [/flash(?!-lite)/, "gemini-3-flash-preview"] },
  deepseek: { cheap: [/flash/, "deepseek-flash"] },
};

/** Which model a call could move down to. A client can only call its own provider's, unless the user names another. */
export class SmallerModels {
  /** The logged model with most of the bill. */
  readonly main: Model;
  readonly named: boolean;
  private readonly logged: [Model, number][];
  private readonly known = new Memo((size: Size) => new Memo((model: Model) => this.choose(model, size)));

  constructor(
    private readonly context: RunContext,
    spend: Row<"spend">[],
  ) {
    const { own, pricing, settings } = context;
    const models = spend.filter(({ dimension }) => dimension === "model");
    const costs = rollup(
      models,
      (rows) => sum(rows, (row) => row.cost_usd),
      ({ value }) => pricing.models.find(value),
    );
    this.logged = [...costs].flatMap(([model, cost]) => (model ? [[model, cost] as [Model, number]] : []));
    this.main = greatest(this.logged, ([, cost]) => cost)?.[0] ?? pricing.models.get(settings.strong);
    this.named = "cheap" in own || "ladder" in own;
  }

  /** Null where there is none, or it would cost no less. */
  below(model: Model, size: Size): Model | null {
    return this.known.get(size).get(model);
  }

  /** Each logged model that would move, with where to, the costliest first. */
  pairs(size: Size): Pair[] {
    return sort(this.logged, ([, cost]) => -cost).flatMap(([model]) => {
      const cheap = this.below(model, size);
      return cheap === null ? [] : { cheap: cheap.name, strong: model.name };
    });
  }

  private choose(model: Model, size: Size): Model | null {
    const other = this.ofSize(model.provider, size);
    if (other === null || other.family === model.family) return null;
    // The user's own choice is tried even where it loses money.
    return (this.named && size === "cheap") || this.listPrice(other) < this.listPrice(model) ? other : null;
  }

  private listPrice(model: Model): number {
    const { input, output } = this.context.pricing.listRates(model);
    return input + output;
  }

  private ofSize(provider: Provider, size: Size): Model | null {
    const { settings, pricing } = this.context;
    if (this.named && size === "cheap") return pricing.models.get(settings.cheap);
    if (settings.ladder.length > 2 && size === "middle")
      return pricing.models.get(settings.ladder.at(-2) ?? settings.cheap);
    const [pattern, usual] = SIZES[provider]?.[size] ?? [];
    if (pattern === undefined || usual === undefined) return null;
    // One that the logs use is the user's own, unless it is of an older line than the usual one.
    const current = this.logged.filter(
      ([{ provider: own, family }]) =>
        own === provider && pattern.test(family) && versionOf(family) > versionOf(usual),
    );
    const newest = greatest(current, ([{ family }]) => versionOf(family))?.[0];
    return pricing.models.find(newest?.family ?? usual);
  }
}

const versionOf = (name: string): number => Number(/\d+(?:[.-]\d\b)?/.exec(name)?.[0].replace("-", ".") ?? 0);
