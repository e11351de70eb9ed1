import { groups } from "d3-array";
import { amount } from "../../tables/columns.js";
import type { Standing } from "../../tables/conclusions.js";
import type { Row } from "../../tables/findings.js";

type Point = Row<"conclusion_points">;

/** Words the runs of neighbouring values that have this standing. */
function runsOf(points: Point[], wanted: Standing): string {
  const runs: number[][] = [];
  for (const [index, { standing, value }] of points.entries()) {
    if (standing !== wanted) continue;
    if (points[index - 1]?.standing === wanted) runs.at(-1)?.push(value);
    else runs.push([value]);
  }
  if (runs[0]?.length === points.length) return "all";
  return runs
    .map((run) => [...new Set([run[0], run.at(-1)])].map((end) => amount().format(end ?? 0)).join(" to "))
    .join("; ");
}

function rangeOf(points: Point[]): string {
  if (runsOf(points, "not tested") === "all") return "not tested";
  const others = (["saves more", "tie", "trade-off"] as const).flatMap((standing) => {
    const runs = runsOf(points, standing);
    return runs ? `${standing} at ${runs}` : [];
  });
  return [runsOf(points, "holds") || [], others].flat().join("; ") || "none";
}

/** Sums up each claim along each dial, whose points come in order. */
export function conclusionRows(points: Point[]): Row<"conclusions">[] {
  return groups(points, ({ traffic, dial, claim }) => `${traffic} ${dial} ${claim}`).map(([, own]) => {
    const [first, last] = [own[0], own.at(-1)] as [Point, Point];
    const holding = own.filter(({ standing }) => standing === "holds");
    const marked = own.find((point) => point.public);
    return {
      traffic: first.traffic,
      dial: first.dial,
      claim: first.claim,
      tried_from: first.value,
      tried_to: last.value,
      holds_at: rangeOf(own),
      holds_from: holding[0]?.value ?? null,
      holds_to: holding.at(-1)?.value ?? null,
      public_value: marked?.value ?? null,
      at_public: marked?.standing ?? null,
    };
  });
}
