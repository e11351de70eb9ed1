import { group } from "d3-array";

// The causes that move the result most come first, and a warning goes under the first that it matches.
const CAUSES: [title: string, pattern: RegExp][] = [
  ["The savings may be too high", /upper bound|no saving allows|savings are too high/],
  ["The models may not be yours", /^The models are the defaults|^The cheap model, /],
  ["Prices are missing or in doubt", /\bprice[ds]?\b|names no model/i],
  ["The logs lack part of the bill", /\bbill (?:is|may be) (?:too low|higher)|subagents whose calls/],
  ["Some records were left out", /left out|skipped|passed over/i],
  ["The logs disagree with themselves", /add up to|differs from|disagrees/],
  ["Some numbers are assumed", /\bassumed\b|counted from the text/i],
  ["Other", /(?:)/],
];

export function byCause(warnings: string[]): [title: string, warnings: string[]][] {
  const groups = group(warnings, (text) => CAUSES.find(([, pattern]) => pattern.test(text))?.[0]);
  return CAUSES.map(([title]) => [title, groups.get(title) ?? []]);
}

export const inOrderOfCause = (warnings: string[]): string[] =>
  byCause(warnings).flatMap(([, alike]) => alike);
