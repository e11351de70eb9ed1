import { closeSync, openSync, readSync } from "node:fs";

/** Reads a log's first line, which describes its session, or as much of it as fits in `mostBytes`. */
export function firstLineOf(path: string, mostBytes: number): string {
  const [file, head] = [openSync(path, "r"), Buffer.allocUnsafe(mostBytes)];
  try {
    return head.toString("utf8", 0, readSync(file, head)).split("\n", 1)[0] ?? "";
  } finally {
    closeSync(file);
  }
}
