import { closeSync, createReadStream, openSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { at, entryOf } from "../../support/collections.js";
import type { CallRecord } from "../../trace/call.js";
import { ByteReader } from "../../trace/disk/bytes.js";
import { readCalls, type Shared } from "../../trace/disk/packed-calls.js";
import { readRare } from "../../trace/disk/packed-signals.js";
import { readAt } from "../../trace/disk/temporary-file.js";
import type { SpanLink } from "../../trace/span-links.js";
import type { FileResult } from "../files/result.js";
import type { Found } from "../sieve.js";
import { sortStretches } from "./sort-stretches.js";

// Small enough to be merged and written before the garbage collector promotes it.
const PART_BYTES = 100_000;

/** One session's share of the batch that was read in place `rank`, with each call's place in that batch. */
interface Share extends Found<CallRecord> {
  rank: number;
  places: number[];
}

/** The batches that count. One of a piece that was read again in turn, or of a file that was skipped, does not. */
type Batches = Map<number, { rank: number; path: string }>;

function* sharesIn(stretch: ByteReader, batches: Batches): Generator<Share> {
  let shared: Shared | undefined;
  while (stretch.left > 0) {
    const batch = batches.get(stretch.number());
    const calls = readCalls(stretch, shared);
    shared = calls.at(-1) ?? shared;
    const places = calls.map(() => stretch.number());
    const spans = readRare<SpanLink[]>(stretch) ?? [];
    if (batch) yield { rank: batch.rank, path: batch.path, calls, places, spans };
  }
}

/** Of one batch. */
function interleaved(shares: Share[]): Found<CallRecord> {
  if (shares.length === 1) return at(shares, 0);
  const placed = shares.flatMap(({ calls, places }) =>
    calls.map((call, index) => ({ call, place: at(places, index) })),
  );
  return {
    path: at(shares, 0).path,
    calls: placed.sort((a, b) => a.place - b.place).map(({ call }) => call),
    spans: shares.flatMap(({ spans }) => spans),
  };
}

/** Puts a family's calls back in the order in which they were read, which breaks ties in merging them. */
function* asRead(family: Share[]): Generator<Found<CallRecord>> {
  family.sort((a, b) => a.rank - b.rank);
  for (let [start, end] = [0, 1]; start < family.length; end++) {
    if (family[end]?.rank === at(family, start).rank) continue;
    yield interleaved(family.slice(start, end));
    start = end;
  }
}

/** All that these files spilled, in parts that share no session and no call. */
export async function* spilledParts(folder: string, logs: FileResult[]): AsyncGenerator<Found<CallRecord>[]> {
  const batches: Batches = new Map();
  for (const { path, spilled } of logs)
    for (const batch of spilled) batches.set(batch, { rank: batches.size, path });
  const sorted = await sortStretches(folder);
  const files = new Map<number, number>();
  const [part, shares] = [[] as Found<CallRecord>[], [] as Share[]];
  const endFamily = (): void => {
    for (const found of asRead(shares.splice(0))) part.push(found);
  };
  let [bytes, lastFamily] = [0, -1];
  try {
    for await (const line of createInterface({ input: createReadStream(sorted) })) {
      const [family = 0, thread = 0, position = 0, size = 0] = line.split(",").map(Number);
      if (family !== lastFamily) endFamily();
      if (family !== lastFamily && bytes >= PART_BYTES) {
        yield part.splice(0);
        bytes = 0;
      }
      const file = entryOf(files, thread, () => openSync(join(folder, `calls-${thread}`), "r"));
      for (const share of sharesIn(new ByteReader(readAt(file, position, size)), batches)) shares.push(share);
      bytes += size;
      lastFamily = family;
    }
    endFamily();
    yield part;
  } finally {
    for (const file of files.values()) closeSync(file);
  }
}
