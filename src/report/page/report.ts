import * as prose from "./prose.js";
import type { Contents, Topic } from "./topics.js";

const BOTH_KINDS = "it needs labels for both hard and easy sessions";

const TOPICS: Topic[] = [
  { heading: "The claims", tables: ["claims"] },
  {
    heading: "Where the conclusions hold",
    tables: ["conclusions", "conclusion_points", "best_policies", "break_even"],
    figure: "conclusions",
    lead: () =>
      "Each of the study's conclusions is checked again as one dial of its corpus moves, and then on traffic that is fitted to public logs. All figures are simulated. The notes below the tables say what counts as holding.",
  },
  { heading: "The grid", tables: ["grid"], figure: "grid" },
  {
    heading: "What each policy costs, and what it misses",
    tables: ["policies"],
    figure: "cost-and-coverage",
  },
  { heading: "Is it better than chance?", tables: ["comparisons"], figure: "frontier", needs: BOTH_KINDS },
  { heading: "How sure these figures are", tables: ["intervals", "differences", "gate"] },
  {
    heading: "Assumptions",
    assumptions: true,
    tables: ["input", "corpus", "triggers", "cost_parameters", "cache_rules", "calibration"],
  },
  {
    heading: "How much turn 1 tells",
    tables: ["score_by_turn"],
    figure: "score-by-turn",
    lead: prose.firstTurn,
    needs: BOTH_KINDS,
  },
  {
    heading: "Length as difficulty",
    tables: ["length_drift"],
    figure: "length-drift",
    lead: prose.drift,
    needs: "no session is long enough, other than hard ones",
  },
  {
    heading: "When sessions escalate",
    tables: ["escalation_turns"],
    figure: "escalation-turns",
    lead: prose.triggers,
    needs: "no automatic trigger fired",
  },
  { heading: "Outcomes and latency", tables: ["archetypes", "latency", "costliest"] },
  { heading: "Public runs of both models", tables: ["evidence"] },
  {
    heading: "Where the score comes from",
    tables: ["feature_parts"],
    figure: "feature-parts",
    lead: prose.features,
    needs: "it needs labels that say which turns are hard (from_turn)",
  },
  { heading: "The threshold", tables: ["sweep", "sweep_summary"], figure: "sweep", lead: prose.threshold },
  {
    heading: "The share of hard sessions",
    tables: ["prevalence"],
    figure: "prevalence",
    lead: prose.mix,
    needs: BOTH_KINDS,
  },
  { heading: "When every request asks for strong", tables: ["adversarial"], figure: "running-share" },
  { heading: "One change at a time", tables: ["ablations"] },
  { heading: "Against the published study", tables: ["reproduction"] },
];

export const REPORT: Contents = {
  title: "Routing report",
  bestFigures: ["frontier", "cost-and-coverage"],
  topics: TOPICS,
};

/** An experiment's page has what it asked for, so it says nothing of what is left out. */
export const experimentContents = (title: string): Contents => ({
  title,
  bestFigures: [],
  topics: TOPICS.map(({ needs: _, ...topic }) => topic),
});
