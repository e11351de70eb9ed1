import { range } from "d3-array";

/** The labels of more stops than this would not fit under a slider on a phone. */
export const MOST_STOPS = 7;

/** Series beyond this many share a grey. */
export const COLOURS = 8;

export const colourOf = (series: number): string => `s${Math.min(series, COLOURS)}`;

// The first seven series are Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
const THEME = `
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --soft: #f1f4f8; --line: #dde1e7; --text: #1a202b; --quiet: #586273; --accent: #0067a3; --bad: #ac4600; --blue: #0072b2; --off: #586273; }
@media (prefers-color-scheme: dark) {
  :root { --page: #0f1319; --card: #181d26; --soft: #212834; --line: #323b49; --text: #e8ebf0; --quiet: #a0aaba; --accent: #6cbdf0; --bad: #ffa466; --blue: #2680c2; --off: #646f81; }
}
.s0 { --series: var(--blue); } .s1 { --series: #e69f00; } .s2 { --series: #009e73; } .s3 { --series: #8ccdf2; }
.s4 { --series: #d55e00; } .s5 { --series: #cc79a7; } .s6 { --series: #e3d534; } .s7 { --series: #6f55b8; } .s8 { --series: #8b929e; }`;

const BASE = `
* { box-sizing: border-box; min-width: 0; }
[hidden], body:not(.scripted) .needs-script { display: none !important; }
body { font: 15px/1.5 system-ui, "Segoe UI", Helvetica, Arial, sans-serif; color: var(--text); background: var(--page); max-width: 1120px; margin: 0 auto; padding: 28px 20px 40px; overflow-wrap: anywhere; font-variant-numeric: tabular-nums; }
h1 { font-size: 26px; line-height: 1.2; letter-spacing: -.02em; margin: 0; }
h2 { font-size: 18px; margin: 0 0 10px; }
h3, figcaption, dt, thead th { font-size: 13px; font-weight: 600; color: var(--quiet); margin: 0; }
p { margin: 6px 0; } dl, dd, figure { margin: 0; } li { margin: 6px 0; }
:focus-visible, .chooser label:has(:focus-visible) { outline: 2px solid var(--accent); outline-offset: 2px; }
input { accent-color: var(--accent); margin: 0; } input[type=range] { width: 100%; height: 28px; }
label, button, summary, input { cursor: pointer; } summary { font-weight: 600; }
button { font: inherit; font-size: 13px; color: inherit; background: var(--card); border: 1px solid var(--line); border-radius: 6px; padding: 5px 10px; white-space: nowrap; }
button:disabled { opacity: .5; cursor: default; }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 12px; padding: 20px 24px; margin: 16px 0; }
.note { color: var(--quiet); font-size: 13px; }
.figure { font-size: 25px; font-weight: 700; line-height: 1.3; letter-spacing: -.02em; margin: 0; }
.figure small { font-size: 15px; font-weight: 500; letter-spacing: 0; white-space: nowrap; }
.good:not(.tile), .good .figure { color: var(--accent); } .bad { color: var(--bad); }
.tag { font-size: 11px; font-weight: 500; color: var(--quiet); border: 1px solid var(--line); border-radius: 10px; padding: 1px 7px; white-space: nowrap; }
.columns { display: flex; gap: 20px 36px; align-items: flex-start; margin-top: 16px; } .columns > * { flex: 2; } .columns > figure { flex: 3; } .columns > form { flex: 2.5; }
.scroll { overflow-x: auto; } .scroll table { width: auto; white-space: nowrap; } .scroll :is(th, td) { padding: 4px 28px 4px 0; }
table { border-collapse: collapse; width: 100%; font-size: 14px; } th, td { text-align: left; padding: 4px 12px 4px 0; vertical-align: top; }
.amount { text-align: right; white-space: nowrap; padding: 4px 0 4px 14px; }`;

const SUMMARY = `
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(220px, 1fr)); gap: 16px; margin-top: 18px; } .tile { margin: 0; padding: 16px 24px; }
.step { display: flex; gap: 10px; margin: 10px 0; }
.number { flex: none; width: 22px; height: 22px; border-radius: 50%; text-align: center; font: 600 13px/22px system-ui, sans-serif; color: var(--card); background: var(--accent); }
.snippet { margin: 0 0 10px 32px; } .snippet .line { background: var(--soft); font-size: 13px; }
.warning { font-size: 13px; border-left: 3px solid #e69f00; padding-left: 10px; margin-top: 10px; } .warning .note { font-weight: 400; } .warning ul { margin: 0; padding-left: 18px; color: var(--quiet); }`;

const CHARTS = `
.chooser { display: flex; flex-wrap: wrap; gap: 6px; }
.chooser label { position: relative; font-size: 13px; padding: 5px 12px; border-radius: 16px; background: var(--soft); }
.chooser input { position: absolute; inset: 0; width: 100%; height: 100%; opacity: 0; }
.chooser label:has(:checked) { background: var(--text); color: var(--card); }
.chart { display: grid; grid-template-columns: 58px 1fr; font-size: 12px; color: var(--quiet); } figcaption { margin: 4px 0 16px; }
.y { display: flex; flex-direction: column; justify-content: space-between; align-items: flex-end; padding-right: 8px; line-height: 0; white-space: nowrap; }
.x { grid-column: 2; display: flex; justify-content: space-between; padding-top: 4px; }
.plot { width: 100%; border-block: 1px solid var(--line); background: linear-gradient(var(--line), var(--line)) center / 100% 1px no-repeat; overflow: visible; }
.tall { height: 200px; } .short { height: 80px; }
rect, path { fill: var(--series); } .stacked rect { stroke: var(--card); stroke-width: .5; }
path.cursor, path.miss { stroke: var(--text); } path.miss { stroke-width: 7; stroke-linecap: round; }
.key { display: inline-block; width: 10px; height: 10px; border-radius: 2px; margin-right: 6px; background: var(--series); }
.key.miss { width: 7px; height: 7px; border-radius: 50%; background: var(--text); }
.whole { display: block; width: 100%; height: 44px; border-radius: 8px; } .whole rect { stroke-width: 1.5; }
.contents { columns: 260px; column-gap: 36px; padding: 0; margin: 12px 0 8px; font-size: 14px; }
.contents li { display: flex; align-items: baseline; margin: 0; padding: 1px 0; } .contents b { width: 60px; text-align: right; }
a { color: var(--accent); } #sessions { scroll-margin-top: 12px; } details.card > summary + * { margin-top: 12px; }
.parts tbody th { font-weight: 400; width: 100%; } .share { display: block; width: 100%; height: 4px; margin: 3px 0; border-radius: 2px; background: var(--soft); }`;

const CHANGES = `
fieldset { border: 0; padding: 0; margin: 0 0 16px; } legend { font-weight: 600; padding: 0 0 4px; }
.option { display: flex; gap: 10px; align-items: center; padding: 6px 10px; margin: 0; border-radius: 8px; font-size: 14px; }
label.option:hover, .option:has(:checked) { background: var(--soft); } .option input { flex: none; }
.unoffered { color: var(--quiet); } .name { flex: 1; } .name .note { display: block; font-size: 12px; }
.alone { flex: none; text-align: right; } .alone small { display: inline-block; min-width: 40px; color: var(--quiet); }
[role=switch] { appearance: none; width: 32px; height: 18px; border-radius: 9px; background: radial-gradient(circle, var(--card) 6px, transparent 7px) left / 18px no-repeat var(--off); }
[role=switch]:checked { background-color: var(--accent); background-position: right; }
@media (forced-colors: active) { [role=switch] { appearance: auto; } .chooser input { position: static; width: auto; opacity: 1; } }
${range(3, MOST_STOPS + 1)
  .map((stops) => `.stops-${stops} { --stops: ${stops}; }`)
  .join(" ")}
.slider input[type=range] { display: block; margin: 0 auto; width: calc(100% - 100% / var(--stops) + 16px); }
.stops { display: flex; font-size: 12px; line-height: 1.3; text-align: center; }
.stop { flex: 1; padding: 3px 0; border-radius: 6px; cursor: pointer; } .stop > * { display: block; } .stop.chosen { background: var(--soft); }
.joint { position: sticky; top: 16px; background: var(--soft); border-radius: 10px; padding: 18px 20px; font-size: 14px; } .joint > h3, #settings { margin-top: 16px; }
#joint { position: sticky; top: 0; padding-block: 4px; background: var(--soft); }
.line { display: flex; flex-wrap: wrap; gap: 8px; align-items: center; justify-content: space-between; background: var(--card); border-radius: 8px; padding: 8px 10px; margin-top: 6px; }
.line button { flex: none; } code { display: block; white-space: pre-wrap; font: 13px/1.4 ui-monospace, Menlo, Consolas, monospace; user-select: all; }`;

const SESSIONS = `
.browse { display: grid; grid-template-columns: 320px 1fr; gap: 16px 28px; } #session-list { max-height: 520px; overflow-y: auto; margin-top: 8px; }
select { font: inherit; font-size: 14px; width: 100%; padding: 6px; color: inherit; background: var(--card); border: 1px solid var(--line); border-radius: 6px; }
#stacking { margin-top: 8px; } #session-list .option { padding-block: 4px; line-height: 1.35; }
.legend, #models, #stacked { display: flex; flex-wrap: wrap; gap: 2px 14px; font-size: 13px; } .legend { margin: 14px 0; }
#turn { margin-top: 8px; } .viewer .plot { cursor: crosshair; }
.turn-head { display: flex; flex-wrap: wrap; gap: 6px; justify-content: space-between; align-items: center; margin: 6px 0; }
.facts { display: flex; flex-wrap: wrap; gap: 6px 28px; font-size: 14px; } .facts dt { font-weight: 400; }
#turn-miss { background: var(--soft); border-radius: 8px; padding: 8px 12px; margin-top: 10px; font-size: 14px; }`;

const NARROW = `
@media (max-width: 760px) {
  body { padding: 18px 10px; } h1 { font-size: 22px; } .card { padding: 14px; }
  .tiles, .browse { grid-template-columns: 1fr; gap: 10px; } #session-list { max-height: 200px; }
  .columns { flex-direction: column; align-items: stretch; } .columns > *, .columns > figure { flex: none; }
  .scroll :is(table, tbody, tr) { display: block; white-space: normal; } .scroll tr:first-child { display: none; }
  .scroll tr { border-top: 1px solid var(--line); padding: 6px 0; }
  .scroll td { display: flex; justify-content: space-between; gap: 12px; padding: 1px 0; } .scroll td::before { content: attr(data-heading); flex: none; color: var(--quiet); }
  .option { padding: 8px 6px; } .alone small { display: block; } .stops { font-size: 11px; } .snippet { margin-left: 0; }
  .joint { display: contents; } .joint .line { background: var(--soft); } #changes .columns { gap: 0; } #choices input { scroll-margin-top: 150px; }
  #joint { order: -1; z-index: 1; margin: 0 -14px 12px; padding: 8px 14px 4px; border-block: 1px solid var(--line); } #joint .figure { font-size: 20px; }
}`;

export const STYLE = [THEME, BASE, SUMMARY, CHARTS, CHANGES, SESSIONS, NARROW].join("");
