import type { Figure } from "./figure.js";
import { dollarLogScale, FRAME, HEIGHT, series, WIDTH } from "./style.js";

const ALWAYS_DRAWN = ["strong", "escalation", "cheap"];
// The palette has five colours.
const MOST_OTHERS = 2;

function drawnOf(policies: string[]): string[] {
  const others = [...new Set(policies)].filter(
    (name) => !ALWAYS_DRAWN.includes(name) && !name.endsWith("-unpinned"),
  );
  return others.length > MOST_OTHERS ? ALWAYS_DRAWN : [...ALWAYS_DRAWN, ...others];
}

export const prevalence: Figure = {
  name: "prevalence",
  title: "Cost against the share of hard sessions",
  spec({ prevalence: rows = [] }) {
    const drawn = drawnOf(rows.map(({ policy }) => policy));
    const values = rows.filter((row) => drawn.includes(row.policy) && row.cost_per_1k_sessions > 0);
    if (values.length === 0) return null;
    return {
      ...FRAME,
      width: WIDTH,
      height: HEIGHT,
      data: { values },
      mark: { type: "line", point: { size: 45 } },
      encoding: {
        x: {
          field: "prevalence",
          type: "quantitative",
          title: "Sessions that need the strong model (%)",
          axis: { format: "%", tickCount: 5 },
        },
        y: {
          field: "cost_per_1k_sessions",
          type: "quantitative",
          title: ["US dollars per 1,000 sessions", "(log scale)"],
          ...dollarLogScale(values.map((row) => row.cost_per_1k_sessions)),
        },
        ...series("policy", drawn),
      },
    };
  },
};
