import { groups } from "d3-array";
import type { TopLevelSpec } from "vega-lite";
import { CONCLUSIONS, STUDY_TRAFFIC } from "../../tables/conclusions.js";
import type { Row } from "../../tables/findings.js";
import type { Figure } from "./figure.js";
import { BLUE, FRAME, GREEN, GREY, PALE, PURPLE, VERMILION } from "./style.js";

const STANDINGS = ["holds", "saves more", "tie", "trade-off", "fails", "not tested"];
const CLAIMS = Object.values(CONCLUSIONS).map(({ short }) => short);
const PANEL = { width: 180, height: 98 };

const brief = (value: number): string => (value >= 1000 ? `${value / 1000}k` : String(value));

function panel(points: Row<"conclusion_points">[], title: string) {
  const values = points.map((point) => ({
    at: brief(point.value),
    claim: CONCLUSIONS[point.claim].short,
    standing: point.standing,
  }));
  const marked = points
    .filter((point) => point.public)
    .slice(0, 1)
    .map(({ value }) => ({ at: brief(value) }));
  const axis = { labelAngle: 0, ticks: false, domain: false, labelFontSize: 10 };
  const x = {
    field: "at",
    type: "ordinal",
    title: null,
    scale: { domain: [...new Set(values.map(({ at }) => at))] },
    axis,
  };
  const standing = (range: string[]) => ({
    field: "standing",
    type: "nominal",
    title: null,
    scale: { domain: STANDINGS, range },
  });
  return {
    ...PANEL,
    title: { text: title, anchor: "start", frame: "group", fontSize: 11 },
    layer: [
      { data: { values: marked }, mark: { type: "rect", fill: PALE }, encoding: { x } },
      {
        data: { values },
        mark: { type: "point", filled: true, size: 60, opacity: 1 },
        encoding: {
          x,
          y: { field: "claim", type: "nominal", title: null, scale: { domain: CLAIMS }, axis },
          color: standing([BLUE, GREEN, GREY, PURPLE, VERMILION, GREY]),
          shape: standing([
            "circle",
            "triangle-up",
            "square",
            "diamond",
            "M-.7,-1L0,-.3L.7,-1L1,-.7L.3,0L1,.7L.7,1L0,.3L-.7,1L-1,.7L-.3,0L-1,-.7Z",
            "M-.6,-.1H.6V.1H-.6Z",
          ]),
        },
      },
    ],
  };
}

export const conclusions: Figure = {
  name: "conclusions",
  title: "Where each conclusion holds. A shaded column is where the public logs lie",
  forPrint: true,
  spec({ conclusion_points: points = [] }) {
    const panels = groups(points, ({ traffic, dial }) =>
      traffic === STUDY_TRAFFIC ? dial : `${dial}, on ${traffic}`,
    );
    if (panels.length === 0) return null;
    return { ...FRAME, columns: 2, concat: panels.map(([title, own]) => panel(own, title)) } as TopLevelSpec;
  },
};
