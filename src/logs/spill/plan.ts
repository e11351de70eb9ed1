import { createRequire } from "node:module";
import { getHeapStatistics } from "node:v8";
import { InputError } from "../../support/errors.js";
import { whole } from "../../support/format.js";
import { temporaryPath } from "../../trace/disk/temporary-file.js";

const DUCKDB = "@duckdb/node-api";
const HEAP_BYTES_A_CALL = 1600;

/** What every thread of one reading is given. The folder is made only if it is needed. */
export interface SpillPlan {
  folder: string;
  recordsInMemory: number;
  /** In shared memory: the records that have been read, the batches written, and 1 if too many are foreseen. */
  counts: Int32Array;
}

const [RECORDS, BATCHES, FORESEEN] = [0, 1, 2];

export const planSpill = (recordsInMemory: number): SpillPlan => ({
  folder: temporaryPath(),
  recordsInMemory,
  counts: new Int32Array(new SharedArrayBuffer(12)),
});

export const nextBatch = ({ counts }: SpillPlan): number => Atomics.add(counts, BATCHES, 1);

/** Calls that are held, only to be spilled later, cost twice as much. So a large input is told by its start. */
export function foresee({ counts, recordsInMemory }: SpillPlan, shareRead: number): void {
  const records = Atomics.load(counts, RECORDS);
  if (records > recordsInMemory / 20 && records / shareRead > 2 * recordsInMemory)
    Atomics.store(counts, FORESEEN, 1);
}

/** It ends the run, where another refusal would only skip its file. */
export class SpillError extends InputError {
  override name = "SpillError";
}

/** An error loses its class between threads. */
export const fromThread = (error: Error): Error =>
  error.name === "SpillError" ? new SpillError(error.message) : error;

/** Loads it, since the package can be there without a binary for this machine. */
function hasDuckDb(): boolean {
  try {
    return Boolean(createRequire(import.meta.url)(DUCKDB));
  } catch {
    return false;
  }
}

let canSort: boolean | undefined;

/** Counts more records, and says whether records now go to disk. Without DuckDB they are held while they fit. */
export function isDue({ counts, recordsInMemory }: SpillPlan, more: number): boolean {
  const records = Atomics.add(counts, RECORDS, more) + more;
  if (records <= recordsInMemory && Atomics.load(counts, FORESEEN) === 0) return false;
  canSort ??= hasDuckDb();
  if (canSort) return true;
  const room = Math.floor(getHeapStatistics().heap_size_limit / HEAP_BYTES_A_CALL);
  if (records <= room) return false;
  throw new SpillError(
    `over ${whole(room)} calls do not fit in memory, and sorting them on disk needs the optional package ${DUCKDB}: install it, or narrow the input`,
  );
}
