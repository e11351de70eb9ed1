import { range } from "d3-array";
import { type Layer, merge } from "../../config/layers.js";
import { replayEach } from "../../replay/totals.js";
import { strong } from "../../routing/policies/fixed.js";
import { type RunContext, varied } from "../../run/context.js";
import { contextUnder } from "../../run/corpus.js";
import { received, type SentPolicy } from "../../run/variants.js";
import type { Sample } from "../../stats/bootstrap.js";
import { at, entryOf } from "../../support/collections.js";
import type { Row } from "../../tables/findings.js";
import { addSums, bootstrapOf, type Sums, sumsOf } from "../quality/sums.js";
import { layerOf, type Point } from "./axes.js";
import { gridRow } from "./row.js";

/** Some points of a grid that have one corpus, and so can share each pass over it. */
export interface Batch {
  dials: Layer;
  cells: { policy: SentPolicy; point: Point }[];
  seeds: number;
}

const scaled = (sums: Sums, factor: number): Sums =>
  Object.fromEntries(Object.entries(sums).map(([name, amount]) => [name, amount * factor])) as Sums;

/**
 * A block of the bootstrap holds a session from every seed, so an interval takes in what varies between seeds as well
 * as between sessions. On the corpus each seed draws new sessions, which add up. On logs it replays the same ones,
 * which are averaged, so that more seeds never pass for more sessions.
 */
export async function runBatch(base: RunContext, { dials, cells, seeds }: Batch): Promise<Row<"grid">[]> {
  const first = contextUnder(base, dials);
  const bootstrap = bootstrapOf(first);
  // Each cell has two lists of block sums: its policy's, and the strong model's.
  const pooled = cells.map(() => [0, 1].map(() => bootstrap.blocks.map(() => addSums([]))));
  for (const offset of range(seeds)) {
    const seeded =
      offset === 0 ? first : contextUnder(base, merge(dials, { seed: first.settings.seed + offset }));
    const yardsticks = new Map<unknown, { context: RunContext; policy: typeof strong; reducers: [] }>();
    const pairs = cells.map(({ policy, point }) => {
      const context = varied(seeded, layerOf(point));
      const yardstick = entryOf(yardsticks, context.pricing, () => ({
        context,
        policy: strong,
        reducers: [] as [],
      }));
      return [{ context, policy: received(policy), reducers: [] }, yardstick];
    });
    const replays = [...new Set(pairs.flat())];
    const blocks = (await replayEach(replays)).map((run, index) =>
      bootstrap.blocks.map((sessions) => sumsOf(run, at(replays, index).context, sessions)),
    );
    for (const [cell, pair] of pairs.entries())
      pooled[cell] = pair.map((replay, side) =>
        at(blocks, replays.indexOf(replay)).map((sums, block) =>
          addSums([at(at(at(pooled, cell), side), block), sums]),
        ),
      );
  }
  const sampleOf = (blocks: Sums[]): Sample<Sums> => {
    const own = base.source === "logs" ? blocks.map((sums) => scaled(sums, 1 / seeds)) : blocks;
    return bootstrap.sampleOf(addSums(own), own);
  };
  return cells.map(({ policy, point }, cell) => {
    const { name, yardstick = false } = received(policy);
    const [sample, strongSample] = at(pooled, cell).map(sampleOf) as [Sample<Sums>, Sample<Sums>];
    return gridRow(first.trace, { policy: name, yardstick, sample }, strongSample, point, seeds);
  });
}
