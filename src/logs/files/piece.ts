import type { TokenCounter } from "../../signals/tokens.js";
import { InputError } from "../../support/errors.js";
import { READERS_BY_NAME } from "../formats/index.js";
import { type FileReader, OutOfTurn, type PieceReader } from "../reader.js";
import { SpillError } from "../spill/plan.js";
import type { Spill } from "../spill/spill.js";
import { fileChunks } from "./chunks.js";
import type { Claim } from "./claim.js";
import { type Context, FileCollector, type PieceResult } from "./collector.js";
import { Feed } from "./feed.js";
import type { LogFile } from "./find.js";
import { LINES_REPORTED } from "./lines-reported.js";

const NEWLINE = 0x0a;

/** The rest of a file from `start`, in ranges of equal size. */
export interface PieceJob {
  file: LogFile;
  context: Context;
  start: number;
  pieceBytes: number;
  pieces: number;
}

/** The whole lines of one range, which start at byte `from`. Without `ahead`, nothing from there on has been read. */
export interface Piece {
  from: number;
  ahead?: { to: number; lines: number; found: PieceResult };
}

class PieceCollector extends FileCollector {
  private readonly reader: PieceReader;
  private readonly skippedTexts: string[] = [];

  constructor(
    file: LogFile,
    private readonly assumed: Context,
    tokens: TokenCounter,
    spill?: Spill,
  ) {
    super(file.path, file.format, spill, tokens);
    for (const format of assumed.firm) this.claims.firm.add(format);
    this.reader = READERS_BY_NAME.get(assumed.format)?.openPiece?.(this.sink) as PieceReader;
  }

  protected override open(): FileReader {
    return this.reader;
  }

  protected override take(claim: Claim, line: number): void {
    if (claim.format !== this.assumed.format) throw new OutOfTurn();
    super.take(claim, line);
  }

  protected override mayBeStray(): boolean {
    return false;
  }

  override skip(line: number, cause: string, bytes?: Buffer): void {
    if (++this.result.skippedLines > LINES_REPORTED) return;
    this.result.skipped.push({ line, cause });
    this.skippedTexts.push(bytes?.toString("latin1") ?? "");
  }

  found(): PieceResult {
    if (this.claims.firm.size !== this.assumed.firm.length) throw new OutOfTurn();
    this.offerSpill();
    const { result, firmRecords, firstSpilledKey, skippedTexts } = this;
    return { result, note: this.reader.note?.(), firmRecords, firstSpilledKey, skippedTexts };
  }
}

export const unread = ({ start, pieceBytes }: PieceJob, index: number): Piece => ({
  from: start + (index + 1) * pieceBytes,
});

/** The lines that cross its ends are left to the file's own reader, as is a whole piece that meets any trouble. */
export function readPiece(job: PieceJob, index: number, tokens: TokenCounter, spill?: Spill): Piece {
  const collector = new PieceCollector(job.file, job.context, tokens, spill);
  const feed = new Feed(collector);
  feed.chooseSplitter();
  let [position, from, to] = [job.start + index * job.pieceBytes, 0, 0];
  try {
    for (const chunk of fileChunks(job.file.path, position, position + job.pieceBytes)) {
      const last = chunk.lastIndexOf(NEWLINE);
      if (last !== -1) {
        from ||= position + chunk.indexOf(NEWLINE) + 1;
        to = position + last + 1;
      }
      if (from > 0) feed.push(chunk.subarray(Math.max(0, from - position)));
      position += chunk.length;
    }
    if (from === to || !feed.isByLine) return unread(job, index);
    return { from, ahead: { to, lines: feed.line - 1, found: collector.found() } };
  } catch (error) {
    const isRefusal = error instanceof InputError && !(error instanceof SpillError);
    if (isRefusal || error instanceof OutOfTurn || (error as NodeJS.ErrnoException).syscall)
      return unread(job, index);
    throw error;
  }
}
