import { group } from "d3-array";
import { at, count } from "../support/collections.js";
import { Rng } from "./rng.js";

const DRAWS = 1000;
// Independent groups stay independent when pooled at random, and pooling bounds the work on a large input.
const MOST_BLOCKS = 500;

/**
 * A sample holds amounts that add up across units: their totals, their sums in each block, and their sums in each
 * resample.
 */
export interface Sample<Sums> {
  whole: Sums;
  blocks: Sums[];
  draws: Sums[];
  /** How many times each draw took each block. Samples that share these counts are paired. */
  resampleCounts: readonly Uint16Array[];
  /** How many more times the most influential block counts in a variance, for the outliers that were not sampled. */
  unseenOutliers: number;
}

/** `heavy` is for units of no bounded size, such as sessions, where one in fifty can be a tenth of the whole. */
type Tail = "usual" | "heavy";

/** The count for a heavy tail was fitted to real sessions: it is 10 up to 15 blocks, 5 at 30, and 1 from 150. */
const unseenOutliersOf = (tail: Tail, blocks: number): number =>
  tail === "usual" ? 1 : Math.min(10, Math.max(1, 150 / blocks));

/** Resamples groups of units. Every sample gets the same draws, which is what pairs a comparison. */
export class Bootstrap {
  private readonly units: number[];
  /** The units of each block. */
  readonly blocks: number[][];
  private readonly resampleCounts: Uint16Array[];
  /** The same counts by block, so that a sum can skip the blocks that hold none of it. */
  private readonly countsByBlock: Uint16Array[];

  /** Each group lists the indexes of units that are not independent, and so are resampled together. */
  constructor(
    groups: readonly number[][],
    seed: number,
    private readonly tail: Tail = "usual",
  ) {
    const rng = new Rng("bootstrap", seed);
    const shuffled = rng.shuffled(groups);
    const pools = group(shuffled.keys(), (index) => index % MOST_BLOCKS);
    this.units = groups.flat().sort((a, b) => a - b);
    this.blocks = [...pools.values()].map((pool) => pool.flatMap((index) => at(shuffled, index)));
    const size = this.blocks.length;
    this.countsByBlock = this.blocks.map(() => new Uint16Array(DRAWS));
    this.resampleCounts = Array.from({ length: DRAWS }, (_, draw) => {
      const times = new Uint16Array(size);
      for (let taken = 0; taken < size; taken++) {
        const block = Math.floor(rng.next() * size);
        const drawn = (times[block] as number) + 1;
        times[block] = drawn;
        (this.countsByBlock[block] as Uint16Array)[draw] = drawn;
      }
      return times;
    });
  }

  sample<Sums extends Record<keyof Sums, number>>(sumsOf: (units: number[]) => Sums): Sample<Sums> {
    return this.sampleOf(sumsOf(this.units), this.blocks.map(sumsOf));
  }

  /** Takes the sums of all units, and those of each block. */
  sampleOf<Sums extends Record<keyof Sums, number>>(whole: Sums, blocks: Sums[]): Sample<Sums> {
    const columns = (Object.keys(whole) as (keyof Sums)[])
      .map((field) => [field, new Float64Array(blocks.map((block) => block[field]))] as const)
      .filter(([, amounts]) => amounts.some((amount) => amount !== 0))
      .map(([field, amounts]) => [field, this.drawnSums(amounts)] as const);
    const draws = this.resampleCounts.map((_, index) => {
      const draw: Record<keyof Sums, number> = { ...whole };
      for (const [field, sums] of columns) draw[field] = sums[index] as number;
      return draw as Sums;
    });
    return {
      whole,
      blocks,
      draws,
      resampleCounts: this.resampleCounts,
      unseenOutliers: unseenOutliersOf(this.tail, blocks.length),
    };
  }

  private drawnSums(amounts: Float64Array): Float64Array {
    const sums = new Float64Array(DRAWS);
    for (let block = 0; block < amounts.length; block++) {
      const amount = amounts[block] as number;
      const times = this.countsByBlock[block] as Uint16Array;
      if (amount === 0) continue;
      for (let draw = 0; draw < DRAWS; draw++)
        sums[draw] = (sums[draw] as number) + (times[draw] as number) * amount;
    }
    return sums;
  }
}

/** How many blocks hold some of this amount. */
export const blocksWith = <Sums>({ blocks }: Sample<Sums>, amount: (sums: Sums) => number): number =>
  count(blocks, (block) => amount(block) > 0);
