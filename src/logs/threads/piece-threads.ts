import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { TokenCounter } from "../../signals/tokens.js";
import { ByteReader } from "../../trace/disk/bytes.js";
import { readCalls } from "../../trace/disk/packed-calls.js";
import { type Piece, type PieceJob, readPiece, unread } from "../files/piece.js";
import type { Pieces } from "../files/read-in-pieces.js";
import { fromThread, type SpillPlan } from "../spill/plan.js";
import { spillOf } from "../spill/spill.js";

// What waits for its turn takes memory by the line, and a line that crosses two pieces is read in turn.
const LINES_A_PIECE = 2000;
const [LEAST_BYTES, MOST_BYTES] = [2 ** 19, 2 ** 22];
const HEAD_BYTES = 2 ** 18;
const PIECES_AHEAD_A_THREAD = 3;
// Far more than a piece needs. Under its default limit, V8 lets garbage grow to four times what is live.
const resourceLimits = { maxOldGenerationSizeMb: 1024 };

/** Shared by the threads that read one file. */
export interface PieceQueue {
  job: PieceJob;
  spill?: SpillPlan;
  /** In shared memory: the next piece that no thread has taken, and the first that must wait, to bound memory. */
  marks: Int32Array;
}

export const [NEXT, LIMIT] = [0, 1];

/** Calls travel packed, which is faster. */
export type PieceMessage = [index: number, Piece, calls: Uint8Array];

async function* readAhead(job: PieceJob, threads: number, spill?: SpillPlan): AsyncGenerator<Piece> {
  const marks = new Int32Array(new SharedArrayBuffer(8));
  const allow = (limit: number): void => {
    Atomics.store(marks, LIMIT, limit);
    Atomics.notify(marks, LIMIT);
  };
  const ready = new Map<number, Piece>();
  const tokens = new TokenCounter();
  let failure: unknown;
  let wake = (): void => {};
  const exits = Array.from({ length: Math.min(threads - 1, job.pieces) }, () => {
    const workerData: PieceQueue = { job, spill, marks };
    const helper = new Worker(new URL("./piece-worker.js", import.meta.url), {
      workerData,
      execArgv: [],
      resourceLimits,
    });
    helper.on("message", ([index, piece, calls]: PieceMessage) => {
      if (piece.ahead) piece.ahead.found.result.calls = readCalls(new ByteReader(Buffer.from(calls)));
      ready.set(index, piece);
      wake();
    });
    return once(helper, "exit").catch((error) => {
      failure = fromThread(error);
      wake();
    });
  });
  try {
    for (let index = 0; index < job.pieces; index++) {
      const limit = Math.min(job.pieces, index + threads * PIECES_AHEAD_A_THREAD);
      allow(limit);
      // This thread reads too, while it waits. The piece whose turn it is needs no reading ahead.
      while (!ready.has(index)) {
        await setImmediate();
        if (failure) throw failure;
        if (ready.has(index)) break;
        const next = Atomics.load(marks, NEXT);
        if (next >= limit)
          await new Promise<void>((resolve) => {
            wake = resolve;
          });
        else if (Atomics.compareExchange(marks, NEXT, next, next + 1) === next)
          ready.set(
            next,
            next === index ? unread(job, next) : readPiece(job, next, tokens, spill && spillOf(spill)),
          );
      }
      const piece = ready.get(index) as Piece;
      ready.delete(index);
      yield piece;
    }
  } finally {
    // A helper is left to finish its piece, since it may be writing a batch.
    Atomics.store(marks, NEXT, job.pieces);
    allow(job.pieces);
    await Promise.all(exits);
  }
  if (failure) throw failure;
}

export const piecesIn = (threads: number, spill?: SpillPlan): Pieces => ({
  bytesFor: (lineBytes) => Math.min(Math.max(Math.ceil(lineBytes * LINES_A_PIECE), LEAST_BYTES), MOST_BYTES),
  headBytes: HEAD_BYTES,
  of: (job) => readAhead(job, threads, spill),
});
