import { accessSync, constants, lstatSync, mkdtempSync, rmdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { ownersIn } from "../report/out-folder.js";
import { causeOf, InputError } from "../support/errors.js";

interface OutputFlags {
  out?: string;
  output?: string;
  fit?: string;
  recipeOut?: string;
  review?: string;
  turns?: string;
  check?: boolean;
}

/** The check really writes, since permissions do not reveal a read-only or full disk. */
const tryWritingIn = (folder: string): void => rmdirSync(mkdtempSync(join(folder, ".orca-staging-")));

function checkFile(path: string): void {
  if (path === "") throw new InputError("the name of the file to write is empty");
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory() || path.endsWith("/")) throw new Error("is a folder, not a file");
    if (stats && !stats.isFile()) accessSync(path, constants.W_OK);
    else tryWritingIn(dirname(path));
  } catch (error) {
    throw new InputError(`cannot write ${path}: ${causeOf(error)}`);
  }
}

/** A missing folder is created later, so its nearest existing ancestor must be writable. */
export function checkFolder(folder: string): void {
  if (folder === "") throw new InputError("--out is empty; name a folder");
  try {
    let nearest = resolve(folder);
    while (!lstatSync(nearest, { throwIfNoEntry: false })) nearest = dirname(nearest);
    tryWritingIn(nearest);
    ownersIn(folder);
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`cannot write to ${folder}: ${causeOf(error)}`);
  }
}

/** Refuses a place that cannot be written to, before any work is done for it. */
export function checkOutputs({ out, output, fit, recipeOut, review, turns, check }: OutputFlags): void {
  for (const path of [output, fit, recipeOut, review, turns])
    if (path !== undefined && path !== "-") checkFile(path);
  if (out !== undefined && !check) checkFolder(out);
}
