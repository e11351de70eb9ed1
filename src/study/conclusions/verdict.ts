import { greatest, least } from "d3-array";
import { percent } from "../../support/format.js";
import { type Conclusion, NO_POLICY, STUDY_TRAFFIC } from "../../tables/conclusions.js";
import type { Row, Tables } from "../../tables/findings.js";

type Point = Row<"conclusion_points">;

/** What to do, and the paragraph that backs it. */
type Advice = [action: string, evidence: string];

/** A claim's point on the fitted traffic, at the lowest overlap. */
const onFitted = (points: Point[], claim: Conclusion): Point =>
  least(
    points.filter((point) => point.traffic !== STUDY_TRAFFIC && point.claim === claim),
    ({ value }) => value,
  ) as Point;

const shareIn = ({ figure }: Point): string => (figure === null ? "an unknown share" : percent(figure));

function onPinning(points: Point[]): Advice {
  const fitted = onFitted(points, "pinning");
  const traffic =
    fitted.traffic === "claude-code"
      ? "traffic that is fitted to public Claude Code logs"
      : `the recipe ${fitted.traffic}`;
  return [
    (fitted.figure ?? 0) > 0 ? "Ship pinning" : "Do not count on pinning",
    `On ${traffic}, pinning saves a simulated ${shareIn(fitted)} of the strong model's bill. That assumes three keys with separate caches; keys that share a cache gain nothing.`,
  ];
}

function onCaps(points: Point[]): Advice {
  const [requests, spend] = [onFitted(points, "request_cap"), onFitted(points, "spend_cap")];
  const isTighter = requests.standing === "fails" && (spend.figure ?? 1) < (requests.figure ?? 0);
  return [
    isTighter ? "count the cap in spend" : "use either kind of cap",
    `When every request there asks for the strong model, it takes ${shareIn(spend)} of the bill under a cap on spend, and ${shareIn(requests)} under a cap on requests.`,
  ];
}

function onEscalation(best: Row<"best_policies">[]): Advice {
  const ends = [
    ...new Set([least(best, (row) => row.overlap), greatest(best, (row) => row.overlap)]),
  ].flatMap((row) => row ?? []);
  const sentences = ends.map(({ overlap, policy, over_random, over_after_turn }) => {
    const says =
      overlap === 0
        ? "gives its label away"
        : overlap === 1
          ? "says nothing of its label"
          : "says part of its label";
    const lead = 100 * Math.min(over_random ?? 0, over_after_turn ?? 0);
    const outcome =
      policy !== NO_POLICY
        ? `the best policy there is ${policy}. At the same cost, it covers ${lead.toFixed(0)} points more of the hard turns than a rule that reads no text`
        : "no policy is shown to beat such rules as choosing at random or escalating at a fixed turn";
    return `If a turn's text ${says} (overlap ${overlap}), ${outcome}.`;
  });
  return [
    ends.every((row) => row.policy !== NO_POLICY)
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
    `Escalating from ${cheap} to ${strong} saves nothing if extra turns make the first use ${turns_multiple?.toFixed(1)} times as much.${seen}`,
  ];
}

/** Says what to ship, and what a generated corpus cannot show. */
export function verdictOf({
  conclusion_points: points = [],
  best_policies = [],
  break_even = [],
}: Tables): string[] {
  const [pinning, caps, escalation] = [onPinning(points), onCaps(points), onEscalation(best_policies)];
  return [
    `${pinning[0]}, ${caps[0]}, and ${escalation[0]}.`,
    pinning[1],
    caps[1],
    escalation[1],
    ...onExtraTurns(break_even),
    "This corpus cannot show what gets solved, how many turns a cheap model really needs, or whether real hard turns look hard. Its text and its labels are made up, and no model is called.",
  ];
}
