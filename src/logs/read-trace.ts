import { existsSync, rmSync } from "node:fs";
import { type Assembled, assemble } from "../trace/assemble.js";
import { TraceOnDisk } from "../trace/disk/store-turns.js";
import type { FileResult } from "./files/result.js";
import { type LogSummary, type ReadOptions, readResults, summaryOf } from "./read-logs.js";
import { Sieve } from "./sieve.js";
import { spilledParts } from "./spill/parts.js";
import { planSpill, type SpillPlan } from "./spill/plan.js";
import { spillOf } from "./spill/spill.js";

// About 400 MB of turns.
const CALLS_IN_MEMORY = 200_000;

async function assembleOnDisk(logs: FileResult[], plan: SpillPlan, sieve: Sieve): Promise<Assembled> {
  const spill = spillOf(plan);
  for (const log of logs) spill.take(log);
  spill.flush();
  const trace = new TraceOnDisk();
  for await (const part of spilledParts(plan.folder, logs)) trace.add(sieve.sift(part));
  return trace.finish();
}

/** The sessions of some logs. A large input's turns stay on disk, and give the same results from there. */
export async function readTrace(
  inputs: readonly string[],
  options: ReadOptions,
): Promise<LogSummary & { assembled: Assembled }> {
  const plan = planSpill(options.callsInMemory ?? CALLS_IN_MEMORY);
  const removeSpill = (): void => {
    if (existsSync(plan.folder)) rmSync(plan.folder, { recursive: true, maxRetries: 3 });
  };
  process.once("exit", removeSpill);
  try {
    const results = await readResults(inputs, "whole", options, plan);
    const [logs, sieve] = [results.filter(({ isLog }) => isLog), new Sieve(options)];
    const assembled = logs.some(({ spilled }) => spilled.length > 0)
      ? await assembleOnDisk(logs, plan, sieve)
      : assemble(sieve.sift(logs));
    return { ...summaryOf(results, sieve), assembled };
  } finally {
    process.off("exit", removeSpill);
    removeSpill();
  }
}
