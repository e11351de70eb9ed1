import { InputError } from "../../support/errors.js";
import { remember } from "../cache/slots.js";
import { checkRoom } from "../check-room.js";
import type { LogFile } from "../files/find.js";
import { readFile } from "../files/read-file.js";
import type { FileResult } from "../files/result.js";
import { isDue, type SpillPlan } from "../spill/plan.js";
import { spillOf } from "../spill/spill.js";
import { type CallForm, type CallIn, TO_FORM } from "./call-forms.js";
import { piecesIn } from "./piece-threads.js";

const CALLS_BETWEEN_CHECKS = 1000;

/** Shared by every thread that reads. */
export interface FileQueue<Form extends CallForm> {
  form: Form;
  /** Where whole calls go once there are too many to hold. */
  spill?: SpillPlan;
  /** Each with its place in the input. */
  files: [number, LogFile][];
  /** A thread's share of all the bytes. A file that has several shares is read by as many threads. */
  shareBytes: number;
  /** In shared memory: the next file that no thread has taken, and the bytes read by all. */
  next: Int32Array;
  bytesRead: BigInt64Array;
}

/** A refusal travels as text, since an error loses its class between threads. */
export type Reading<Form extends CallForm> = [place: number, FileResult<CallIn[Form]> | { refusal: string }];

export async function reading<Form extends CallForm>(
  [place, file]: [number, LogFile],
  { form, spill, bytesRead, shareBytes }: FileQueue<Form>,
  onBytes: () => void = () => {},
): Promise<Reading<Form>> {
  const threads = Math.round(file.bytes / shareBytes);
  try {
    const result = await readFile(
      file,
      (bytes) => {
        Atomics.add(bytesRead, 0, BigInt(bytes));
        onBytes();
      },
      spill && spillOf(spill),
      threads > 1 ? piecesIn(threads, spill) : undefined,
    );
    const calls = result.calls.map((call, index) => {
      if (spill === undefined && index % CALLS_BETWEEN_CHECKS === 0) checkRoom();
      return TO_FORM[form](call);
    });
    remember(file, result, calls);
    if (!(spill && isDue(spill, 0))) return [place, { ...result, calls }];
    spillOf(spill).take(result);
    return [place, { ...result, calls: [] }];
  } catch (error) {
    if (error instanceof InputError) return [place, { refusal: error.message }];
    throw error;
  }
}

/** Takes files until none is left. After a refusal no more are taken, but every earlier one already has been. */
export async function* drain<Form extends CallForm>(
  queue: FileQueue<Form>,
  onBytes?: () => void,
): AsyncGenerator<Reading<Form>> {
  for (;;) {
    const taken = queue.files[Atomics.add(queue.next, 0, 1)];
    if (taken === undefined) return;
    const read = await reading(taken, queue, onBytes);
    if ("refusal" in read[1]) Atomics.store(queue.next, 0, queue.files.length);
    yield read;
  }
}
