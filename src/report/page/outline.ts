import type { TextTable } from "../../tables/display.js";
import { gridsOf } from "../../tables/display.js";
import type { Findings } from "../../tables/findings.js";
import { filledTable } from "../../tables/findings.js";
import type { Drawing } from "../figures/index.js";
import { inOrderOfCause } from "../warning-causes.js";
import type { Contents, Topic } from "./topics.js";

export interface Section {
  heading: string;
  lead: string[];
  figure: Drawing | null;
  tables: (TextTable & { file: string })[];
  notes: string[];
}

export interface Page {
  title: string;
  sections: Section[];
}

function sectionOf(topic: Topic, { tables, notes, assumptions }: Findings, drawings: Drawing[]): Section {
  return {
    heading: topic.heading,
    lead: topic.assumptions ? assumptions : [topic.lead?.(tables) ?? []].flat(),
    figure: drawings.find(({ name }) => name === topic.figure) ?? null,
    tables: topic.tables.flatMap((name) =>
      gridsOf(...filledTable(tables, name)).map((view) => ({ ...view, file: `${name}.csv` })),
    ),
    notes: topic.tables.flatMap((name) => notes[name] ?? []),
  };
}

/** Makes the section that shows the answer beside the first of these figures that the input supports. */
function answerSection(
  { answer, warnings, answered }: Findings,
  drawings: Drawing[],
  figures: string[],
): Section {
  const [figure = null] = figures.flatMap((wanted) => drawings.filter(({ name }) => name === wanted));
  const notes = inOrderOfCause(warnings.filter((warning) => !answered.includes(warning)));
  return { heading: "The answer", lead: answer, figure, tables: [], notes };
}

/** One outline serves both the HTML and the Markdown. */
export function outline(
  { title, bestFigures, topics }: Contents,
  findings: Findings,
  drawings: Drawing[],
): Page {
  const supported = (topic: Topic): boolean => (findings.tables[topic.tables[0]] ?? []).length > 0;
  const sections = topics.filter(supported).map((topic) => sectionOf(topic, findings, drawings));
  const leftOut = topics
    .filter((topic) => topic.needs && !supported(topic))
    .map(({ heading, needs }) => `${heading}: ${needs}.`);
  if (leftOut.length > 0)
    sections.push({ heading: "Figures left out", lead: leftOut, figure: null, tables: [], notes: [] });
  // A verdict that rests on many corpora would be misread beside the figure of one.
  const opening = answerSection(findings, drawings, findings.tables.conclusions ? [] : bestFigures);
  const rest = sections.map((section) =>
    section.figure === opening.figure ? { ...section, figure: null } : section,
  );
  return { title, sections: [opening, ...rest] };
}
