import { InputError } from "../../support/errors.js";
import { MAX_NESTING } from "../../support/json.js";

const MAX_RECORD_BYTES = 64 * 2 ** 20;

export class LimitError extends InputError {
  constructor(
    readonly line: number,
    limit: "size" | "nesting",
  ) {
    super(
      limit === "size"
        ? `a record is larger than the limit of ${MAX_RECORD_BYTES / 2 ** 20} MiB; if it is an export that wraps its rows, put one on each line, as jq -c '.data[]' does`
        : `a record is nested deeper than the limit of ${MAX_NESTING} levels`,
    );
  }
}

export type OnRecord = (bytes: Buffer, line: number) => void;

const [NEWLINE, SPACE, QUOTE, COMMA, BACKSLASH] = [0x0a, 0x20, 0x22, 0x2c, 0x5c];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

/** Cuts a stream of bytes into records, without ever holding more than one. */
export abstract class Splitter {
  line = 1;
  private held: Buffer[] = [];
  private heldBytes = 0;

  constructor(private readonly onRecord: OnRecord) {}

  abstract push(chunk: Buffer): void;

  end(): void {
    if (this.heldBytes > 0) this.emit(Buffer.alloc(0));
  }

  protected hold(bytes: Buffer): void {
    this.heldBytes += bytes.length;
    if (this.heldBytes > MAX_RECORD_BYTES) throw new LimitError(this.line, "size");
    // A copy, since the next chunk is read into the same memory.
    this.held.push(Buffer.from(bytes));
  }

  protected emit(rest: Buffer): void {
    let record = rest;
    if (this.heldBytes > 0) {
      this.hold(rest);
      record = Buffer.concat(this.held);
      this.held = [];
      this.heldBytes = 0;
    }
    this.onRecord(record, this.line);
  }
}

export class LineSplitter extends Splitter {
  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      this.emit(chunk.subarray(start, end));
      this.line++;
      start = end + 1;
    }
    if (start < chunk.length) this.hold(chunk.subarray(start));
  }
}

/** For JSON that spans lines: each top-level object is a record, as is each item of a top-level array. */
export class ValueSplitter extends Splitter {
  private currentLine = 1;
  private inRecord = false;
  private depth = 0;
  private inString = false;
  private escaped = false;

  push(chunk: Buffer): void {
    let start = 0;
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index] as number;
      if (byte === NEWLINE) this.currentLine++;
      if (!this.inRecord) {
        if (separatesRecords(byte)) continue;
        this.inRecord = true;
        this.line = this.currentLine;
        start = index;
      }
      if (this.endsRecord(byte)) {
        this.inRecord = false;
        this.depth = 0;
        this.emit(chunk.subarray(start, index + 1));
      }
    }
    if (this.inRecord) this.hold(chunk.subarray(start));
  }

  private endsRecord(byte: number): boolean {
    if (this.inString) {
      // JSON has no raw newline in a string, so the record was torn here.
      this.inString = byte !== NEWLINE && (this.escaped || byte !== QUOTE);
      this.escaped = !this.escaped && byte === BACKSLASH;
      return byte === NEWLINE;
    }
    if (byte === QUOTE) this.inString = true;
    else if (byte === OPEN_OBJECT || byte === OPEN_LIST) {
      if (++this.depth > MAX_NESTING) throw new LimitError(this.line, "nesting");
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) return --this.depth <= 0;
    return byte === NEWLINE && this.depth === 0;
  }
}

function separatesRecords(byte: number): boolean {
  return (
    byte <= SPACE ||
    byte === COMMA ||
    byte === OPEN_LIST ||
    byte === CLOSE_LIST ||
    BYTE_ORDER_MARK.includes(byte)
  );
}

const SPANS_LINES = /^\s*(?:\[\s*(?:\{\s*["}]|\]|$)|\{[^\S\n]*\n\s*"|\{\s*"[^"\n]*"\s*:\s*\[[^\S\n]*\n)/;

export const OPENING_BYTES = 1024;

export function splitterFor(firstChunk: Buffer, onValue: OnRecord, onLine: OnRecord): Splitter {
  return SPANS_LINES.test(firstChunk.toString("utf8", 0, OPENING_BYTES))
    ? new ValueSplitter(onValue)
    : new LineSplitter(onLine);
}
