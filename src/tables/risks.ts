/** The risks that a change can have, mildest first. Only `none` cannot alter a reply. */
export const RISKS = ["none", "context", "effort", "subagent-model", "model"] as const;
export type Risk = (typeof RISKS)[number];

export const RISK_WORDS: Record<Risk, { label: string; meaning: string }> = {
  none: { label: "No risk", meaning: "It cannot alter a reply." },
  context: { label: "Less context", meaning: "The agent may lose something that it needed." },
  effort: { label: "Less thinking", meaning: "Less thinking may solve fewer tasks." },
  "subagent-model": { label: "Weaker subagents", meaning: "Subagents on a smaller model may do worse work." },
  model: { label: "Weaker model", meaning: "A smaller model may solve fewer tasks." },
};
