import { extent, groups, sum } from "d3-array";
import type { Session, TurnRequest } from "../../trace/types.js";
import type { Archetype, Phase } from "../corpus/recipe-schema.js";
import { rounded, trafficOf } from "./traffic.js";

// The logs have no labels, so these three are assumed: one long session in four gets a hard stretch, which starts half
// way through and lasts for a quarter of the session.
const HARD_SHARE = 0.25;
const HARD_FROM_TURNS = 8;
const [BEFORE, STRETCH, AFTER] = [0.5, 0.25, 0.25];

// Several generated sessions stand for each real one, so that the luck of the draws counts for little.
const MOST_COPIES = 4;
const TURNS_WANTED = 50_000;

/** The kind of turn that leads to such a request. */
function kindOf({ toolResults, fromUser }: TurnRequest): string {
  if (toolResults.some(({ testFailure }) => testFailure)) return "agent_test_failure";
  if (toolResults.some(({ failure }) => failure !== "none")) return "agent_error";
  if (fromUser) return "agent_prompt";
  return toolResults.some(({ kind }) => kind === "edit") ? "agent_edit" : "agent_read";
}

const isFailure = (kind: string): boolean => kind === "agent_error" || kind === "agent_test_failure";

/** The mix of easy turns, and that of a hard stretch, which has the study's hard text and as many failures. */
function mixesOf(sessions: Session[]): [easy: Phase["kind"], hard: Phase["kind"]] {
  const kinds = sessions.flatMap(({ turns }) => turns.slice(1).map(({ request }) => kindOf(request)));
  const shares = groups(kinds.sort(), String).map(
    ([kind, own]) => [kind, rounded(own.length / kinds.length)] as const,
  );
  const failures = shares.filter(([kind]) => isFailure(kind));
  const hard = rounded(Math.max(0.5, 1 - sum(failures, ([, share]) => share)));
  return [Object.fromEntries(shares), { hard, ...Object.fromEntries(failures) }];
}

function archetypesOfLength(real: Session[], copies: number, assumedOutput: number): Archetype[] {
  const [least = 1, most = 1] = extent(real, ({ turnCount }) => turnCount);
  const later = sum(real, ({ turnCount }) => turnCount - 1) / real.length;
  const [easy, hard] = mixesOf(real);
  const traffic = trafficOf(real, assumedOutput);
  const archetype = (suffix: string, sessions: number, parts: [Phase["kind"], number][]): Archetype => ({
    name: `turns_${least}_to_${most}${suffix}`,
    sessions,
    phases: [
      { kind: "agent_prompt", turns: [1, 1], hard: false },
      ...parts.map(
        ([kind, part]): Phase => ({
          kind,
          turns: [Math.floor((least - 1) * part), Math.ceil((most - 1) * part)],
          total: Math.round(later * part * sessions),
          hard: kind === hard,
        }),
      ),
    ],
    traffic,
  });
  const all = Math.round(real.length * copies);
  const planted = least < HARD_FROM_TURNS ? 0 : Math.round(all * HARD_SHARE);
  return [
    archetype("", all - planted, most === 1 ? [] : [[easy, 1]]),
    archetype("_hard", planted, [
      [easy, BEFORE],
      [hard, STRETCH],
      [easy, AFTER],
    ]),
  ].filter(({ sessions }) => sessions > 0);
}

/** A session's bill grows with the square of its length, so each doubling of the length is fitted by itself. */
export function archetypesOf(sessions: Session[], assumedOutput: number): Archetype[] {
  const byLength = groups(
    sessions.toSorted((a, b) => a.turnCount - b.turnCount),
    ({ turnCount }) => Math.floor(Math.log2(turnCount)),
  );
  const copies = Math.min(
    MOST_COPIES,
    Math.max(TURNS_WANTED / sum(sessions, (own) => own.turnCount), 1 / sessions.length),
  );
  return byLength.flatMap(([, own]) => archetypesOfLength(own, copies, assumedOutput));
}
