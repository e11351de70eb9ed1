import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { threadId } from "node:worker_threads";
import { entryOf } from "../../support/collections.js";
import type { CallRecord } from "../../trace/call.js";
import { ByteWriter } from "../../trace/disk/bytes.js";
import { type Shared, writeCalls } from "../../trace/disk/packed-calls.js";
import { writeRare } from "../../trace/disk/packed-signals.js";
import { noRoom } from "../../trace/disk/temporary-file.js";
import type { SpanLink } from "../../trace/span-links.js";
import type { FileResult } from "../files/result.js";
import { hashOf, linksOfCall, linksOfSpan } from "./links.js";
import { nextBatch, SpillError, type SpillPlan } from "./plan.js";

// A gateway's log interleaves thousands of sessions. The more that is gathered, the longer each one's stretch.
const GATHERED_BYTES = 8 * 2 ** 20;

/** One session's part of a batch, with each call's place in that batch. */
interface Share {
  calls: CallRecord[];
  places: number[];
  spans?: SpanLink[];
}

/** A session's shares that wait to be written. */
interface Stretch {
  owner: string;
  /** Where each starts and ends among the gathered bytes. */
  bounds: number[];
  shared: Shared | undefined;
}

function sharesOf(calls: readonly CallRecord[], spans: readonly SpanLink[]): Map<string, Share> {
  const shares = new Map<string, Share>();
  const shareOf = (name: string): Share =>
    entryOf(shares, name, () => ({ calls: [], places: [], spans: undefined }));
  calls.forEach((call, place) => {
    const share = shareOf(call.session);
    share.calls.push(call);
    share.places.push(place);
  });
  for (const span of spans) {
    const share = shareOf(span.traceId);
    share.spans ??= [];
    share.spans.push(span);
  }
  return shares;
}

/**
 * Takes one thread's calls out of memory. It writes a stretch of bytes for each session, and two lists for DuckDB: the
 * stretches, and the names that may tie sessions together.
 */
export class Spill {
  private readonly gathered = new ByteWriter();
  private readonly stretches = new Map<string, Stretch>();
  private written = 0;

  constructor(readonly plan: SpillPlan) {}

  /** Moves a file's calls and spans into a batch. */
  take(result: FileResult, calls: CallRecord[] = result.calls.splice(0)): void {
    if (calls.length + result.spans.length === 0) return;
    const { gathered } = this;
    const batch = nextBatch(this.plan);
    let links = "";
    for (const [name, share] of sharesOf(calls, result.spans.splice(0))) {
      const stretch = entryOf(this.stretches, name, () => ({
        owner: hashOf(name),
        bounds: [],
        shared: undefined,
      }));
      const start = gathered.length;
      gathered.number(batch);
      stretch.shared = writeCalls(gathered, share.calls, stretch.shared);
      for (const place of share.places) gathered.number(place);
      writeRare(gathered, share.spans);
      stretch.bounds.push(start, gathered.length);
      for (const call of share.calls)
        for (const link of linksOfCall(call)) links += `${hashOf(link)},${stretch.owner}\n`;
      if (share.spans)
        for (const link of new Set(share.spans.flatMap(linksOfSpan)))
          links += `${hashOf(link)},${stretch.owner}\n`;
    }
    result.spilled.push(batch);
    result.spilledCalls += calls.length;
    this.append({ links });
    if (gathered.length > GATHERED_BYTES) this.flush();
  }

  /** Each thread must, once it has read its last. */
  flush(): void {
    if (this.stretches.size === 0) return;
    const gathered = this.gathered.take();
    const calls = Buffer.allocUnsafe(gathered.length);
    let [links, stretches, end] = ["", "", 0];
    for (const { owner, bounds } of this.stretches.values()) {
      const start = end;
      for (let index = 0; index < bounds.length; index += 2)
        end += gathered.copy(calls, end, bounds[index], bounds[index + 1]);
      stretches += `${owner},${threadId},${this.written + start},${end - start}\n`;
      links += `${owner},${owner}\n`;
    }
    this.written += end;
    this.stretches.clear();
    this.append({ calls, links, stretches });
  }

  private append(files: Record<string, Buffer | string>): void {
    const { folder } = this.plan;
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      for (const [name, content] of Object.entries(files))
        appendFileSync(join(folder, `${name}-${threadId}`), content);
    } catch (error) {
      throw new SpillError(noRoom(error).message);
    }
  }
}

const spills = new WeakMap<SpillPlan, Spill>();

/** A thread has one for each plan, since it appends to files of its own. */
export const spillOf = (plan: SpillPlan): Spill => entryOf(spills, plan, () => new Spill(plan));
