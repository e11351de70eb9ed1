import { at } from "../../support/collections.js";
import type { LogFile } from "../files/find.js";
import type { FileResult } from "../files/result.js";
import { isDue, type SpillPlan } from "../spill/plan.js";
import { spillOf } from "../spill/spill.js";
import { type CallForm, type CallIn, TO_FORM } from "../threads/call-forms.js";
import { evict, readEntry } from "./folder.js";
import { unpackResult } from "./packed-result.js";
import { readerVersion } from "./reader-version.js";
import { slotOf } from "./slots.js";

interface Job<Form> {
  form: Form;
  spill?: SpillPlan;
}

/** Calls from the cache count towards the limit on memory, as those just read do. */
function recall<Form extends CallForm>(
  { path, slot }: LogFile,
  { form, spill }: Job<Form>,
): FileResult<CallIn[Form]> | undefined {
  const entry = slot && readEntry(slot);
  if (entry === undefined) return undefined;
  const { result, lines } = unpackResult(entry, path);
  if (spill && isDue(spill, result.calls.length + result.spans.length)) spillOf(spill).take(result);
  const known = form === "encoded" ? lines() : [];
  return {
    ...result,
    calls: result.calls.map((call, index) => TO_FORM[form](call, known[index] || undefined)),
  };
}

/** What each file gives, in order: from the cache in the folder `cache` where it can be, and otherwise by reading. */
export async function readThroughCache<Form extends CallForm>(
  files: LogFile[],
  job: Job<Form>,
  { cache, workers }: { cache?: string; workers?: number },
  onProgress: (bytesRead: number) => void,
): Promise<FileResult<CallIn[Form]>[]> {
  const version = cache === undefined ? "" : readerVersion();
  const unread: LogFile[] = [];
  let bytesRecalled = 0;
  const recalled = files.map((found) => {
    const file = { ...found, slot: cache === undefined ? undefined : slotOf(found, cache, version) };
    const result = recall(file, job);
    if (result === undefined) unread.push(file);
    else {
      bytesRecalled += file.bytes;
      onProgress(bytesRecalled);
    }
    return result;
  });
  if (unread.length === 0) return recalled.filter((result) => result !== undefined);
  // The readers are loaded only now that a file needs them.
  const { readFiles } = await import("../threads/read-files.js");
  try {
    const read = await readFiles(unread, job, workers, (bytes) => onProgress(bytesRecalled + bytes));
    let next = 0;
    return recalled.map((result) => result ?? at(read, next++));
  } finally {
    if (cache !== undefined && unread.some(({ slot }) => slot)) evict(cache);
  }
}
