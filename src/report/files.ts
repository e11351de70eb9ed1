import { VERSION } from "../support/version.js";
import type { Findings } from "../tables/findings.js";
import { advicePage } from "./advice/index.js";
import { csvFiles, toJson } from "./data.js";
import { drawFigures, figureFiles } from "./figures/index.js";
import type { Files } from "./out-folder.js";
import { COMPARE } from "./page/compare.js";
import { toHtml } from "./page/html.js";
import { toMarkdown } from "./page/markdown.js";
import { outline } from "./page/outline.js";
import { experimentContents, REPORT } from "./page/report.js";
import { ROLLOUT } from "./page/rollout.js";
import type { Contents } from "./page/topics.js";
import { forSharing } from "./shared.js";
import { paragraph } from "./terminal.js";

const PAGES: Record<string, Contents> = { report: REPORT, compare: COMPARE, rollout: ROLLOUT };

export const RUN_FILE = "run.json";

/** Makes the files of the tables, their figures, the record of the run and, for some commands, the pages. */
export async function outputFiles(
  command: string,
  found: Findings,
  settings: { seed: number; policy: string[]; price_list: string | null; corpus: { recipe: string | null } },
  experiment?: { title: string; figures?: string[] },
): Promise<Files> {
  // An arm's variables and flags may hold a key.
  const [findings, config] = forSharing(found, { ...settings, arms: {} });
  const drawings = await drawFigures(findings.tables, experiment?.figures);
  const files: Files = new Map([...csvFiles(findings.tables), ...figureFiles(drawings)]);
  files.set(RUN_FILE, toJson({ orca_replay: VERSION, seed: config.seed, config }));
  if (command === "advise") files.set("advice.html", await advicePage(findings));
  const contents = experiment ? experimentContents(experiment.title) : PAGES[command];
  if (contents === undefined)
    return files.set(
      "answer.txt",
      findings.answer.map((entry) => `${paragraph(entry, Infinity)}\n`).join(""),
    );
  const page = outline(contents, findings, drawings);
  return files.set(`${command}.md`, toMarkdown(page)).set(`${command}.html`, toHtml(page));
}
