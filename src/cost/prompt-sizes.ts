import { max } from "d3-array";
import { Memo } from "../support/memo.js";
import { censusOf } from "../trace/census.js";
import type { Turn, Turns } from "../trace/types.js";
import { modelFacts } from "./facts.js";
import type { Model } from "./models.js";
import type { CostSettings } from "./settings.js";
import { familyOf } from "./usage-factors.js";

/** A live prompt's size is an estimate, so it is taken to be this much larger. */
const ESTIMATE_MARGIN = 1.03;
export const LEAST_REPLY_TOKENS = 8192;
const LEAST_REPLY_SHARE = 0.1;

/** The room that a prompt must leave for the reply. A small window keeps a share of itself instead. */
function leastReply({ window, accepts }: Model): number {
  const share = Math.floor((window ?? Infinity) * LEAST_REPLY_SHARE);
  return Math.min(LEAST_REPLY_TOKENS, share, accepts.maxOutput ?? Infinity);
}

const roomAfter = (tokens: number, { window }: Model): number =>
  (window ?? Infinity) - Math.round(tokens * ESTIMATE_MARGIN);

/** A higher `max_tokens` is lowered to the room that is left, so a log that records none gives the same answer. */
function leavesRoom(tokens: number, { request }: Turn, model: Model): boolean {
  const limit = request.keepsMaxTokens ? (model.accepts.maxOutput ?? Infinity) : leastReply(model);
  const needed = request.maxTokens ? Math.min(request.maxTokens, limit) : leastReply(model);
  return Math.round(tokens) <= model.maxInput && roomAfter(tokens, model) >= needed;
}

/** How large a turn's prompt is on a model, and whether it fits there. */
export class PromptSizes {
  /** Tokenizers are looked up by name, so that a model with no price has one too. */
  private readonly tokenizers = new Memo((name: string) => modelFacts(familyOf(name)).tokenizer);
  /** Listed windows go stale, so any prompt that the log shows the model serving is taken to fit. */
  private readonly largestServed = new Memo((model: Model) => {
    const own = censusOf({ turns: this.turns }).groups.filter(
      ({ first }) => this.billedModel(first)?.id === model.id,
    );
    return this.hasOwnWindow(model) ? 0 : (max(own, ({ largestPrompt }) => largestPrompt) ?? 0);
  });

  constructor(
    private readonly settings: CostSettings,
    private readonly turns: Turns,
    private readonly billedModel: (turn: Turn) => Model | null,
  ) {}

  /** The model's tokens for each one that the log counts. */
  tokenRatio(turn: Turn, { whatIf, tokenizer, scalings }: Model): number {
    // Factors fitted to a pilot already include the difference between tokenizers.
    if (!whatIf.recounts || scalings?.from(turn.model)) return whatIf.tokenRatio;
    const counter = turn.usage === null ? turn.countedBy : turn.model;
    return tokenizer / (counter ? this.tokenizers.get(counter) : this.settings.counted_token_ratio);
  }

  fits(turn: Turn, model: Model): boolean {
    const tokens = turn.request.promptTokens * this.tokenRatio(turn, model);
    if (leavesRoom(tokens, turn, model) || tokens <= this.largestServed.get(model)) return true;
    const scaling = model.scalings?.from(turn.model);
    if (!scaling) return false;
    // A model that ran the pilot's tasks kept within its window, however large the logged model's prompts grew.
    const piloted = this.hasOwnWindow(model) ? 0 : scaling.from.largest_prompt;
    return leavesRoom(tokens * scaling.promptSize, turn, model) || turn.request.promptTokens <= piloted;
  }

  /**
   * The highest `max_tokens` that the model's window leaves for this turn. Claude before 4.5 refuses a higher one, and
   * users report the same of OpenAI's Chat Completions.
   */
  replyRoom(turn: Turn, model: Model): number {
    const tokens = turn.request.promptTokens * this.tokenRatio(turn, model);
    // A prompt larger than the window is served only if the listed window is stale, and then its reply should not be
    // cut.
    if (tokens > (model.window ?? Infinity)) return Infinity;
    return Math.max(roomAfter(tokens, model), leastReply(model));
  }

  private hasOwnWindow(model: Model): boolean {
    const own = this.settings.models[model.name];
    return (own?.window ?? own?.max_input) !== undefined;
  }
}
