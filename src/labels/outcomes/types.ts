/** One run of one model on one task. */
export interface RunOutcome {
  task: string;
  model: string;
  /** The settings that the model ran under, if the outcomes name them. */
  arm?: string;
  /** Null means that the result is unknown. It never counts as a failure. */
  passed: boolean | null;
  /** A pilot stopped the run at a limit of money or time, so it has no verdict. */
  stopped?: boolean;
  /** The cost is in US dollars. */
  cost: number | null;
  calls: number | null;
  trial: string | null;
  /** Tasks of one group are not independent. */
  group: string | null;
  /** The run's id in the logs. */
  session: string | null;
  /** The key of its first call, which tells apart runs that share an id. */
  firstCall?: string;
}

export interface Outcomes {
  /** The rows have no duplicates. */
  rows: RunOutcome[];
  /** The logs that came with the outcomes, as in a Harbor jobs folder. */
  logs: string[];
  warnings: string[];
}

/** Reads the `status` of a pilot's run. */
export const wasStopped = (status: string): boolean =>
  status === "over its share" || status === "out of time";
