import { group, sort } from "d3-array";
import { percent } from "../../support/format.js";
import { changeWords, sizeOf, spelledOut } from "../../tables/change-words.js";
import type { Row, Tables } from "../../tables/findings.js";
import { RISK_WORDS, RISKS } from "../../tables/risks.js";
import { html } from "../page/escape.js";
import { billOf, namesIn, outcome, type Period, recommendedIn } from "./sets.js";
import { MOST_STOPS } from "./style.js";
import { tokens } from "./words.js";

type Change = Row<"changes">;

/** The changes that are on when the page opens, and the period that their savings rest on. */
interface Opening {
  chosen: string[];
  period: Period;
}

const shareOf = ({ recent_saving }: Change): number => recent_saving ?? 0;
const toneOf = (row: Change): string => (shareOf(row) < 0 ? "bad" : "good");

function described(row: Change, { period }: Opening): string {
  const tag = row.status === null ? "" : ` <small class="tag">${row.status}</small>`;
  return `<span class="name">${html(changeWords(row.change))}${tag}</span>
<span class="alone ${toneOf(row)}">${outcome(shareOf(row), period)} <small>${percent(Math.abs(shareOf(row)))}</small></span>`;
}

const option = (row: Change, input: string, opening: Opening): string =>
  `<label class="option"><input ${input} name="${html(row.family)}" value="${html(row.change)}"${opening.chosen.includes(row.change) ? " checked" : ""}>${described(row, opening)}</label>`;

/** Each stop is a size that was replayed; the first is no change. Its label is short, to fit on a phone. */
function slider(family: string, rows: Change[], opening: Opening): string {
  const stops = rows.map(
    (row) =>
      `<span class="stop" data-change="${html(row.change)}"><b>${tokens(sizeOf(row.change) ?? 0)}</b><span class="${toneOf(row)}">${percent(shareOf(row))}</span></span>`,
  );
  const value = rows.findIndex(({ change }) => opening.chosen.includes(change)) + 1;
  const marked = rows
    .filter(({ status }) => status !== null)
    .map((row) => `<p class="option">${described(row, opening)}</p>`);
  const label = html(changeWords(rows[0]?.change ?? "").replace(/[\d,]+ tokens/, "this many tokens"));
  return `<p class="note">${label}</p><div class="slider stops-${rows.length + 1}"><input type="range" id="size-${html(family)}" aria-label="${label}" min="0" max="${rows.length}" value="${value}">
<div class="stops"><span class="stop" data-change=""><b>As logged</b></span>${stops.join("")}</div></div>${marked.join("")}`;
}

/** A family of one is a switch, a few sizes are a slider, and any other is a list of choices. */
function control(family: string, rows: Change[], opening: Opening): string {
  if (rows.length <= 1)
    return rows.map((row) => option(row, 'type="checkbox" role="switch"', opening)).join("");
  if (rows.length < MOST_STOPS && rows.every(({ change }) => sizeOf(change) !== null))
    return slider(
      family,
      sort(rows, ({ change }) => -(sizeOf(change) ?? 0)),
      opening,
    );
  const untouched = rows.every(({ change }) => !opening.chosen.includes(change));
  return [
    `<label class="option"><input type="radio" name="${html(family)}" value=""${untouched ? " checked" : ""}><span class="name">As logged</span></label>`,
    ...rows.map((row) => option(row, 'type="radio"', opening)),
  ].join("\n");
}

const JOINT = `<div class="joint needs-script">
<div id="joint" role="status"><h3 id="joint-kind">Replayed together</h3><p id="joint-saving" class="figure"></p><p id="joint-interval" class="note"></p></div>
<h3>What it risks</h3><div id="joint-risks"></div>
<div id="settings"><h3>What to set</h3><div id="lines"></div></div>
</div>`;

export function changesSection(tables: Tables): string {
  const { changes = [], combinations = [], target = [], period: [period] = [] } = tables;
  if (changes.length === 0 || combinations.length === 0 || period === undefined) return "";
  const replayed = new Set(combinations.flatMap(namesIn));
  const opening = { chosen: target[0] ? namesIn(target[0]) : recommendedIn(tables), period };
  // The table `changes` is ranked by dollars, and `settings` keeps the mildest of each family first.
  const order = (tables.settings ?? []).map(({ change }) => change);
  const mildestFirst = sort(
    changes,
    ({ risk }) => RISKS.indexOf(risk),
    ({ change }) => order.indexOf(change),
  );
  const families = [...group(mildestFirst, ({ family }) => family)].map(([family, rows]) => {
    const offered = rows.filter(({ change }) => replayed.has(change));
    const others = rows
      .filter(({ change }) => !replayed.has(change))
      .map((row) => `<p class="option unoffered">${described(row, opening)}</p>`);
    const risk = RISK_WORDS[rows[0]?.risk ?? "none"].label;
    return `<fieldset><legend>${html(spelledOut(family))} <small class="tag">${risk}</small></legend>
${control(family, offered, opening)}${others.join("")}</fieldset>`;
  });
  return `<section id="changes" class="card"><h2>Try the changes</h2>
<p class="note">Beside each change is what it saves alone, against ${html(billOf(period))}. Savings do not add up. Each pair and the advised sets were replayed, and any other set is estimated.</p>
<div class="columns"><form id="choices" autocomplete="off">${families.join("\n")}</form>${JOINT}</div></section>`;
}
