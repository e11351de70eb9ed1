import type { LearnedCache, Turn } from "../types.js";
import { ByteReader } from "./bytes.js";
import { HEAD_BYTES, nextSize, nextTime, type PackedTurns, type TurnPlace } from "./packed-turns.js";
import type { TemporaryFile } from "./temporary-file.js";

export const LARGEST_CHUNK = 32_768;

export interface TurnFile {
  file: TemporaryFile;
  packing: PackedTurns;
}

/** Where a session's turns lie in the file. */
export interface Extent {
  position: number;
  size: number;
}

/** Reads one session's turns, a chunk at a time. Its place is that of the next turn. */
export class Cursor implements TurnPlace {
  turn = 1;
  time = 0;
  private chunk: ByteReader = NO_CHUNK;
  private chunkPosition: number;
  private readonly end: number;
  private lastStart = 0;
  private changed = false;

  /** `start` and `gap` are the assumed clock, in milliseconds. */
  constructor(
    private readonly turns: TurnFile,
    { position, size }: Extent,
    readonly session: string,
    readonly sessionIndex: number,
    private readonly start: number,
    private readonly gap: number,
  ) {
    this.chunkPosition = position;
    this.end = position + size;
  }

  /** Makes the next turn ready. False after the last. */
  advance(chunkBytes: number): boolean {
    if (this.chunk.left < HEAD_BYTES && !this.refill(chunkBytes)) return false;
    const size = nextSize(this.chunk);
    if (this.chunk.left < size) this.refill(Math.max(size, chunkBytes));
    this.time = nextTime(this.chunk, this.start, this.gap);
    return true;
  }

  read(): Turn {
    this.lastStart = this.chunk.position;
    const turn = this.turns.packing.read(this.chunk, this);
    this.turn++;
    return turn;
  }

  /** Of the turn that was read last. */
  setLearned(learned: LearnedCache): void {
    this.turns.packing.writeLearned(this.chunk, this.lastStart, learned);
    this.changed = true;
  }

  private refill(chunkBytes: number): boolean {
    const { chunk, turns } = this;
    if (this.changed) turns.file.write(chunk.bytes.subarray(0, chunk.position), this.chunkPosition);
    this.changed = false;
    this.chunkPosition += chunk.position;
    const size = Math.min(chunkBytes, this.end - this.chunkPosition);
    this.chunk = size === 0 ? NO_CHUNK : new ByteReader(turns.file.read(this.chunkPosition, size));
    return size > 0;
  }
}

const NO_CHUNK = new ByteReader(Buffer.alloc(0));
