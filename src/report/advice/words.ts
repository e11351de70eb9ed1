import { dollars } from "../../support/format.js";
import { spelledOut } from "../../tables/change-words.js";
import type { MissCause } from "../../tables/definitions/advice.js";

export const MISS_WORDS: Record<MissCause, { label: string; meaning: string }> = {
  first_turn: { label: "First turn", meaning: "the session's first call has its prompt to cache" },
  expiry: { label: "Cache expired", meaning: "the session was idle for longer than the cache lives" },
  model_change: { label: "Model changed", meaning: "the call before went to another model" },
  prefix_change: {
    label: "Prefix changed",
    meaning: "a compaction, an edited prompt, or a miss of the provider's own",
  },
};

const CONTENT_WORDS: Record<string, string> = {
  opening: "Opening prompt",
  read: "File reads",
  search: "File searches",
  shell: "Shell commands",
  edit: "Edits",
  mcp: "MCP tools",
  thinking: "Earlier thinking",
  text: "Conversation",
  summary: "Summaries",
  output: "The model's output",
};

export const contentWords = (content: string): string => CONTENT_WORDS[content] ?? spelledOut(content);

export const tokens = (count: number): string =>
  count.toLocaleString("en-US", { notation: "compact", maximumFractionDigits: 1 });

/** To the cent, unless that would show nothing. */
export const money = (amount: number): string =>
  Math.abs(amount) < 0.01
    ? dollars(amount)
    : amount.toLocaleString("en-US", { style: "currency", currency: "USD" });

/** For an axis, whose round numbers must not be rounded again. */
export const tickMoney = (amount: number): string =>
  amount.toLocaleString("en-US", {
    style: "currency",
    currency: "USD",
    minimumFractionDigits: Number.isInteger(amount) ? 0 : 2,
    maximumFractionDigits: 6,
  });

const LONGEST_NAME = 80;

export const clipped = (name: string): string =>
  name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}…` : name;
