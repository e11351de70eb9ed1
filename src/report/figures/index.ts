import type { Tables } from "../../tables/findings.js";
import { toJson } from "../data.js";
import type { Files } from "../out-folder.js";
import * as figures from "./all.js";
import { toPdf } from "./pdf.js";
import { toSvg } from "./render.js";

export interface Drawing {
  name: string;
  title: string;
  /** The Vega-Lite spec, as JSON. */
  spec: string;
  svg: string;
  pdf: Buffer | null;
}

export const FIGURE_NAMES = Object.values(figures).map(({ name }) => name);

/** Draws each of these figures that the tables support. */
export async function drawFigures(
  tables: Tables,
  names: readonly string[] = FIGURE_NAMES,
): Promise<Drawing[]> {
  const drawings: Drawing[] = [];
  for (const { name, title, spec, forPrint } of Object.values(figures)) {
    const drawn = names.includes(name) ? spec(tables) : null;
    if (drawn === null) continue;
    // The figure is drawn from the rounded spec, so that the spec's file reproduces the picture.
    const json = toJson({ description: title, ...drawn });
    const svg = await toSvg(JSON.parse(json));
    drawings.push({ name, title, spec: json, svg, pdf: forPrint ? await toPdf(svg) : null });
  }
  return drawings;
}

export function figureFiles(drawings: Drawing[]): Files {
  const files: Files = new Map();
  for (const { name, spec, svg, pdf } of drawings) {
    files.set(`${name}.vl.json`, spec).set(`${name}.svg`, svg);
    if (pdf !== null) files.set(`${name}.pdf`, pdf);
  }
  return files;
}
