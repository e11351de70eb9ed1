import { greatest, least } from "d3-array";
import { count } from "../../support/collections.js";
import { percent } from "../../support/format.js";
import { type Conclusion, STUDY_TRAFFIC } from "../../tables/conclusions.js";
import type { Row, Tables } from "../../tables/findings.js";

type Point = Row<"conclusion_points">;

const share = (value: number | null | undefined): string =>
  value == null ? "an unknown share" : percent(value);

function onEscalation(best: Row<"best_policies">[]): string[] {
  const [plain, hidden] = [least(best, (row) => row.overlap), greatest(best, (row) => row.overlap)];
  if (plain === undefined || hidden === undefined) return [];
  const outcome = (row: Row<"best_policies">): string =>
    row.beats_chance
      ? `the best policy is ${row.policy}, which covers ${((row.over_after_turn ?? 0) * 100).toFixed(0)} points more of the hard turns than going strong at a fixed turn for the same cost`
      : "no policy is shown to beat going strong at a fixed turn, or at random, for the same cost";
  return [
    hidden.beats_chance
      ? "Try escalation on a canary, and judge it by its bills and its outcomes."
      : "Keep automatic escalation in shadow mode until your own labels show that it beats chance.",
    `On that traffic, if hard turns are planted so that they look hard (overlap ${plain.overlap}), ${outcome(plain)}.`,
    ...(hidden === plain
      ? []
      : [
          `If their text ${hidden.overlap === 1 ? "says nothing" : "says less"} of that (overlap ${hidden.overlap}), ${outcome(hidden)}.`,
        ]),
  ];
}

/** Says what to ship, and what a generated corpus cannot show. Each sentence follows from the tables. */
export function verdictOf({
  conclusion_points: points = [],
  best_policies = [],
  break_even = [],
}: Tables): string[] {
  const onPublic = (claim: Conclusion): Point | undefined =>
    least(
      points.filter((point) => point.traffic !== STUDY_TRAFFIC && point.claim === claim),
      (point) => point.value,
    );
  const [pinning, requestCap, spendCap] = [
    onPublic("pinning"),
    onPublic("request_cap"),
    onPublic("spend_cap"),
  ];
  const of = (claim: Conclusion): Point[] => points.filter((point) => point.claim === claim);
  const pinsSaving = count(of("pinning"), ({ figure }) => (figure ?? 0) > 0);
  const spendHeld = count(of("spend_cap"), ({ standing }) => standing === "holds");
  const requestsHeld = count(of("request_cap"), ({ standing }) => standing === "holds");
  const tried = of("pinning").length;
  const closest = least(
    break_even.filter((row) => row.turns_multiple !== null),
    (row) => row.turns_multiple,
  );
  const seen =
    closest?.public_multiple_min == null
      ? ""
      : `, and on public benchmarks it used ${closest.public_multiple_min.toFixed(1)} to ${closest.public_multiple_max?.toFixed(1)} times as much`;
  return [
    (pinning?.figure ?? 0) > 0
      ? "Ship pinning wherever a gateway has several keys."
      : "Pinning is not shown to pay.",
    `It saves at ${pinsSaving} of the ${tried} points tried, and a simulated ${share(pinning?.figure)} of the strong model's bill on traffic like the public logs.`,
    spendHeld > requestsHeld
      ? "Count the cap in spend, not in requests."
      : "A cap in spend does no better here than one in requests.",
    `When every request asks for the strong model, it takes ${share(spendCap?.figure)} of that bill under a cap on spend, and ${share(requestCap?.figure)} under one on requests.`,
    ...onEscalation(best_policies),
    ...(closest
      ? [
          `The saving from escalation is gone if ${closest.cheap} takes ${closest.turns_multiple?.toFixed(1)} times the turns of ${closest.strong}${seen}.`,
        ]
      : []),
    "This corpus cannot show what gets solved, how many turns a cheap model really needs, or whether real hard turns look hard: its text and its labels are made up, and no model is called.",
  ];
}
