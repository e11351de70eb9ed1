import { htmlDocument } from "./document.js";
import { html } from "./escape.js";
import type { Page, Section } from "./outline.js";

// A figure keeps its paper in the dark, only dimmed. Inverting it would turn a heat map's dark for high into light.
const STYLE = `
:root { color-scheme: light dark; --page: #fff; --text: #222; --quiet: #444; --line: #e0e0e0; --shade: #0004; }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #1a1a1a; --text: #e6e6e6; --quiet: #b4b4b4; --line: #3a3a3a; --shade: #fff5; }
  figure svg { filter: brightness(.9); border-radius: 6px; }
}
body { font: 16px/1.5 Helvetica, Arial, sans-serif; color: var(--text); background: var(--page); max-width: 1320px; margin: 0 auto; padding: 8px 16px 48px; }
h2 { margin-top: 2em; padding-top: .6em; border-top: 1px solid var(--line); }
p { max-width: 78ch; margin: .5em 0; overflow-wrap: anywhere; }
section:first-of-type p:first-child { font-size: 18px; font-weight: 600; }
.evidence { display: flex; flex-wrap: wrap; gap: 8px 28px; align-items: flex-start; margin: 16px 0; }
figure { flex: 0 1 470px; min-width: 0; margin: 0; }
figure.wide { flex-basis: 820px; }
figure svg { width: 100%; height: auto; }
figcaption, h3 { font-size: 14px; font-weight: 600; margin: 0 0 4px; }
.tables { flex: 1 1 min-content; min-width: 0; }
.words { flex: 1 1 340px; max-width: 70ch; min-width: 0; }
/* A shade at the right edge shows that a table goes on, and the page's colour covers it at the table's end. */
.scroll { overflow-x: auto; margin-bottom: 20px; background: linear-gradient(var(--page) 0 0) right / 16px 100% no-repeat local, linear-gradient(to left, var(--shade), transparent) right / 14px 100% no-repeat; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: 3px 7px; text-align: left; border-bottom: 1px solid var(--line); }
th { vertical-align: bottom; border-color: #888; line-height: 1.25; }
td { white-space: nowrap; }
.number { text-align: right; }
.note, footer { color: var(--quiet); font-size: 14px; }`;

function table({ title, headings, numeric, rows }: Section["tables"][number]): string {
  const row = (tag: string, cells: string[]): string =>
    `<tr>${cells.map((cell, i) => `<${tag}${numeric[i] ? ' class="number"' : ""}>${html(cell)}</${tag}>`).join("")}</tr>`;
  return `<h3>${html(title)}</h3>
<div class="scroll" tabindex="0"><table>
<thead>${row("th", headings)}</thead>
<tbody>
${rows.map((cells) => row("td", cells)).join("\n")}
</tbody>
</table></div>`;
}

const WIDE_PIXELS = 550;

const isWide = (svg: string): boolean => Number(/ width="([\d.]+)"/.exec(svg)?.[1]) > WIDE_PIXELS;

/** A figure stands beside its tables or, where there are none, beside the words. */
function section({ heading, lead, figure, tables, notes }: Section): string {
  const words = lead.map((text) => `<p>${html(text)}</p>`).join("\n");
  const picture = figure
    ? `<figure id="${figure.name}"${isWide(figure.svg) ? ' class="wide"' : ""}><figcaption>${html(figure.title)}</figcaption>${figure.svg}</figure>`
    : "";
  const body =
    tables.length === 0
      ? `<div class="evidence"><div class="words">${words}</div>\n${picture}</div>`
      : `${words}\n<div class="evidence">${picture}\n<div class="tables">${tables.map(table).join("\n")}</div></div>`;
  const footnotes = notes.map((text) => `<p class="note">${html(text)}</p>`);
  return [`<section>\n<h2>${html(heading)}</h2>`, body, ...footnotes, "</section>"].join("\n");
}

/** The page has no script. */
export function toHtml({ title, sections }: Page): string {
  const body = `<h1>${html(title)}</h1>
${sections.map(section).join("\n")}
<footer>Made by orca-replay. Beside this page are each table as CSV, and run.json with the version, seed and config.</footer>`;
  return htmlDocument({ title, allows: "style-src 'unsafe-inline'", style: STYLE, body });
}
