import type { CallRecord } from "../../trace/call.js";
import type { Shard } from "../../trace/shards.js";
import type { SpanLink } from "../../trace/span-links.js";
import type { Delegation } from "../reader.js";

export interface FileResult<Call = CallRecord> {
  path: string;
  /** Some record was of a known format. */
  isLog: boolean;
  /** Why an entry of a folder was skipped whole, with its path. */
  fault?: string;
  calls: Call[];
  spans: SpanLink[];
  /** The batches that went to disk, before those calls and spans, and how many calls they hold. */
  spilled: number[];
  spilledCalls: number;
  /** The first skipped lines, and how many there are in all. */
  skipped: { line: number; cause: string }[];
  skippedLines: number;
  /** Skipped lines by a key for their file, so that overlapping shards count them once. A trace has its logs' keys. */
  skippedByKey: Map<string, number>;
  unbilled: number;
  delegations: Delegation[];
  /** What its readers warned of, and how often. */
  warnings: Map<string, number>;
  /** What a trace holds. Null for a log, which gives every signal. */
  signals: readonly string[] | null;
  /** The shards whose traces it holds. */
  shards: Shard[];
}

export const emptyResult = (path: string): FileResult => ({
  path,
  isLog: false,
  calls: [],
  spans: [],
  spilled: [],
  spilledCalls: 0,
  skipped: [],
  skippedLines: 0,
  skippedByKey: new Map(),
  unbilled: 0,
  delegations: [],
  warnings: new Map(),
  signals: null,
  shards: [],
});

export function addWarning({ warnings }: FileResult, message: string, times = 1): void {
  warnings.set(message, (warnings.get(message) ?? 0) + times);
}

export function addSkippedEarlier({ skippedByKey }: FileResult, key: string, lines: number): void {
  skippedByKey.set(key, Math.max(lines, skippedByKey.get(key) ?? 0));
}

/** All that the next piece of the file gave, but for the skipped lines that it lists, whose numbers it does not know. */
export function addPiece(result: FileResult, piece: FileResult): void {
  for (const batch of piece.spilled) result.spilled.push(batch);
  for (const call of piece.calls) result.calls.push(call);
  for (const link of piece.spans) result.spans.push(link);
  for (const delegation of piece.delegations) result.delegations.push(delegation);
  for (const [key, lines] of piece.skippedByKey) addSkippedEarlier(result, key, lines);
  for (const [message, times] of piece.warnings) addWarning(result, message, times);
  result.skippedLines += piece.skippedLines - piece.skipped.length;
  result.spilledCalls += piece.spilledCalls;
  result.unbilled += piece.unbilled;
}
