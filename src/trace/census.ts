import { sort } from "d3-array";
import { entryOf } from "../support/collections.js";
import { Memo } from "../support/memo.js";
import type { Scheduled, Turn, Turns } from "./types.js";
import type { TokenKind, Usage } from "./usage.js";

export type BilledTokens = Record<Exclude<TokenKind, "cacheWrite1h">, number>;

const noTokens = (): BilledTokens => ({ input: 0, cacheRead: 0, cacheWrite: 0, output: 0 });

function addTokens(tokens: BilledTokens, { input, cacheRead, cacheWrite, output }: Usage): void {
  tokens.input += input;
  tokens.cacheRead += cacheRead;
  tokens.cacheWrite += cacheWrite;
  tokens.output += output;
}

/** The turns of one logged model, on one host, with usage or without. */
export class TurnGroup {
  turns = 0;
  largestPrompt = 0;
  searches = 0;
  imageTokens = 0;
  /** Counts the turns whose log gives its own cost. */
  costed = 0;
  /** The sum of the costs that the log gives. */
  statedCost = 0;
  /** The tokens of the turns whose log gives no cost. */
  readonly uncostedTokens = noTokens();
  /** Counts the turns of each service tier other than the standard one. */
  readonly tiers = new Map<string, number>();
  /** The models of the turns' extra calls. */
  readonly helpers = new Set<string>();

  /** The `first` turn stands for the whole group when a price is chosen. */
  constructor(readonly first: Turn) {}

  add({ usage, request }: Turn): void {
    this.turns++;
    this.largestPrompt = Math.max(this.largestPrompt, request.promptTokens);
    if (usage !== null && !usage.billing?.reportedCost) addTokens(this.uncostedTokens, usage);
    if (usage?.billing === undefined) return;
    const { tier, searches = 0, imageTokens = 0, extras = [], reportedCost = 0 } = usage.billing;
    if (tier !== undefined) this.tiers.set(tier, (this.tiers.get(tier) ?? 0) + 1);
    for (const { model } of extras) if (model !== null) this.helpers.add(model);
    this.searches += searches;
    this.imageTokens += imageTokens;
    this.statedCost += reportedCost;
    if (reportedCost) this.costed++;
  }
}

/** Holds the counts that describe a whole trace. They are made in one pass, since a pass may read gigabytes. */
export class Census {
  billed = 0;
  untimed = 0;
  /** The size of every prompt together, billed or counted. */
  promptTokens = 0;
  /** Counts the turns billed for no prompt tokens. */
  promptless = 0;
  replyless = 0;
  /** Counts the turns, other than side calls, whose prompt has no logged message. */
  textless = 0;
  /** The first and last times cover only the turns that have a time. */
  firstTime = Infinity;
  lastTime = -Infinity;
  /** The largest billed prompt that is not its session's first. */
  largestLaterPrompt = -Infinity;
  /** The tokens include those of extra calls. */
  readonly tokens = noTokens();
  private readonly allGroups: TurnGroup[] = [];
  private readonly groupsByModel = new Memo((_model: string | null): TurnGroup[] => []);

  /** The groups are sorted by name, so that the order in which turns were counted does not show. */
  get groups(): TurnGroup[] {
    return sort(this.allGroups, ({ first }) => JSON.stringify([first.model, hostOf(first)]));
  }

  add(turn: Turn): void {
    const { request, usage } = turn;
    this.promptTokens += request.promptTokens;
    if (turn.outputTokens === null) this.replyless++;
    if (request.messages === 0 && turn.reply === null && turn.handling !== "side") this.textless++;
    if (!turn.timed) this.untimed++;
    else {
      this.firstTime = Math.min(this.firstTime, request.time);
      this.lastTime = Math.max(this.lastTime, request.time);
    }
    this.groupOf(turn).add(turn);
    if (usage !== null) this.addBill(turn, usage);
  }

  private addBill({ request }: Turn, usage: Usage): void {
    this.billed++;
    if (request.promptTokens === 0) this.promptless++;
    if (request.turn > 1) this.largestLaterPrompt = Math.max(this.largestLaterPrompt, request.promptTokens);
    addTokens(this.tokens, usage);
    if (usage.billing?.extras) for (const extra of usage.billing.extras) addTokens(this.tokens, extra.usage);
  }

  private groupOf(turn: Turn): TurnGroup {
    const [groups, host] = [this.groupsByModel.get(turn.model), hostOf(turn)];
    for (const group of groups) if (hostOf(group.first) === host) return group;
    const group = new TurnGroup(turn);
    groups.push(group);
    this.allGroups.push(group);
    return group;
  }
}

/** The host is null if the turn has no usage, and empty if the model's own maker served it. */
const hostOf = ({ usage }: Turn): string | null => usage && (usage.billing?.host ?? "");

const taken = new WeakMap<Turns, Census>();

export function censusOf({ turns }: Pick<Scheduled, "turns">): Census {
  return entryOf(taken, turns, () => {
    const census = new Census();
    for (const turn of turns) census.add(turn);
    return census;
  });
}
