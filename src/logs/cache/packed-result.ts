import { ByteReader, ByteWriter } from "../../trace/disk/bytes.js";
import { readCalls, writeCalls } from "../../trace/disk/packed-calls.js";
import { emptyResult, type FileResult } from "../files/result.js";

// An entry is loaded whole, so it must fit in memory beside the calls already read.
const MOST_RECORDS = 200_000;

// A message that repeats a value from the log quotes it, and one that names a file has a slash.
const MAY_HOLD_TEXT = /["/\\]/;

type Facts = Pick<FileResult, "isLog" | "spans" | "skipped" | "skippedLines" | "unbilled" | "delegations"> &
  Record<"skippedByKey" | "warnings", [string, number][]>;

const writer = new ByteWriter();

export function isWorthKeeping(result: FileResult): boolean {
  const messages = [...result.warnings.keys(), ...result.skipped.map(({ cause }) => cause)];
  const isTrace = result.signals !== null;
  return (
    !isTrace &&
    result.fault === undefined &&
    result.spilled.length === 0 &&
    result.calls.length + result.spans.length <= MOST_RECORDS &&
    !messages.some((message) => MAY_HOLD_TEXT.test(message))
  );
}

/**
 * All but the path, with the calls' lines in a trace if `ingest` has made them: making them again is its largest cost.
 * The bytes are good only until the next call.
 */
export function packResult(result: FileResult, lines: string[]): Buffer {
  const { isLog, spans, skipped, skippedLines, unbilled, delegations } = result;
  const maps = { skippedByKey: [...result.skippedByKey], warnings: [...result.warnings] };
  const facts: Facts = { isLog, spans, skipped, skippedLines, unbilled, delegations, ...maps };
  writer.text(JSON.stringify(facts));
  writeCalls(writer, result.calls);
  writer.text(lines.join("\n"));
  return writer.take();
}

export function unpackResult(bytes: Buffer, path: string): { result: FileResult; lines: () => string[] } {
  const reader = new ByteReader(bytes);
  const facts = JSON.parse(reader.text()) as Facts;
  const result = {
    ...emptyResult(path),
    ...facts,
    calls: readCalls(reader),
    skippedByKey: new Map(facts.skippedByKey),
    warnings: new Map(facts.warnings),
  };
  return { result, lines: () => reader.text().split("\n") };
}
