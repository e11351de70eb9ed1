import { percent } from "../support/format.js";
import { combine, type Findings, type Row, type Tables } from "../tables/findings.js";
import type { Claim } from "./experiment/claims.js";

function reproductionRow([{ origin }, row]: [Claim, Row<"claims">]): Row<"reproduction"> {
  return {
    figure: row.claim,
    origin,
    published: row.published ?? Number.NaN,
    ours: row.value,
    seeds_mean: row.seeds_mean,
    seeds_min: row.seeds_min,
    seeds_max: row.seeds_max,
    band_low: row.at_least,
    band_high: row.at_most,
    in_band: row.holds,
    seeds_in_band: row.seeds_holding,
  };
}

/** Lists the statements in the study's prose that these results contradict. */
function disagreements({ adversarial, policies, latency }: Tables): string[] {
  const abused = adversarial?.find(({ basis }) => basis === "requests");
  const [cap, spend] = [abused?.cap ?? 0, abused?.strong_spend_share ?? 0];
  const escalation = policies?.find(({ policy }) => policy === "escalation");
  const share = escalation?.strong_turn_share ?? 0;
  const waited = latency?.find(({ trigger }) => trigger === "difficulty")?.mean ?? null;
  const wholly = escalation?.hard_sessions_covered ?? null;
  return [
    `The study says that its cap holds spend to 20%. Here a cap of ${percent(cap)} of requests lets the strong model take ${percent(spend)} of spend, so it ${spend > cap + 0.02 ? "does not. Only a cap counted in spend does" : "does"}.`,
    `The study's headline run serves 21.4% of turns strong, and this one ${percent(share)}. The engine's default cap is 20%, so the headline holds only with the cap off.`,
    ...(waited === null
      ? []
      : [
          `The study says that the two-in-a-row rule sets the latency at 2 turns. The rule's floor is 1. The mean here is ${waited.toFixed(2)}; what lies above 1 comes from hard turns that score under the gate.`,
        ]),
    ...(wholly === null
      ? []
      : [
          `The study counts hard turns covered. Counted by session, ${percent(wholly)} of hard sessions have every hard turn covered, since the automatic triggers wait for a second turn of evidence.`,
        ]),
  ];
}

/** Sets each figure of OrcaRouter's report of 14 August 2026 beside ours. */
export function reproductionFindings(
  claims: [Claim, Row<"claims">][],
  tables: Tables,
  seed: number,
): Findings {
  const reproduction = claims.map(reproductionRow);
  const seeds = Math.max(...claims.map(([, row]) => row.seeds));
  const banded = reproduction.filter((row) => row.in_band !== null);
  const outside = banded.filter((row) => !row.in_band).map((row) => row.figure);
  const notes = [
    `${banded.length - outside.length} of ${banded.length} outcomes are inside their bands${outside.length > 0 ? `. Outside: ${outside.join("; ")}` : ""}. The spread is over seeds ${seed} to ${seed + seeds - 1}.`,
    "The study's corpus and tables are not public. A fixed figure is set in the recipe. The corpus text was shaped toward each calibrated figure, and toward the bands, so agreement shows that the study is consistent with such a corpus, not that real traffic is like it. No score or outcome is assigned.",
    "Derived from the study's prose: the two models' prices, the 3 keys, the share cap being off, the sizes of easy_short and hard_from_start, the session lengths, the tokens that a turn adds, and that a failing turn counts as hard.",
    ...disagreements(tables),
  ];
  const answer = [
    `Of the study's ${banded.length} published outcomes, ${banded.length - outside.length} are reproduced, on a corpus whose recipe was fitted to them.`,
  ];
  return combine({ answer, tables: { reproduction }, notes: { reproduction: notes } });
}
