import { toJson } from "../report/data.js";
import { renderAnswer, renderDetails } from "../report/terminal.js";
import { inOrderOfCause } from "../report/warning-causes.js";
import { printable } from "../support/printable.js";
import type { Findings } from "../tables/findings.js";
import type { Flags } from "./flags.js";

/** Results go to standard output, and warnings to standard error. */
export function print(findings: Findings, flags: Flags): void {
  const { answer, tables, warnings, answered } = findings;
  if (flags.json)
    process.stdout.write(toJson({ answer, tables, warnings: [...(flags.found ?? []), ...warnings] }));
  else process.stdout.write(flags.details ? renderDetails(findings) : renderAnswer(findings));
  warn(flags.json ? warnings : warnings.filter((warning) => !answered.includes(warning)));
}

export function warn(warnings: string[]): void {
  for (const warning of inOrderOfCause(warnings)) console.error(`warning: ${printable(warning)}`);
}

export function failCheck(reasons: string[]): void {
  for (const reason of reasons) console.error(`check failed: ${printable(reason)}`);
  process.exitCode = 1;
}
