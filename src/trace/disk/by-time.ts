import TinyQueue from "tinyqueue";
import type { Turn } from "../types.js";
import { type Cursor, LARGEST_CHUNK } from "./cursor.js";

// The live sessions share this much for their chunks.
const CHUNKS_BYTES = 32 * 2 ** 20;
const SMALLEST_CHUNK = 1024;

/**
 * Each session is in time order already, so merging those under way is all the sorting that is left. `starts` has each
 * session's first time, and `take` reads a cursor's next turn.
 */
export function* mergedByTime(
  starts: Float64Array,
  open: (sessionIndex: number) => Cursor,
  take: (cursor: Cursor) => Turn,
): Generator<Turn> {
  const startOf = (index: number): number => starts[index] as number;
  const waiting = Uint32Array.from(starts.keys()).sort((a, b) => startOf(a) - startOf(b));
  const live = new TinyQueue<Cursor>([], (a, b) => a.time - b.time || a.sessionIndex - b.sessionIndex);
  const enqueue = (cursor: Cursor): void => {
    const share = (CHUNKS_BYTES / (live.length + 1)) | 0;
    if (cursor.advance(Math.max(SMALLEST_CHUNK, Math.min(LARGEST_CHUNK, share)))) live.push(cursor);
  };
  for (let next = 0; ; ) {
    while (next < waiting.length && startOf(waiting[next] as number) <= (live.peek()?.time ?? Infinity))
      enqueue(open(waiting[next++] as number));
    const cursor = live.pop();
    if (cursor === undefined) return;
    const turn = take(cursor);
    enqueue(cursor);
    yield turn;
  }
}
