import { groups, range } from "d3-array";
import type { PolicyDefinition } from "../../routing/policies/definition.js";
import type { RunContext } from "../../run/context.js";
import { mapOnThreads, type Progress } from "../../run/threads.js";
import { MOST_A_PASS, sent, threadsForPolicies } from "../../run/variants.js";
import { at } from "../../support/collections.js";
import { combine, type Findings } from "../../tables/findings.js";
import { whatIfCaveats } from "../input/what-if.js";
import { gridAnswer } from "./answer.js";
import { type Axes, isCorpusDial, layerOf, type Point, pointsOf } from "./axes.js";
import { runBatch } from "./batch.js";

const BATCH_MODULE = new URL("./batch.js", import.meta.url).href;

// Generating a corpus takes about as long as replaying it this many times.
const REPLAYS_A_CORPUS = 40;

const only = (point: Point, keeps: (setting: string) => boolean): Point =>
  Object.fromEntries(Object.entries(point).filter(([setting]) => keeps(setting)));

/** Replays each policy at every combination of the values, on every core. */
export async function runGrid(
  context: RunContext,
  policies: PolicyDefinition[],
  axes: Axes,
  seeds: number,
  onProgress?: Progress,
): Promise<Findings> {
  const cells = policies.flatMap((policy) =>
    pointsOf(axes).map((point) => ({ policy: sent(policy), point })),
  );
  const byCorpus = groups(cells.keys(), (index) =>
    JSON.stringify(only(at(cells, index).point, isCorpusDial)),
  );
  const replays =
    seeds * (cells.length + (context.source === "corpus" ? REPLAYS_A_CORPUS * byCorpus.length : 0));
  const threads = threadsForPolicies(context, policies, replays * context.trace.turns.length);
  const size = Math.min(MOST_A_PASS, Math.ceil(cells.length / threads));
  const parts = byCorpus.flatMap(([, own]) =>
    range(0, own.length, size).map((start) => own.slice(start, start + size)),
  );
  const batches = parts.map((part) => {
    const own = part.map((index) => at(cells, index));
    return { dials: layerOf(only(at(own, 0).point, isCorpusDial)), cells: own, seeds };
  });
  const rows = (
    await mapOnThreads(context, [BATCH_MODULE, runBatch], batches, threads, { onProgress })
  ).flat();
  const grid = [...rows];
  for (const [place, index] of parts.flat().entries()) grid[index] = at(rows, place);
  return combine(
    {
      answer: gridAnswer(context, axes, grid, seeds),
      backing: ["grid"],
      tables: { grid },
      notes: { grid: ["The intervals are 95%, from a seeded bootstrap over the sessions of every seed."] },
    },
    whatIfCaveats(context, "grid"),
  );
}
