import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { extent } from "d3-array";
import type { Estimate } from "../../stats/interval.js";
import { plural } from "../../support/format.js";
import { Memo } from "../../support/memo.js";
import { cellsOf } from "../../tables/columns.js";
import type { Findings, Row } from "../../tables/findings.js";
import { modelKey } from "./model-key.js";

export { callsRatios, settingEvidence } from "./settings.js";

type Evidence = Row<"evidence">;
/** A row of the data file, where `first` stands in for cheap. */
type Pair = Record<keyof Evidence | "first" | "second", string>;

const DATA = new URL("../../../data/paired-runs.csv", import.meta.url);
const keys = new Memo(modelKey);
let pairs: Pair[] | undefined;
const publicPairs = (): Pair[] => (pairs ??= parse<Pair>(readFileSync(DATA), { columns: true }));

/** `swap` converts a value for the other order of the pair. It is decreasing, so the interval's ends change places. */
function estimateOf(
  pair: Pair,
  name: "cost_ratio" | "solved_difference",
  swap: ((value: number) => number) | false,
): Estimate {
  const read = (cell: string): number | null => (cell === "" ? null : (swap || Number)(Number(cell)));
  const [low, high] = [read(pair[`${name}_low`]), read(pair[`${name}_high`])];
  return { value: read(pair[name]), ...(swap ? { low: high, high: low } : { low, high }) };
}

/** Returns a row for each public benchmark that both models ran, however their names are spelt. */
export function evidenceFor(cheap: string, strong: string): Evidence[] {
  const [cheapKey, strongKey] = [modelKey(cheap), modelKey(strong)];
  return publicPairs().flatMap((pair) => {
    const [first, second] = [keys.get(pair.first), keys.get(pair.second)];
    const swapped = first === strongKey && second === cheapKey;
    if (!swapped && !(first === cheapKey && second === strongKey)) return [];
    return {
      benchmark: pair.benchmark,
      ...cellsOf("cost_ratio", estimateOf(pair, "cost_ratio", swapped && ((value) => 1 / value))),
      ...cellsOf(
        "solved_difference",
        estimateOf(pair, "solved_difference", swapped && ((value) => 0 - value)),
      ),
      tasks: Number(pair.tasks),
      tasks_with_cost: Number(pair.tasks_with_cost),
    };
  });
}

/** The table and its note, or nothing where no benchmark has both models. */
export function evidenceFindings(cheap: string, strong: string): Partial<Findings> {
  const evidence = evidenceFor(cheap, strong);
  if (evidence.length === 0) return {};
  const note = `Measured for ${cheap} and ${strong} with other agents and tasks than yours, and at times other snapshots or settings. Sources: data/README.md in the package.`;
  return { tables: { evidence }, notes: { evidence: [note] } };
}

/**
 * Returns sentences for the answer if the replay's ratio of cheap to strong cost is outside some benchmark's interval.
 */
export function describeDisagreement(evidence: Evidence[], replayedRatio: number): string | null {
  const excludes = ({ cost_ratio_low: low, cost_ratio_high: high }: Evidence): boolean =>
    replayedRatio < (low ?? -Infinity) || replayedRatio > (high ?? Infinity);
  if (!evidence.some(excludes)) return null;
  const ratios = evidence.flatMap(({ cost_ratio }) => cost_ratio ?? []);
  const range = [...new Set(extent(ratios).map((end) => end?.toFixed(2)))].join(" to ");
  return `Public runs disagree with the replay, though their agents and tasks are not yours. On ${plural(ratios.length, "benchmark")} the cheap model cost ${range} times as much as the strong one, against ${replayedRatio.toFixed(2)} here.`;
}

/** Lists the public pairs of models with the ratio of the first one's real cost to the second's. */
export function publicCostRatios(): { first: string; second: string; ratio: number }[] {
  return publicPairs().flatMap(({ first, second, cost_ratio }) =>
    cost_ratio === "" ? [] : { first, second, ratio: Number(cost_ratio) },
  );
}
