import { percent } from "../../support/format.js";
import type { Figure } from "./figure.js";
import { FRAME, PALE, series, threshold, WIDTH } from "./style.js";

const SHARES = [
  ["strong_turn_share", "share of requests"],
  ["strong_spend_share", "share of spend"],
] as const;

export const runningShare: Figure = {
  name: "running-share",
  title: "The running strong share when every request asks for strong",
  spec({ adversarial = [], running_share: rows = [] }) {
    const [first] = adversarial;
    if (rows.length === 0 || first === undefined || first.requests < 2) return null;
    const { cap, requests } = first;
    const x = {
      field: "request",
      type: "quantitative" as const,
      title: "Requests so far (log scale)",
      scale: { type: "log" as const, domain: [1, requests], nice: false },
      axis: { values: [1, 10, 100, 1e3, 1e4, 1e5, 1e6].filter((tick) => tick <= requests), format: ",d" },
    };
    const bandOf = (warmup: number) => ({
      values: warmup > 1 ? [{ request: 1, end: Math.min(warmup, requests) }] : [],
    });
    return {
      ...FRAME,
      vconcat: adversarial.map(({ basis, warmup_requests: warmup }) => ({
        title: { text: `Cap counted in ${basis}`, fontSize: 12, anchor: "start" as const },
        width: WIDTH,
        height: 130,
        layer: [
          {
            data: bandOf(warmup),
            mark: { type: "rect" as const, color: PALE, opacity: 0.5 },
            encoding: { x, x2: { field: "end" } },
          },
          {
            data: bandOf(warmup),
            mark: { type: "text" as const, text: "warm-up", align: "left" as const, x: 4, y: 45 },
          },
          {
            data: {
              values: rows
                .filter((row) => row.basis === basis)
                .flatMap((row) =>
                  SHARES.map(([column, of]) => ({
                    request: row.request,
                    share: row[column],
                    of,
                  })),
                ),
            },
            mark: "line" as const,
            encoding: {
              x,
              y: {
                field: "share",
                type: "quantitative" as const,
                title: "Strong (%)",
                axis: { format: "%", tickCount: 5 },
              },
              color: series(
                "of",
                SHARES.map(([, of]) => of),
              ).color,
            },
          },
          ...threshold(cap, `cap ${percent(cap)}`, "right"),
        ],
      })),
    };
  },
};
