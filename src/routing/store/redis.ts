import type { Redis } from "ioredis";
import { at } from "../../support/collections.js";
import { DAY_MS } from "../../support/durations.js";
import { causeOf } from "../../support/errors.js";
import { commitBatch, type RedisWrite, type Transaction } from "./redis-batch.js";
import { addToCounter, readCounter } from "./redis-counters.js";
import { unwrap, wrap } from "./redis-values.js";
import { type Add, type Counts, type Put, type Store, StoreError, type StoreUpdate } from "./types.js";

export interface RedisOptions {
  prefix: string;
  /** Names the server in errors. */
  label: string;
  /**
   * The keys belong to a replay. They are kept while it runs, however slowly its clock moves, and deleted when it
   * closes.
   */
  temporary: boolean;
}

const TEMPORARY_TTL_MS = DAY_MS;
// A larger batch would hold up the reads behind it, and meet more conflicts with other processes.
const MAX_BATCH = 256;

interface Batch {
  transactions: Transaction[];
  results: Promise<PromiseSettledResult<unknown>[]>;
}

export class RedisStore implements Store {
  /** WATCH belongs to a connection, so batches take turns. Transactions gather in the next one meanwhile. */
  private queue: Promise<unknown> = Promise.resolve();
  private gathering: Batch | null = null;
  private lastFault: StoreError | null = null;
  private connectionError: Error | null = null;

  constructor(
    private readonly redis: Redis,
    private readonly options: RedisOptions,
  ) {
    // A connection's first error is the cause. The rest of its handshake then fails only because it is closing.
    let causeKnown = false;
    redis.on("connecting", () => {
      causeKnown = false;
    });
    redis.on("error", (error) => {
      if (!causeKnown) this.connectionError = error;
      causeKnown = true;
    });
    redis.on("ready", () => {
      causeKnown = false;
      this.connectionError = null;
    });
  }

  read(keys: readonly string[], now: number): Promise<unknown[]> {
    return this.guarded(async () => {
      const stored = keys.length === 0 ? [] : await this.redis.mget(this.prefixed(keys));
      return stored.map((value) => unwrap(value, now));
    });
  }

  totals(keys: readonly string[]): Promise<Counts[]> {
    return this.guarded(() => Promise.all(this.prefixed(keys).map((key) => readCounter(this.redis, key))));
  }

  add(adds: readonly Add[]): Promise<Counts[]> {
    return this.guarded(() => Promise.all(adds.map((add) => addToCounter(this.redis, this.counter(add)))));
  }

  async transact<T>(
    keys: readonly string[],
    now: number,
    plan: (values: unknown[]) => StoreUpdate<T>,
  ): Promise<T> {
    if (this.gathering === null || this.gathering.transactions.length >= MAX_BATCH)
      this.gathering = this.nextBatch();
    const { transactions, results } = this.gathering;
    const place = transactions.length;
    transactions.push({
      keys: this.prefixed(keys),
      now,
      plan: (values) => {
        const { writes, result } = plan(values);
        return { writes: writes.map((write) => this.forRedis(write, now)), result };
      },
    });
    const own = at(await results, place);
    if (own.status === "rejected") throw new StoreError(`${this.options.label}: ${causeOf(own.reason)}`);
    return own.value as T;
  }

  async close(): Promise<void> {
    try {
      await this.queue;
      if (this.options.temporary) await this.guarded(() => this.deleteOwnKeys());
    } finally {
      this.redis.disconnect();
    }
  }

  private nextBatch(): Batch {
    const transactions: Transaction[] = [];
    const faultBefore = this.lastFault;
    const results = this.queue.then(() => {
      if (this.gathering?.transactions === transactions) this.gathering = null;
      // The batch fails at once, or each batch queued behind a hung server would wait out a timeout of its own.
      if (this.lastFault !== faultBefore) throw this.lastFault;
      return this.guarded(() => commitBatch(this.redis, transactions));
    });
    this.queue = results.catch(() => {});
    return { transactions, results };
  }

  private counter({ key, add, ttl }: Add): Add {
    const { prefix, temporary } = this.options;
    return { key: prefix + key, add, ttl: temporary ? TEMPORARY_TTL_MS : ttl };
  }

  private forRedis(write: Put | Add, now: number): RedisWrite {
    if ("add" in write) return this.counter(write);
    const { prefix, temporary } = this.options;
    return { key: prefix + write.key, text: wrap(write, now), ttl: temporary ? TEMPORARY_TTL_MS : write.ttl };
  }

  private async deleteOwnKeys(): Promise<void> {
    const own: string[] = [];
    let cursor = "0";
    do {
      const [next, keys] = await this.redis.scan(cursor, "MATCH", `${this.options.prefix}*`, "COUNT", 5000);
      own.push(...keys);
      cursor = next;
    } while (cursor !== "0");
    while (own.length > 0) await this.redis.del(own.splice(-1000));
  }

  private prefixed(keys: readonly string[]): string[] {
    return keys.map((key) => this.options.prefix + key);
  }

  private async guarded<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      const down = this.redis.status !== undefined && this.redis.status !== "ready";
      const cause = down ? (this.connectionError?.message ?? "the connection is closed") : causeOf(error);
      const fault = new StoreError(`${this.options.label}: ${cause}`);
      if (down || /timed out/.test(cause)) this.lastFault = fault;
      throw fault;
    }
  }
}
