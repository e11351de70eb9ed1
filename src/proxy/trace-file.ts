import { appendFileSync, closeSync, fstatSync, ftruncateSync, openSync, readSync } from "node:fs";
import { causeOf, InputError } from "../support/errors.js";
import { parseEmbedded } from "../support/json.js";
import type { CallRecord } from "../trace/call.js";
import { encodeCall } from "../trace/encode-call.js";
import { encodeOpenEndedHeader } from "../trace/file.js";
import { SIGNAL_GROUPS } from "../trace/signals.js";

const HEADER = `${encodeOpenEndedHeader(SIGNAL_GROUPS)}\n`;
const TAIL_BYTES = 2 ** 20;

/** An open-ended trace. Each call is one write, so a kill can tear only the last line. */
export class TraceFile {
  private torn = false;

  private constructor(private readonly fd: number) {}

  static open(path: string): TraceFile {
    if (/^-?$|\.(?:gz|zst)$/.test(path))
      throw new InputError("--trace: name a plain file, such as calls.jsonl");
    try {
      const file = new TraceFile(openSync(path, "a+", 0o600));
      const stats = fstatSync(file.fd);
      if (!stats.isFile() || (stats.size > 0 && file.read(0, HEADER.length).toString() !== HEADER)) {
        file.close();
        throw new Error("it is not a trace that this release of serve wrote; name another file");
      }
      if (stats.size === 0) appendFileSync(file.fd, HEADER);
      else file.mend();
      return file;
    } catch (error) {
      throw new InputError(`cannot append to ${path}: ${causeOf(error)}`);
    }
  }

  append(record: CallRecord): void {
    if (this.torn) this.mend();
    // A disk that fills takes a part of the line.
    this.torn = true;
    appendFileSync(this.fd, `${encodeCall(record)}\n`);
    this.torn = false;
  }

  close(): void {
    closeSync(this.fd);
  }

  /** Cuts off a last line that was half written. One that lacks only its line break is kept. */
  private mend(): void {
    const { size } = fstatSync(this.fd);
    const tail = this.read(Math.max(0, size - TAIL_BYTES), TAIL_BYTES);
    const last = tail.subarray(tail.lastIndexOf("\n") + 1);
    if (last.length === 0) return;
    if (last.length === tail.length || parseEmbedded(last.toString())) appendFileSync(this.fd, "\n");
    else ftruncateSync(this.fd, size - last.length);
  }

  private read(position: number, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(this.fd, bytes, 0, length, position));
  }
}
