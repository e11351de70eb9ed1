import { concatenated } from "../support/collections.js";
import type { CallRecord } from "./call.js";
import type { Memory } from "./columns/column.js";
import { type Columns, packRows, type Readers, readersOf, type TableSchema } from "./columns/table.js";
import { NO_SEGMENTS, type Segment } from "./segments.js";
import { type Ask, NO_ASK, type PromptSignals, type ReplySignals, type ToolResult } from "./signals.js";
import { CALLS, SEGMENTS, SIGNALS, TOOL_RESULTS } from "./tables.js";
import type { Usage } from "./usage.js";

/** A batch holds calls as columns. It is plain data, so it can be stored or handed to another thread. */
export interface Batch {
  length: number;
  calls: Columns;
  signals: Columns;
  tool_results: Columns;
  segments: Columns;
}

export function packCalls(
  records: readonly CallRecord[],
  memory?: Memory,
  calls: TableSchema<CallRecord> = CALLS,
): Batch {
  return {
    length: records.length,
    calls: packRows(calls, records, memory),
    signals: packRows(SIGNALS, records, memory),
    tool_results: packRows(
      TOOL_RESULTS,
      concatenated(records.map(({ prompt }) => prompt.toolResults)),
      memory,
    ),
    segments: packRows(
      SEGMENTS,
      concatenated(records.map(({ segments }) => segments ?? NO_SEGMENTS)),
      memory,
    ),
  };
}

/** Returns where each row's children start in their table, followed by where the last row's children end. */
export function startsOf(countIn: (row: number) => number, rows: number): Float64Array {
  const starts = new Float64Array(rows + 1);
  for (let row = 0; row < rows; row++) starts[row + 1] = (starts[row] as number) + countIn(row);
  return starts;
}

/** Returns a function that reads any row's children. Their offsets are worked out on first use. */
function childrenBy<Child>(
  countIn: (row: number) => number,
  rows: number,
  childAt: (child: number) => Child,
) {
  let starts: Uint32Array | undefined;
  return (row: number): Child[] => {
    const children: Child[] = [];
    const count = countIn(row);
    if (count === 0) return children;
    starts ??= new Uint32Array(startsOf(countIn, rows));
    for (let index = 0; index < count; index++) children.push(childAt((starts[row] as number) + index));
    return children;
  };
}

/** Reads the rows of a batch as objects. */
export class Rows {
  readonly calls: Readers<typeof CALLS>;
  private readonly signals: Readers<typeof SIGNALS>;
  private readonly toolResults: (row: number) => ToolResult[];
  readonly segments: (row: number) => Segment[];

  constructor(batch: Batch) {
    this.calls = readersOf(CALLS, batch.calls);
    this.signals = readersOf(SIGNALS, batch.signals);
    const result = readersOf(TOOL_RESULTS, batch.tool_results);
    this.toolResults = childrenBy(this.signals.tool_results, batch.length, (row) => ({
      call: result.call(row),
      tool: result.tool(row),
      kind: result.kind(row),
      target: result.target(row) ?? null,
      failure: result.failure(row),
      testFailure: result.test_failure(row),
      symptom: result.symptom(row) ?? null,
    }));
    const segment = readersOf(SEGMENTS, batch.segments);
    this.segments = childrenBy(this.calls.segments, batch.length, (row) => ({
      kind: segment.kind(row),
      source: segment.source(row),
      tool: segment.tool(row) ?? null,
      bytes: segment.bytes(row),
      tokens: segment.tokens(row) ?? null,
      target: segment.target(row) ?? null,
      ending: segment.ending(row),
    }));
  }

  usage(row: number): Usage | null {
    const { calls } = this;
    if (!calls.billed(row)) return null;
    const usage: Usage = {
      input: calls.input(row),
      cacheRead: calls.cache_read(row),
      cacheWrite: calls.cache_write(row),
      cacheWrite1h: calls.cache_write_1h(row),
      output: calls.output(row),
    };
    if (calls.has_terms(row))
      usage.billing = {
        tier: calls.tier(row),
        region: calls.region(row),
        host: calls.host(row),
        searches: calls.searches(row),
        imageTokens: calls.image_tokens(row),
        extras: calls.extras(row),
        reportedCost: calls.stated_usd(row),
      };
    return usage;
  }

  prompt(row: number): PromptSignals {
    const { signals } = this;
    return {
      delta: {
        bytes: signals.delta_bytes(row),
        chars: signals.delta_chars(row),
        reasoningCues: signals.delta_cues(row),
        codeKeywords: signals.delta_code(row),
        mathMarkers: signals.delta_math(row),
      },
      full: {
        bytes: signals.full_bytes(row),
        chars: signals.full_chars(row),
        reasoningCues: signals.full_cues(row),
        codeKeywords: signals.full_code(row),
        mathMarkers: signals.full_math(row),
      },
      systemLength: signals.system_length(row),
      hasTools: signals.has_tools(row),
      messages: signals.messages(row),
      fromUser: signals.from_user(row),
      edited: signals.edited(row),
      toolResults: this.toolResults(row),
      opening: signals.opening(row),
      lastReplyBytes: signals.last_reply_bytes(row),
    };
  }

  reply(row: number): ReplySignals | null {
    const { signals } = this;
    const bytes = signals.reply_bytes(row);
    return bytes === undefined
      ? null
      : { bytes, toolCalls: signals.reply_tool_calls(row), fault: signals.reply_fault(row) };
  }

  ask(row: number): Ask {
    const [tier, once] = [this.calls.asked_tier(row) ?? null, this.calls.asked_once(row)];
    return tier === null && !once ? NO_ASK : { tier, once };
  }

  call(row: number): CallRecord {
    const { calls } = this;
    const [soFar, whole] = [calls.history_so_far(row), calls.history_whole(row)];
    return {
      key: calls.key(row) ?? "",
      session: calls.session(row) ?? "",
      run: calls.run(row) ?? null,
      idSource: calls.id_source(row),
      format: calls.format(row),
      time: calls.time(row) ?? null,
      model: calls.model(row) ?? null,
      usage: this.usage(row),
      promptTokens: calls.prompt_tokens(row),
      outputTokens: calls.output_tokens(row) ?? null,
      prompt: this.prompt(row),
      reply: this.reply(row),
      segments: this.segments(row),
      person: calls.person(row),
      effort: calls.effort(row),
      planUsed: calls.plan_used(row),
      ask: this.ask(row),
      label: calls.labelled(row)
        ? {
            needsStrong: calls.needs_strong(row),
            fromTurn: calls.from_turn(row) ?? null,
            toTurn: calls.to_turn(row),
            group: calls.group(row) ?? null,
            archetype: calls.archetype(row) ?? null,
            reviewedTurn: calls.reviewed_turn(row) ?? null,
          }
        : null,
      history: soFar === undefined || whole === undefined ? undefined : { soFar, whole },
      subagent: calls.subagent(row),
      parent: calls.parent(row),
      project: calls.project(row),
      maxTokens: calls.max_tokens(row),
      uncached: calls.uncached(row),
      oneHourCache: calls.one_hour_cache(row) || undefined,
      ids: calls.has_ids(row)
        ? {
            sent: calls.sent(row),
            response: calls.response(row),
            said: calls.said(row),
            link: calls.link(row),
          }
        : undefined,
      source: calls.source(row),
      unfinished: calls.unfinished(row),
      arm: calls.arm(row),
      handling: calls.handling(row),
      shadowModel: calls.shadow_model(row),
      failedStatus: calls.failed_status(row),
    };
  }
}

export function callsIn(batch: Batch): CallRecord[] {
  const rows = new Rows(batch);
  return Array.from({ length: batch.length }, (_, row) => rows.call(row));
}
