import type { Progress } from "../run/threads.js";

const QUIET_FOR_MS = 400;
const REDRAW_MS = 100;
const LOG_LINE_MS = 10_000;
const BAR_WIDTH = 30;
const CLEAR_LINE = "\r\u001b[2K";

const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(0);

/** The bar is drawn only on a terminal, and only once the work has taken a noticeable time. */
export class ProgressBar {
  private nextDraw = performance.now() + QUIET_FOR_MS;
  private drawn = false;

  update(bytesRead: number, bytesInAll: number): void {
    this.show("reading", bytesRead / bytesInAll, `${megabytes(bytesRead)} MB`);
  }

  show(work: string, share: number, amount = ""): void {
    if (!process.stderr.isTTY || performance.now() < this.nextDraw) return;
    this.nextDraw = performance.now() + REDRAW_MS;
    this.drawn = true;
    const bar = "#".repeat(Math.min(1, share) * BAR_WIDTH).padEnd(BAR_WIDTH, ".");
    // Standard input has no known size.
    const position = share > 1 ? "" : `[${bar}] ${Math.floor(share * 100)}% `;
    process.stderr.write(`${CLEAR_LINE}${work} ${position}${amount}`);
  }

  clear(): void {
    if (this.drawn) process.stderr.write(CLEAR_LINE);
  }
}

/** Shows a bar on a terminal. Elsewhere, as in the log of a CI job, it writes a line every ten seconds. */
export async function withProgress<Result>(
  work: string,
  run: (onProgress: Progress) => Promise<Result>,
): Promise<Result> {
  const bar = new ProgressBar();
  let nextLine = performance.now() + LOG_LINE_MS;
  try {
    return await run((done, all) => {
      bar.show(work, done / all);
      if (process.stderr.isTTY || performance.now() < nextLine) return;
      nextLine = performance.now() + LOG_LINE_MS;
      console.error(`${work}: ${Math.floor((100 * done) / all)}%`);
    });
  } finally {
    bar.clear();
  }
}
