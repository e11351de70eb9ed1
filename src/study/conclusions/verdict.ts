import { greatest, least } from "d3-array";
import { count } from "../../support/collections.js";
import { percent } from "../../support/format.js";
import { type Conclusion, STUDY_TRAFFIC } from "../../tables/conclusions.js";
import type { Row, Tables } from "../../tables/findings.js";

type Point = Row<"conclusion_points">;

/** What to do, and the paragraph that backs it. */
type Advice = [action: string, evidence: string];

/** A claim's figure on the public traffic, at the lowest overlap. */
function publicFigure(points: Point[]): string {
  const { figure } =
    least(
      points.filter(({ traffic }) => traffic !== STUDY_TRAFFIC),
      ({ value }) => value,
    ) ?? {};
  return figure == null ? "an unknown share" : percent(figure);
}

function onPinning(points: Point[]): Advice {
  const saving = count(points, ({ figure }) => (figure ?? 0) > 0);
  return [
    saving > points.length / 2 ? "Ship pinning" : "Do not count on pinning",
    `With three keys, pinning saves a simulated ${publicFigure(points)} of the strong model's bill on traffic like the public logs. It saves something at ${saving} of the ${points.length} points tried.`,
  ];
}

function onCaps(requests: Point[], spend: Point[]): Advice {
  const held = (points: Point[]): number => count(points, ({ standing }) => standing === "holds");
  return [
    held(spend) > held(requests) ? "count the cap in spend" : "use either kind of cap",
    `When every request there asks for the strong model, it takes ${publicFigure(spend)} of the bill under a cap on spend, and ${publicFigure(requests)} under a cap on requests.`,
  ];
}

function onEscalation(best: Row<"best_policies">[]): Advice {
  const ends = [
    ...new Set([least(best, (row) => row.overlap), greatest(best, (row) => row.overlap)]),
  ].flatMap((row) => row ?? []);
  const sentences = ends.map(({ overlap, beats_chance, policy, over_after_turn }) => {
    const says =
      overlap === 0
        ? "gives its label away"
        : overlap === 1
          ? "says nothing of its label"
          : "says part of its label";
    const outcome = beats_chance
      ? `the best policy there is ${policy}. At the same cost, it covers ${(100 * (over_after_turn ?? 0)).toFixed(0)} points more of the hard turns than escalating at a fixed turn`
      : "no policy is shown to beat both choosing at random and escalating at a fixed turn";
    return `If a turn's text ${says} (overlap ${overlap}), ${outcome}.`;
  });
  return [
    ends.every((row) => row.beats_chance)
      ? "try automatic escalation on a canary"
      : "keep automatic escalation in shadow mode",
    `${sentences.join(" ")} Only labels on your own sessions can show where you stand.`,
  ];
}

function onExtraTurns(rows: Row<"break_even">[]): string[] {
  const closest = least(rows, (row) => row.turns_multiple ?? Number.NaN);
  if (closest === undefined) return [];
  const { cheap, strong, turns_multiple, public_multiple_min: from, public_multiple_max: to } = closest;
  const seen =
    from === null
      ? ""
      : ` On public benchmarks, it used ${from.toFixed(1)} to ${to?.toFixed(1)} times as much.`;
  return [
    `Escalating from ${cheap} to ${strong} saves nothing if the first takes ${turns_multiple?.toFixed(1)} times the turns.${seen}`,
  ];
}

/** Says what to ship, and what a generated corpus cannot show. */
export function verdictOf({
  conclusion_points: points = [],
  best_policies = [],
  break_even = [],
}: Tables): string[] {
  const of = (claim: Conclusion): Point[] => points.filter((point) => point.claim === claim);
  const [pinning, caps, escalation] = [
    onPinning(of("pinning")),
    onCaps(of("request_cap"), of("spend_cap")),
    onEscalation(best_policies),
  ];
  return [
    `${pinning[0]}, ${caps[0]}, and ${escalation[0]}.`,
    pinning[1],
    caps[1],
    escalation[1],
    ...onExtraTurns(break_even),
    "This corpus cannot show what gets solved, how many turns a cheap model really needs, or whether real hard turns look hard. Its text and its labels are made up, and no model is called.",
  ];
}
