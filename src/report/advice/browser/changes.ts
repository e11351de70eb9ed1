import { percent, plural } from "../../../support/format.js";
import { changeWords } from "../../../tables/change-words.js";
import type { Row } from "../../../tables/findings.js";
import { RISK_WORDS } from "../../../tables/risks.js";
import type { PageData } from "../data.js";
import { pastesOf } from "../paste.js";
import { billOf, type JointSaving, jointSaving, outcome, type Period } from "../sets.js";
import { pasteBox } from "./copy.js";
import { byId, element, fill, watch } from "./dom.js";

type Change = Row<"changes">;

function riskOf(row: Change): HTMLElement {
  const {
    change,
    risk,
    break_even_usage: usage,
    break_even_turns: turns,
    compactions,
    held_by: heldBy,
  } = row;
  const caveats = [
    `Assumes ${row.assumes}.`,
    compactions !== null && `It makes ${plural(Math.round(compactions), "compaction")} over all the logs.`,
    usage !== null && `The saving alone is gone if it uses ${usage.toFixed(2)} times as much.`,
    usage === null &&
      turns !== null &&
      risk !== "none" &&
      `The saving alone is gone if the work takes ${percent(turns)} more turns.`,
    heldBy && `${heldBy.replace(/^./, (first) => first.toUpperCase())}.`,
    row.evidence && `Measured: ${row.evidence}.`,
  ];
  return element(
    "div",
    "",
    element("p", "", element("b", "", `${changeWords(change)}. `), RISK_WORDS[risk].meaning),
    element("p", "note", caveats.filter(Boolean).join(" ")),
  );
}

/** A slider's stops follow it, and each names its change. */
const stopsOf = (slider: Element): HTMLElement[] => [
  ...(slider.parentElement?.querySelectorAll<HTMLElement>(".stop") ?? []),
];

function sliderChoice(slider: HTMLInputElement): string {
  const stops = stopsOf(slider);
  for (const [index, stop] of stops.entries())
    stop.classList.toggle("chosen", index === slider.valueAsNumber);
  const change = stops[slider.valueAsNumber]?.dataset.change ?? "";
  slider.setAttribute("aria-valuetext", change ? changeWords(change) : "As logged");
  return change;
}

function moveOnClick(slider: HTMLInputElement): void {
  for (const [index, stop] of stopsOf(slider).entries())
    stop.addEventListener("click", () => {
      slider.valueAsNumber = index;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    });
}

function showJoint(joint: JointSaving | string, period: Period): void {
  if (typeof joint === "string") {
    byId("joint-saving").className = "figure";
    fill("joint-kind", "Together");
    fill("joint-saving", joint);
    fill("joint-interval", "Choose changes to see what they save together.");
    return;
  }
  const { share, replayed, certainty } = joint;
  byId("joint-saving").className = `figure ${share < 0 ? "bad" : "good"}`;
  fill("joint-kind", replayed ? "Replayed together" : "Estimated together");
  fill("joint-saving", `${outcome(share, period)} `, element("small", "", percent(Math.abs(share))));
  fill("joint-interval", `Of ${billOf(period)}; ${certainty}.`);
}

export function startChanges({ changes, combinations }: PageData, period: Period): void {
  const sliders = [...document.querySelectorAll<HTMLInputElement>(".slider input")];
  sliders.forEach(moveOnClick);
  watch("choices", (values) => {
    const names = new Set([...values.values(), ...sliders.map(sliderChoice)]);
    const chosen = changes.filter(({ change }) => names.has(change));
    showJoint(
      chosen.length === 0
        ? "As logged"
        : (jointSaving(
            combinations,
            chosen.map(({ change }) => change),
          ) ?? "Not replayed"),
      period,
    );
    byId("settings").hidden = chosen.length === 0;
    fill("joint-risks", ...(chosen.length === 0 ? [element("p", "", "Nothing.")] : chosen.map(riskOf)));
    fill("lines", ...pastesOf(chosen.flatMap(({ how }) => how.split("\n"))).map(pasteBox));
  });
}
