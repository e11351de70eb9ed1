import { type BigIntStats, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { STDIN } from "../files/chunks.js";
import type { LogFile } from "../files/find.js";
import type { FileResult } from "../files/result.js";
import { isOpenCodeStore } from "../opencode/read-store.js";
import type { CallForm, CallIn } from "../threads/call-forms.js";
import { entryPath, type Slot, unlessDiskFails, writeEntry } from "./folder.js";
import { isWorthKeeping, packResult } from "./packed-result.js";

// The coarsest clock of a common file system. Within one tick, a second write could leave a file's times as they were.
const SETTLE_MS = 2000;

const stateOf = ({ size, mtimeNs, ctimeNs, ino }: BigIntStats): string =>
  `${size} ${mtimeNs} ${ctimeNs} ${ino}`;

/** None for a file that is being written, or whose result depends on more than its own bytes and name. */
export function slotOf(file: LogFile, folder: string, version: string): Slot | undefined {
  if (file.path === STDIN || file.bytes === 0) return undefined;
  return unlessDiskFails(() => {
    const stats = statSync(file.path, { bigint: true });
    const isFresh = [stats.mtimeMs, stats.ctimeMs].some(
      (ms) => Math.abs(Date.now() - Number(ms)) <= SETTLE_MS,
    );
    if (!stats.isFile() || isFresh || isOpenCodeStore(file)) return undefined;
    // Readers take ids from the name and folders that a file was reached by, which a link may change.
    const key = JSON.stringify([realpathSync.native(file.path), resolve(file.path), file.named, file.format]);
    return { path: entryPath(folder, key), stamp: `${key} ${version} ${stateOf(stats)}` };
  });
}

/** Keeps what a whole file gave, unless the file changed as it was read. Any thread may call it. */
export function remember({ path, slot }: LogFile, result: FileResult, given: CallIn[CallForm][]): void {
  if (slot === undefined || !isWorthKeeping(result)) return;
  const stats = unlessDiskFails(() => statSync(path, { bigint: true }));
  if (stats && slot.stamp.endsWith(` ${stateOf(stats)}`))
    writeEntry(
      slot,
      packResult(
        result,
        given.flatMap((call) => ("line" in call ? call.line : [])),
      ),
    );
}
