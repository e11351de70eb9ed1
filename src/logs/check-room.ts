import { getHeapStatistics } from "node:v8";
import { whole } from "../support/format.js";
import { SpillError } from "./spill/plan.js";

/** For a command that holds every call: a refusal, where Node would soon crash. */
export function checkRoom(): void {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  if (used > 0.75 * limit)
    throw new SpillError(
      `these logs' calls do not fit in the ${whole(limit / 1e6)} MB that Node has. Use ingest --shard I/N, or give the logs straight to main, advise or sweep, which keep them on disk`,
    );
}
