import { bisectRight, rollup } from "d3-array";
import { afterTurn } from "../../routing/policies/after-turn.js";
import type { RunContext } from "../../run/context.js";
import { replayVariants } from "../../run/variants.js";
import type { Sample } from "../../stats/bootstrap.js";
import { type Estimate, estimateBounded, FEWEST_UNITS, MARGIN } from "../../stats/interval.js";
import { at } from "../../support/collections.js";
import { cellsOf } from "../../tables/columns.js";
import type { RivalVerdict } from "../../tables/definitions/rivals.js";
import { combine, type Findings, type Row } from "../../tables/findings.js";
import type { Trace } from "../../trace/types.js";
import type { FixedRuns } from "./fixed-runs.js";
import { type Contender, unitsOf } from "./intervals.js";
import { costPer1k, type Metric, qualityOf } from "./metrics.js";
import type { Resampler, Sums } from "./sums.js";

// A rival runs from all cheap to all strong, whatever limits the policies are under.
const NO_LIMITS = {
  escalation_mode: "auto",
  canary_percent: 100,
  share_cap: null,
  workspace_share_cap: null,
} as const;

const STEPS = 20;
const ROUNDING = 1e-9;

export const RIVALS = ["random", "after-turn"] as const;
type Rival = (typeof RIVALS)[number];

/** What a rival is given as much of as the policy. */
type Matched = "cost" | "strongTurns";

/** The two policies that read nothing of a session, each at settings that run from all strong to all cheap. */
export type Rivals = Record<Rival, Sample<Sums>[]>;

/**
 * Picks the values of N for the after-turn rival. Each step moves about as many turns, with finer steps where few
 * strong turns are left.
 */
function turnsToTry({ sessions, turns }: Trace): number[] {
  const ending = rollup(
    sessions,
    (own) => own.length,
    ({ turnCount }) => turnCount,
  );
  // `upTo[n - 1]` counts the turns whose number is n or lower.
  const upTo: number[] = [];
  for (let reaching = sessions.length; reaching > 0; reaching -= ending.get(upTo.length) ?? 0)
    upTo.push((upTo.at(-1) ?? 0) + reaching);
  const cheapShares = [...Array.from({ length: STEPS }, (_, step) => step / STEPS), 0.97, 0.985, 0.995];
  const spaced = cheapShares.map((share) => 1 + bisectRight(upTo, Math.floor(share * turns.length)));
  return [...new Set(spaced)].filter((turn) => turn > 1);
}

/**
 * The random rival is computed as a mix of the two fixed policies, which is its average, so no single draw's luck
 * counts.
 */
export async function rivalsOn(
  context: RunContext,
  resample: Resampler,
  [cheap, strong]: FixedRuns,
): Promise<Rivals> {
  const between = turnsToTry(context.trace).map((turn) => ({
    policy: afterTurn,
    change: { ...NO_LIMITS, after_turn: { turn } },
  }));
  const samples = [resample(strong)];
  for await (const [run] of replayVariants(context, between)) samples.push(resample(run));
  samples.push(resample(cheap));
  return { random: [at(samples, 0), at(samples, samples.length - 1)], "after-turn": samples };
}

/**
 * The best quality that a mix of two neighbouring settings reaches for this amount of cost or of strong turns. Outside
 * their range, the nearest end is used.
 */
export function qualityAt(
  settings: Sums[],
  matched: Matched,
  amount: number,
  quality: Metric,
): number | null {
  const amounts = settings.map((sums) => sums[matched]);
  const used = Math.min(Math.max(amount, Math.min(...amounts)), Math.max(...amounts));
  const reached = settings.slice(1).flatMap((next, index) => {
    const last = at(settings, index);
    const [from, to] = [quality(last), quality(next)];
    const along = used === last[matched] ? 0 : (used - last[matched]) / (next[matched] - last[matched]);
    return from === null || to === null || !(along >= 0 && along <= 1) ? [] : from + along * (to - from);
  });
  return reached.length === 0 ? null : Math.max(...reached);
}

/** Whether an interval excludes 0, and on which side. */
export function verdictOf({ value, low, high }: Estimate, trusted = true): RivalVerdict | null {
  if (value === null) return null;
  if (trusted && (low ?? 0) > ROUNDING) return "better";
  return trusted && (high ?? 0) < -ROUNDING ? "worse" : "cannot be told";
}

/** The cost is matched afresh in every resample. */
function comparisonRow(trace: Trace, { policy, sample }: Contender, rivals: Rivals): Row<"comparisons"> {
  const quality = qualityOf(trace);
  const over = (rival: Rival, matched: Matched = "cost"): Estimate =>
    estimateBounded(
      (pick) => {
        if (policy === rival || policy.startsWith(`${rival} `)) return null;
        const own = quality.of(pick(sample));
        const other = qualityAt(rivals[rival].map(pick), matched, pick(sample)[matched], quality.of);
        if (own === null || other === null) return null;
        // Staying cheap scores 0, so there is no credit for the part by which a rival is below that.
        return own - Math.max(other, Math.min(own, 0));
      },
      unitsOf(sample, quality.name),
      MARGIN,
    );
  // A rule that takes the cheapest turns covers more of them for its cost, even if the labels are noise.
  const against = (rival: Rival, lead: Estimate): RivalVerdict | null => {
    const verdict = verdictOf(lead);
    const mayBeThrift = verdict === "better" && quality.name === "hard_turn_coverage";
    return mayBeThrift && verdictOf(over(rival, "strongTurns")) !== "better" ? "cheaper turns" : verdict;
  };
  const [overRandom, overAfterTurn] = [over("random"), over("after-turn")];
  return {
    policy,
    cost_per_1k_sessions: costPer1k(sample.whole),
    metric: quality.name,
    quality: quality.of(sample.whole),
    ...cellsOf("over_random", overRandom),
    against_random: against("random", overRandom),
    ...cellsOf("over_after_turn", overAfterTurn),
    against_after_turn: against("after-turn", overAfterTurn),
  };
}

/** One plain sentence for each outcome that some policy had against each rival. */
function verdicts(comparisons: Row<"comparisons">[]): string[] {
  const openings = {
    better: "Better than",
    "cheaper turns": "Not shown to be better for as many strong turns, though ahead of",
    "cannot be told": "Cannot be told from",
    worse: "Worse than",
  };
  return RIVALS.flatMap((rival) =>
    Object.entries(openings).flatMap(([verdict, opening]) => {
      const names = comparisons
        .filter((row) => (rival === "random" ? row.against_random : row.against_after_turn) === verdict)
        .map((row) => row.policy);
      return names.length === 0 ? [] : `${opening} ${rival} at the same cost: ${names.join(", ")}.`;
    }),
  );
}

/** Compares the contenders with chance. Each contender must have a quality. */
export function againstRivals(trace: Trace, contenders: Contender[], rivals: Rivals): Findings {
  const comparisons = contenders.map((contender) => comparisonRow(trace, contender, rivals));
  const few =
    unitsOf(at(rivals.random, 0), qualityOf(trace).name) >= FEWEST_UNITS
      ? []
      : [
          `There are too few labels to tell any policy from another. That takes ${FEWEST_UNITS} labelled sessions or groups of each kind.`,
        ];
  return combine({ tables: { comparisons }, notes: { comparisons: [...verdicts(comparisons), ...few] } });
}

const VERDICT_WORDS = {
  better: "beats",
  "cheaper turns": "may only choose cheaper turns than",
  worse: "is worse than",
  "cannot be told": "cannot be told from",
};

/** Words the verdict as a sentence, such as "At the same cost, it beats choosing at random.". */
export function describeVerdict({
  against_random: random,
  against_after_turn: late,
}: Row<"comparisons">): string {
  const [chance, fixedTurn] = ["choosing at random", "escalating at a fixed turn"];
  const first = `At the same cost, it ${VERDICT_WORDS[random ?? "cannot be told"]} ${chance}`;
  if (late === null) return `${first}.`;
  const joined = {
    better: "and also beats",
    "cannot be told": "or from",
    worse: "and than",
    "cheaper turns": "or than",
  };
  return late === random
    ? `${first} ${joined[late]} ${fixedTurn}.`
    : `${first}, and ${VERDICT_WORDS[late]} ${fixedTurn}.`;
}
