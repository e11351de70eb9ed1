import type { StatedSizes } from "../../logs/stated-sizes.js";
import { BYTES_PER_TOKEN } from "../../signals/difficulty.js";
import type { Rng } from "../../stats/rng.js";
import { at } from "../../support/collections.js";
import type { Dials, SessionPlan } from "./plan.js";
import type { Traffic } from "./recipe-schema.js";

// A prompt that grows without compacting stops here, far past any model's window.
const LARGEST_PROMPT = 100_000_000;

/** The text that a turn has: what entered the prompt since the last reply, and the turn's own reply. */
interface WrittenTurn {
  newTokens(): number;
  newBytes: number;
  replyTokens(): number;
}

/** Keeps the token counts of one session, as its traffic or its text and the dials make them. */
export class SessionSizes {
  private turn = 0;
  private prompt = 0;
  private output = 0;
  private padding = { system: 0, earlier: 0, latest: 0 };
  private readonly oneHourCache: true | undefined;

  constructor(
    private readonly plan: SessionPlan,
    private readonly dials: Dials,
    private readonly rng: Rng,
  ) {
    this.oneHourCache = rng.next() < (plan.traffic?.one_hour_cache ?? 0) || undefined;
  }

  /** Whether the counts differ from those of the text, so that a log must state them. */
  get isPadded(): boolean {
    return this.plan.traffic !== undefined || this.dials.opening_tokens + this.dials.tool_result_tokens > 0;
  }

  /** Decides whether the history is summarised before the next turn, and shrinks the prompt if so. */
  compacts(): boolean {
    const { compaction } = this.plan.traffic ?? {};
    if (compaction === undefined || this.turn === 0) return false;
    if (this.rng.next() >= compaction.chance || this.prompt < compaction.above_tokens) return false;
    this.prompt = Math.round(this.prompt * compaction.keeps);
    this.padding = {
      ...this.padding,
      earlier: Math.max(0, BYTES_PER_TOKEN * this.prompt - this.padding.system),
      latest: 0,
    };
    return true;
  }

  next(text: WrittenTurn): StatedSizes {
    const { plan, dials, rng } = this;
    const { traffic } = plan;
    const isFirst = this.turn === 0;
    const added = isFirst ? dials.opening_tokens : dials.tool_result_tokens;
    const growth = traffic ? this.drawnGrowth(traffic) : this.output + text.newTokens();
    this.turn++;
    const unwritten = traffic ? Math.max(0, BYTES_PER_TOKEN * (growth - this.output) - text.newBytes) : 0;
    const bytes = unwritten + BYTES_PER_TOKEN * added;
    const { system, earlier, latest } = this.padding;
    this.padding = isFirst
      ? { system: bytes, earlier, latest }
      : { system, earlier: earlier + latest, latest: bytes };
    this.prompt = Math.min(LARGEST_PROMPT, this.prompt + growth + added);
    this.output = traffic ? rng.pick(traffic.output_tokens) : text.replyTokens();
    return {
      prompt_tokens: this.prompt,
      output_tokens: this.output,
      padding_bytes: this.padding,
      one_hour_cache: this.oneHourCache,
    };
  }

  /** An opening is read again in every turn, so openings are dealt evenly over the sessions, and not left to chance. */
  private drawnGrowth({ opening_tokens, growth_tokens }: Traffic): number {
    const { plan, turn } = this;
    if (turn === 0) return at(opening_tokens, Math.floor(plan.place * opening_tokens.length));
    return this.rng.pick(at(growth_tokens, Math.floor((growth_tokens.length * turn) / plan.turns.length)));
  }
}
