import type { Listing } from "./listing.js";

/** What a model accepts in a request. An absent field is unknown, and that part of a request is sent unchanged. */
export interface Accepts {
  maker?: "anthropic" | "openai";
  maxOutput?: number;
  /** The list is empty for a model that takes no reasoning effort. */
  efforts?: readonly string[];
  /** The values of Anthropic's `thinking.type`. */
  thinking?: string[];
  /**
   * When the model takes `temperature` and the like: always, not together with `top_p`, only while not reasoning, or
   * never.
   */
  sampling?: "any" | "one" | "unreasoned" | "none";
  longContext?: boolean;
  fast?: boolean;
  /** Whether it accepts Anthropic's messages with the role `system`, and those that also set an effort. */
  systemMessages?: boolean;
  turnEffort?: boolean;
  /** Whether it accepts Anthropic's server-side check of tool calls, which Claude Code's auto mode asks for. */
  safeguards?: boolean;
  /** Whether it accepts OpenAI's tools in namespaces, and the form of request that Codex calls Responses Lite. */
  namespaces?: boolean;
  responsesLite?: boolean;
}

const USUAL = ["low", "medium", "high"];

// None of these rows was tried on a live API. Anthropic's pages confirm the output limits of Opus 4.6 and Sonnet 4.6,
// and the kinds of thinking of Sonnet 5.5 and 5.6. The output limits of Haiku 4.5, Sonnet 4 and 4.5, Opus 4 to 4.8,
// GPT-4.1, GPT-5 mini and GPT-5.4 mini, and Opus 5.5's thinking, come from third parties' catalogues. System messages,
// an effort on a message and Responses Lite follow what Claude Code and Codex send to each model. `safeguards` and
// `namespaces` are cautious guesses, and the rest was not checked model by model.
// Where rows overlap, the later one wins.
const ROWS: [RegExp, Accepts][] = [
  [/^claude-/, { maker: "anthropic", fast: false, systemMessages: false, turnEffort: false }],
  [
    /^claude-(?:3|[a-z]+-4(?:-[0-5])?$)/,
    { maxOutput: 64_000, efforts: [], thinking: ["enabled", "disabled"], longContext: false },
  ],
  [/^claude-3-5/, { maxOutput: 8192, thinking: [] }],
  [/^claude-3-[a-z]/, { maxOutput: 4096, thinking: [] }],
  [/^claude-opus-4(?:-[01])?$/, { maxOutput: 32_000 }],
  [/^claude-sonnet-4/, { maxOutput: 64_000, longContext: true }],
  [/^claude-[a-z]+-4-[156]$/, { sampling: "one" }],
  [/^claude-opus-4-5$/, { efforts: USUAL }],
  [/^claude-[a-z]+-4-6$/, { maxOutput: 128_000, efforts: [...USUAL, "max"] }],
  [/^claude-opus-4-[6-9]|^claude-opus-5/, { maxOutput: 128_000, fast: true }],
  [
    /^claude-[a-z]+-(?:4-[7-9]|[5-9])\b/,
    { thinking: ["adaptive", "disabled"], sampling: "none", safeguards: true },
  ],
  [/^claude-[a-z]+-(?:4-[89]|[5-9])\b/, { systemMessages: true }],
  [/^claude-(?:opus-5|[a-z]+-(?:5-[1-9]|[6-9]))\b/, { turnEffort: true }],
  [/^claude-(?:fable|mythos|(?:opus|sonnet)-5-[5-9])/, { thinking: ["adaptive"] }],
  [/^claude-sonnet-5-5$/, { thinking: ["adaptive", "between_tools"] }],
  [/^(?:gpt-[4-9]|o[134]\b)/, { maker: "openai", namespaces: false }],
  [/^gpt-5\.[45](?!-nano)/, { namespaces: true }],
  [/^gpt-(?:5\.[6-9]|[6-9])/, { namespaces: true, responsesLite: true, sampling: "none" }],
  [/^gpt-4o/, { maxOutput: 16_384, efforts: [] }],
  [/^gpt-4\.1/, { maxOutput: 32_768, efforts: [] }],
  [/^o[134]\b/, { maxOutput: 100_000, efforts: USUAL, sampling: "none" }],
  [/^gpt-5/, { maxOutput: 128_000, sampling: "none" }],
  [/^gpt-5(?:-mini|-nano)?$/, { efforts: ["minimal", ...USUAL] }],
  [/^gpt-5\.1$/, { efforts: ["none", ...USUAL], sampling: "unreasoned" }],
  [/^gpt-5\.[2-5](?:-mini|-nano)?$/, { efforts: ["none", ...USUAL, "xhigh"], sampling: "unreasoned" }],
  [/^gpt-5(?:\.1)?-codex/, { efforts: USUAL }],
  [/^gpt-5\.(?:1-codex-max|[23]-codex)/, { efforts: [...USUAL, "xhigh"] }],
  [/^gpt-5.*-chat/, { maxOutput: 16_384 }],
];

/** The rows fill in what the price lists lack. A list leaves out the effort "none", so a row's efforts come first. */
export function acceptsOf({ family, maxOutput, efforts }: Listing, ownMaxOutput?: number): Accepts {
  const name = family.startsWith("claude") ? family.replaceAll(".", "-") : family;
  const rows = ROWS.filter(([models]) => models.test(name)).map(([, accepts]) => accepts);
  const known: Accepts = Object.assign({}, ...rows);
  return {
    ...known,
    maxOutput: ownMaxOutput ?? maxOutput ?? known.maxOutput,
    efforts: known.efforts ?? efforts ?? undefined,
  };
}
