import { plural } from "../../support/format.js";
import type { Findings, Row } from "../../tables/findings.js";
import { html } from "../page/escape.js";
import { byCause } from "../warning-causes.js";

const REPEATED_BY: Partial<Record<Row<"missing_bill">["cause"], RegExp>> = {
  subagents: /^The logs mention \S+ subagents? .*?\.(?: |$)/,
  output: /^The final usage of .*?\.(?: |$)/,
};

/** Where the answer already says what the bill lacks, only a warning's remedy is kept. */
function unsaid(warning: string, { answered, tables }: Findings): string {
  if (answered.includes(warning)) return "";
  if (!answered.some((sentence) => sentence.startsWith("The real bill is higher"))) return warning;
  return (tables.missing_bill ?? []).reduce(
    (rest, { cause }) => rest.replace(REPEATED_BY[cause] ?? "", ""),
    warning,
  );
}

export function foldedWarnings(findings: Findings): string {
  const folds = byCause(findings.warnings).flatMap(([title, warnings]) => {
    const texts = warnings.map((text) => unsaid(text, findings)).filter(Boolean);
    if (texts.length === 0) return [];
    return `<details class="warning"><summary>${title} <span class="note">${plural(texts.length, "warning")}</span></summary>
<ul>${texts.map((text) => `<li>${html(text)}</li>`).join("\n")}</ul></details>`;
  });
  return folds.join("\n");
}
