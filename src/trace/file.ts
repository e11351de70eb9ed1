import { InputError } from "../support/errors.js";
import type { JsonObject } from "../support/json.js";
import { list } from "./decode-call.js";
import { isShard, type Shard } from "./shards.js";

// The lines that open and end a trace. The layout is described in docs/formats.md.

const TRACE_VERSION = 2;

export interface Header {
  /** The signal groups that the trace holds. */
  signals: readonly string[];
  shard?: Shard;
}

export function encodeHeader({ signals, shard }: Header): string {
  return JSON.stringify({ orca_trace: TRACE_VERSION, signals, shard: shard && [shard.index, shard.count] });
}

/** For a file that is appended to, a line of `encodeCall` at a time, by a writer that may be killed. It needs no end line. */
export function encodeOpenEndedHeader(signals: readonly string[]): string {
  return JSON.stringify({ orca_trace: TRACE_VERSION, signals, open_ended: true });
}

export function encodeEnd(calls: number): string {
  return JSON.stringify({ orca_end: calls });
}

export function decodeHeader(header: JsonObject): Header {
  if (header.orca_trace !== 1 && header.orca_trace !== TRACE_VERSION) {
    const version = JSON.stringify(header.orca_trace);
    throw new InputError(
      Number(version) > TRACE_VERSION
        ? `trace version ${version} is newer than this release reads (${TRACE_VERSION}); upgrade orca-replay`
        : `the trace's header is damaged: ${version.slice(0, 40)} is no version`,
    );
  }
  const [index = 0, count = 0] = Array.isArray(header.shard) ? header.shard : [];
  return {
    signals: list(header.signals).map(String),
    shard: isShard({ index, count }) ? { index, count } : undefined,
  };
}
