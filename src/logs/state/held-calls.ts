import { at } from "../../support/collections.js";
import type { CallRecord } from "../../trace/call.js";
import { ByteReader, ByteWriter } from "../../trace/disk/bytes.js";
import { readCalls, writeCalls } from "../../trace/disk/packed-calls.js";
import { TemporaryFile } from "../../trace/disk/temporary-file.js";

const CALLS_IN_MEMORY = 20_000;

/** Calls that wait for the end of their file, each with a tag. All but the latest wait on disk. */
export class HeldCalls {
  length = 0;
  private calls: CallRecord[] = [];
  private tags: string[] = [];
  private file: TemporaryFile | undefined;
  private readonly batchSizes: number[] = [];

  constructor(private readonly callsInMemory = CALLS_IN_MEMORY) {}

  push(call: CallRecord, tag: string): void {
    this.length++;
    this.tags.push(tag);
    if (this.calls.push(call) < this.callsInMemory) return;
    const writer = new ByteWriter();
    writeCalls(writer, this.calls);
    for (const own of this.tags) writer.text(own);
    this.batchSizes.push(writer.length);
    this.file ??= new TemporaryFile();
    this.file.write(writer.take());
    [this.calls, this.tags] = [[], []];
  }

  *[Symbol.iterator](): Generator<[call: CallRecord, tag: string]> {
    let position = 0;
    for (const size of this.batchSizes) {
      const batch = new ByteReader((this.file as TemporaryFile).read(position, size));
      for (const call of readCalls(batch)) yield [call, batch.text()];
      position += size;
    }
    for (const [index, call] of this.calls.entries()) yield [call, at(this.tags, index)];
  }
}
