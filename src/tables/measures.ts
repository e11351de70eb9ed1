import { amount, type Column, decimals, share, usd } from "./columns.js";

const tokens = (heading: string): Column<number> => ({
  ...amount(heading),
  format: (value) => amount().format(Math.round(value)),
});

/** What is measured of traffic, to set a recipe beside real logs. */
export const MEASURES = {
  mean_prompt_tokens: tokens("mean prompt, in tokens"),
  cost_per_session: usd("simulated bill a session"),
  turns_per_session: decimals(1, "turns a session"),
  longest_session_turns: amount("turns in the longest session"),
  opening_tokens: tokens("opening prompt, in tokens"),
  growth_tokens: tokens("tokens that a turn adds"),
  output_tokens: tokens("output tokens a turn"),
  idle_share: share("turns after an idle gap"),
  idle_minutes: decimals(0, "median idle gap, in minutes"),
  compactions_per_session: decimals(3, "compactions a session"),
  tool_error_share: share("turns with a tool error"),
  high_score_share: share("turns that score over 0.35 (not fitted)"),
};

export type Measure = keyof typeof MEASURES;

export const MEASURE_NAMES = Object.keys(MEASURES) as Measure[];
