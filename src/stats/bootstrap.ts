import { group, quantile } from "d3-array";
import { at, count } from "../support/collections.js";
import { Rng } from "./rng.js";

/** With fewer, the intervals are far too narrow. */
export const FEWEST_GROUPS = 5;

const DRAWS = 1000;
const TAIL = 0.025;
// Independent groups stay independent when pooled at random, and pooling bounds the work on a large input.
const MOST_BLOCKS = 2000;
// A quarter of the draws or more lack any one block, and under a seventh lack both of any two.
const LACKING_ONE_BLOCK = 0.2;

/** Amounts that add up across units: as they are, in each block, and in each resample. */
export interface Sample<Sums> {
  whole: Sums;
  blocks: Sums[];
  draws: Sums[];
}

export interface Estimate {
  value: number | null;
  low: number | null;
  high: number | null;
}

export const UNKNOWN: Estimate = Object.freeze({ value: null, low: null, high: null });

/** Resamples groups of units. Every sample gets the same draws, which is what pairs a comparison. */
export class Bootstrap {
  private readonly units: number[];
  private readonly blocks: number[][];
  /** For each draw, how many times it took each block. */
  private readonly resampleCounts: Uint16Array[];

  /** Each group lists the units, by index, that stand or fall together. */
  constructor(groups: readonly number[][], seed: number) {
    const rng = new Rng("bootstrap", seed);
    const shuffled = rng.shuffled(groups);
    const pools = group(shuffled.keys(), (index) => index % MOST_BLOCKS);
    this.units = groups.flat().sort((a, b) => a - b);
    this.blocks = [...pools.values()].map((pool) => pool.flatMap((index) => at(shuffled, index)));
    const size = this.blocks.length;
    // One block would be the whole of every draw, and its interval would falsely have no width.
    this.resampleCounts = Array.from({ length: size > 1 ? DRAWS : 0 }, () => {
      const times = new Uint16Array(size);
      for (let taken = 0; taken < size; taken++) {
        const block = Math.floor(rng.next() * size);
        times[block] = at(times, block) + 1;
      }
      return times;
    });
  }

  sample<Sums extends Record<keyof Sums, number>>(sumsOf: (units: number[]) => Sums): Sample<Sums> {
    const whole = sumsOf(this.units);
    const blocks = this.blocks.map(sumsOf);
    const columns = (Object.keys(whole) as (keyof Sums)[])
      .map((field) => [field, Float64Array.from(blocks, (block) => block[field])] as const)
      .filter(([, amounts]) => amounts.some((amount) => amount !== 0));
    const draws = this.resampleCounts.map((times) => {
      const draw: Record<keyof Sums, number> = { ...whole };
      for (const [field, amounts] of columns) draw[field] = weightedSum(times, amounts);
      return draw as Sums;
    });
    return { whole, blocks, draws };
  }
}

function weightedSum(times: Uint16Array, amounts: Float64Array): number {
  let total = 0;
  for (let block = 0; block < times.length; block++) total += (times[block] ?? 0) * (amounts[block] ?? 0);
  return total;
}

/** Picks the same sums out of any sample: the whole, or one draw. */
export type Picker = <Sums>(sample: Sample<Sums>) => Sums;

/** A statistic of one or more samples of a bootstrap, with its 95% percentile interval. */
export function estimate({ draws }: Sample<unknown>, statistic: (pick: Picker) => number | null): Estimate {
  const value = statistic(({ whole }) => whole);
  if (value === null) return UNKNOWN;
  const drawn = draws.map((_, draw) => statistic((sample) => at(sample.draws, draw)));
  // What rests on one block is the same in every draw that has it, however many other blocks there are.
  if (count(drawn, (own) => own === null) > LACKING_ONE_BLOCK * drawn.length) return { ...UNKNOWN, value };
  return { value, low: quantile(drawn, TAIL) ?? null, high: quantile(drawn, 1 - TAIL) ?? null };
}
