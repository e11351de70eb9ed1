// This file lists every figure. A figure is drawn by any command that has its tables.

export { conclusions } from "./conclusions.js";
export { costAndCoverage } from "./cost-and-coverage.js";
export { curves } from "./curves.js";
export { escalationTurns } from "./escalation-turns.js";
export { featureParts } from "./feature-parts.js";
export { frontier } from "./frontier.js";
export { grid } from "./grid.js";
export { lengthDrift } from "./length-drift.js";
export { models } from "./models.js";
export { prevalence } from "./prevalence.js";
export { runningShare } from "./running-share.js";
export { scoreByTurn } from "./score-by-turn.js";
export { solvedAndCost } from "./solved-and-cost.js";
export { sweep } from "./sweep.js";
