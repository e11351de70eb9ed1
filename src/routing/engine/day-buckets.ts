import { DAY_MS } from "../../support/durations.js";
import type { Add, Counts, Store } from "../store/types.js";

/** A counter over the last 24 to 48 hours: today's and yesterday's buckets, by UTC day. */
export class DayBuckets {
  constructor(private readonly stem: string) {}

  recent(store: Store, now: number): Promise<Counts[]> {
    return store.totals(this.keys(now));
  }

  /** Returns the buckets' keys, with today's first. */
  keys(now: number): string[] {
    return [this.key(now), this.key(now - DAY_MS)];
  }

  add(add: Counts, now: number): Add {
    return { key: this.key(now), add, ttl: 2 * DAY_MS };
  }

  private key(time: number): string {
    return `${this.stem}:${Math.floor(time / DAY_MS)}`;
  }
}
