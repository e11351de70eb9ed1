import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { InputError } from "../support/errors.js";
import type { Trace } from "../trace/types.js";
import type { RunContext } from "./context.js";

/** A function that its module exports under its own name. Its input and its result must be plain data. */
export type Task<Input, Output> = (context: RunContext, input: Input) => Output | Promise<Output>;

/** Some inputs of one task. Each thread takes the next from a shared counter. */
export interface Job extends Pick<RunContext, "source" | "own" | "store"> {
  id: number;
  module: string;
  task: string;
  inputs: unknown[];
  next: Int32Array;
  /** It is absent where the thread has it already. Its columns are shared, and only its sessions are copied. */
  trace?: Omit<Trace, "store" | "turns" | "timeline"> & { stored: Trace["store"]["stored"] };
}

export type Answer = { id: number; index: number } & ({ output: unknown } | { refusal: string });

export type Progress = (done: number, all: number) => void;

interface Extras {
  /** This thread does this first. */
  meanwhile?(): Promise<void>;
  onProgress?: Progress;
}

// A thread takes about as long to start as this many turns take to replay.
const TURNS_WORTH_A_THREAD = 150_000;

const pool: { worker: Worker; trace?: Trace }[] = [];
let jobs = 0;

/** How many threads to use for work that is like replaying this many turns. A user's own store is used by one. */
export function threadsFor({ workers, store }: RunContext, turns: number): number {
  if (store.includes(":")) return 1;
  return workers === "auto"
    ? Math.min(availableParallelism(), Math.ceil(turns / TURNS_WORTH_A_THREAD))
    : workers;
}

function workersFor(context: RunContext, count: number, job: Omit<Job, "trace">): Worker[] {
  const { store, turns: _, timeline: __, ...rest } = context.trace;
  while (pool.length < count)
    pool.push({ worker: new Worker(new URL("./thread.js", import.meta.url), { execArgv: [] }) });
  return pool.slice(0, count).map((own) => {
    own.worker.postMessage({
      ...job,
      trace: own.trace === context.trace ? undefined : { ...rest, stored: store.stored },
    });
    own.trace = context.trace;
    return own.worker;
  });
}

/**
 * Runs a task on each input, on this thread and on others, and gives the results in order. Whichever thread runs an input, its result is the same.
 */
export async function mapOnThreads<Input, Output>(
  context: RunContext,
  [module, task]: [url: string, Task<Input, Output>],
  inputs: Input[],
  threads: number,
  { meanwhile, onProgress }: Extras = {},
): Promise<Output[]> {
  const { source, own, store } = context;
  const job = {
    id: jobs++,
    module,
    task: task.name,
    inputs,
    next: new Int32Array(new SharedArrayBuffer(4)),
    source,
    own,
    store,
  };
  const workers = workersFor(
    context,
    Math.max(0, Math.min(threads - 1, inputs.length - (meanwhile ? 0 : 1))),
    job,
  );
  const answers = new Map<number, Answer>();
  let fault: Error | undefined;
  let wake = (): void => {};
  const onAnswer = (answer: Answer): void => {
    if (answer.id === job.id) answers.set(answer.index, answer);
    // The other threads' answers wait while this one works, but the counter shows what they have taken.
    const taken = Math.min(inputs.length, Atomics.load(job.next, 0));
    onProgress?.(Math.max(answers.size, taken - workers.length), inputs.length);
    wake();
  };
  const onFault = (error: Error): void => {
    fault = error;
    wake();
  };
  for (const worker of workers) worker.on("message", onAnswer).on("error", onFault).ref();
  try {
    await meanwhile?.();
    await work(job, task as Task<unknown, unknown>, context, onAnswer);
    while (answers.size < inputs.length && fault === undefined)
      await new Promise<void>((resolve) => (wake = resolve));
  } finally {
    Atomics.store(job.next, 0, inputs.length);
    for (const worker of workers) worker.off("message", onAnswer).off("error", onFault).unref();
  }
  if (fault !== undefined) throw fault;
  return inputs.map((_, index) => {
    const answer = answers.get(index) as Answer;
    if ("refusal" in answer) throw new InputError(answer.refusal);
    return answer.output as Output;
  });
}

/** Takes inputs until none is left. A refusal travels as text, since an error loses its class between threads. */
export async function work(
  { id, inputs, next }: Job,
  task: Task<unknown, unknown>,
  context: RunContext,
  give: (answer: Answer) => void,
): Promise<void> {
  for (let index = Atomics.add(next, 0, 1); index < inputs.length; index = Atomics.add(next, 0, 1)) {
    try {
      give({ id, index, output: await task(context, inputs[index]) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      give({ id, index, refusal: error.message });
    }
  }
}
