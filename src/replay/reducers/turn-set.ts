import { bisectLeft } from "d3-array";
import { at } from "../../support/collections.js";

/** Turn numbers, added in order. Policies hold a tier for long, so they are kept as runs. */
export class TurnSet {
  /** The first and last turn of each run. */
  constructor(readonly bounds: number[] = []) {}

  get size(): number {
    return this.from(1);
  }

  get last(): number {
    const { bounds } = this;
    return bounds.length === 0 ? 0 : (bounds[bounds.length - 1] as number);
  }

  add(turn: number): void {
    if (this.bounds.length > 0 && turn === this.last + 1) this.bounds[this.bounds.length - 1] = turn;
    else this.bounds.push(turn, turn);
  }

  has(turn: number): boolean {
    const place = bisectLeft(this.bounds, turn);
    return place % 2 === 1 || this.bounds[place] === turn;
  }

  /** How many are `first` or later. */
  from(first: number): number {
    let turns = 0;
    for (let run = 0; run < this.bounds.length; run += 2)
      turns += Math.max(0, at(this.bounds, run + 1) - Math.max(at(this.bounds, run), first) + 1);
    return turns;
  }
}
