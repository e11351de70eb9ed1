/** The study's conclusions, and when each counts as holding. */
export const CONCLUSIONS = {
  pinning: {
    short: "Pinning",
    claim: "pinning saves 24% to 35%",
    test: "It holds where both models save 19% to 40% on three keys. The figure is the strong model's saving. On the study's corpus a turn on another key is wholly cold, as the study assumes. On the public traffic each key keeps the prefix that it saw last.",
  },
  coverage: {
    short: "Coverage",
    claim: "escalation covers 67% of hard turns at 45% of the cost",
    test: "It holds at 61% or more, for at most 51% of the cost. The figure is the coverage.",
  },
  false_alarms: {
    short: "No alarms",
    claim: "escalation has no false alarms",
    test: "The figure is the share of easy sessions that it escalates.",
  },
  thresholds: {
    short: "Thresholds",
    claim: "thresholds from 0.35 to 0.65 are alike",
    test: "It holds where neither the cost nor the sessions escalated differ by more than 5%. The figure is the larger difference. A fitted recipe has made-up scores, so there it says little.",
  },
  request_cap: {
    short: "Request cap",
    claim: "a cap of 20% of requests bounds the bill",
    test: "It holds where the strong model takes at most 22% of spend when every request asks for it. The figure is that share.",
  },
  spend_cap: {
    short: "Spend cap",
    claim: "a cap of 20% of spend bounds the bill",
    test: "It is tested in the same way.",
  },
  coming_down: {
    short: "Cold only",
    claim: "coming down a tier only when the cache is cold is best",
    test: "It is set against coming down on any calm turn, and against never coming down. It fails where either is cheaper or covers more, and is no worse at the other. A difference under 1% is a tie, and it is not tested where all three tie. The figure is how much less the first of those rivals costs.",
  },
} as const;

export type Conclusion = keyof typeof CONCLUSIONS;
export type Standing = "holds" | "saves more" | "tie" | "trade-off" | "fails" | "not tested";

/** The name of the corpus that the run itself is on, as against one that is fitted to public logs. */
export const STUDY_TRAFFIC = "study";

/** This stands for the best policy where none is shown to beat chance. */
export const NO_POLICY = "none";
