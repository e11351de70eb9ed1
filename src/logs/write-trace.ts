import { encodeEnd, encodeHeader } from "../trace/file.js";
import type { Shard } from "../trace/shards.js";
import { encodeLink } from "../trace/span-links.js";
import type { Logs } from "./read-logs.js";
import type { EncodedCall } from "./threads/call-forms.js";

/** Repeated calls are kept and merged on reading, which is what makes joined traces equal one trace. */
export function* traceLines(logs: Logs<EncodedCall>, shard?: Shard): Generator<string> {
  const { signals, skipped, caveats, delegations, spans, calls } = logs;
  yield encodeHeader({ signals, shard });
  for (const [key, lines] of skipped) yield JSON.stringify({ orca_skipped: key, lines });
  for (const message of caveats) yield JSON.stringify({ orca_warning: message });
  for (const { parent, toolCall, session } of delegations)
    yield JSON.stringify({ orca_subagent: session, parent, tool_call: toolCall });
  for (const link of spans) yield encodeLink(link);
  for (const call of calls) yield call.line;
  yield encodeEnd(calls.length);
}
