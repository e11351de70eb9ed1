import type { Conclusion, Standing } from "../../tables/conclusions.js";
import type { Readings } from "./readings.js";

/** A claim's figure at one point, and whether the claim holds there. */
export interface Check {
  figure: number | null;
  standing: Standing;
}

// A claim holds within the margins by which the study counts as reproduced.
const [LEAST_PINNING, MOST_PINNING] = [0.19, 0.4];
const [LEAST_COVERAGE, MOST_COST] = [0.61, 0.51];
const CAP_HELD_WITHIN = 0.02;

const THRESHOLDS_ALIKE_WITHIN = 0.05;
/** A smaller difference in cost, or in the share of hard turns covered, is a tie. */
const TIE = 0.01;

const NOT_TESTED: Check = { figure: null, standing: "not tested" };

const checked = (figure: number, holds: boolean): Check =>
  Number.isNaN(figure) ? NOT_TESTED : { figure, standing: holds ? "holds" : "fails" };

function pinning({ cheapPinning, strongPinning: figure }: Readings): Check {
  const savesEnough = Math.min(cheapPinning, figure) >= LEAST_PINNING;
  return savesEnough && Math.max(cheapPinning, figure) > MOST_PINNING
    ? { figure, standing: "saves more" }
    : checked(figure, savesEnough);
}

/** How coming down only when cold stands against another rule, which saves and gains this much over it. */
function standingAgainst(saves: number, gains: number): Standing {
  const [wins, loses] = [saves < -TIE || gains < -TIE, saves > TIE || gains > TIE];
  return wins ? (loses ? "trade-off" : "holds") : loses ? "fails" : "tie";
}

/** The rule is best only if it beats both others. */
function comingDown({ anyTimeSaves, anyTimeGains, neverSaves, neverGains }: Readings): Check {
  const standings = [standingAgainst(anyTimeSaves, anyTimeGains), standingAgainst(neverSaves, neverGains)];
  if (standings.every((standing) => standing === "tie")) return NOT_TESTED;
  const worst = (["fails", "trade-off", "tie"] as const).find((standing) => standings.includes(standing));
  return { figure: anyTimeSaves, standing: worst ?? "holds" };
}

/** Judges each of the study's conclusions. */
export function checksOf(readings: Readings): Record<Conclusion, Check> {
  const { coverage, costOverStrong, falseAlarms, thresholdSpread, cap } = readings;
  const capped = (share: number): Check => checked(share, share <= cap + CAP_HELD_WITHIN);
  return {
    pinning: pinning(readings),
    coverage: checked(coverage, coverage >= LEAST_COVERAGE && costOverStrong <= MOST_COST),
    false_alarms: checked(falseAlarms, falseAlarms === 0),
    thresholds: checked(thresholdSpread, thresholdSpread <= THRESHOLDS_ALIKE_WITHIN),
    request_cap: capped(readings.spendUnderRequestCap),
    spend_cap: capped(readings.spendUnderSpendCap),
    coming_down: comingDown(readings),
  };
}
