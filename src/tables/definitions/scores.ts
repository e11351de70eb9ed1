import { amount, decimals, nullable, text } from "../columns.js";
import { defineTable } from "../table.js";

const score = (heading: string) => nullable(decimals(3, heading));
const SCORES = { hard_score: score("hard"), easy_score: score("easy") };

export const scoreByTurn = defineTable({
  name: "score_by_turn",
  description: "The mean delta score of hard and of easy sessions, at each turn.",
  columns: {
    turn: amount(),
    ...SCORES,
    hard_sessions: amount(),
    easy_sessions: amount(),
    threshold: amount(),
  },
  views: [{ title: "Score by turn" }],
});

export const lengthDrift = defineTable({
  name: "length_drift",
  description: "How the two scores move as a session that is not hard grows.",
  columns: { turn: amount(), full_score: score("full"), delta_score: score("delta"), sessions: amount() },
  views: [{ title: "Length drift" }],
});

export const featureParts = defineTable({
  name: "feature_parts",
  description: "Each feature's mean part of the delta score, and the most that it can give.",
  columns: { feature: text(), budget: decimals(2), ...SCORES },
  views: [{ title: "Feature parts" }],
});

export const scoreSummary = defineTable({
  name: "score_summary",
  description: "The scores of hard and easy turns, and the code keywords in 100 characters of a hard one.",
  columns: {
    hard_turns: amount(),
    hard_score: nullable(amount()),
    easy_score: nullable(amount()),
    hard_code_density: nullable(amount()),
    full_score_drift: nullable(amount()),
    gate_crossed_at_turn: nullable(amount()),
  },
  views: [],
});
