import { group, mean } from "d3-array";
import { labelKind } from "../labels/kinds.js";
import type { RunContext } from "../run/context.js";
import { codeDensity, difficulty, FEATURES, type Scope, saturation } from "../signals/difficulty.js";
import type { Row } from "../tables/findings.js";
import { isHardTurn } from "../trace/label.js";
import type { Session, Trace, TurnRequest } from "../trace/types.js";

const TURNS_SHOWN = 12;
const LONG_SESSION_TURNS = 25;

// A mean over fewer sessions than this share of the group is too noisy to draw.
const LEAST_SHARE = 0.1;

const requestsAt = (sessions: Session[], turn: number): TurnRequest[] =>
  sessions.flatMap(({ turns }) => turns[turn - 1]?.request ?? []);

const firstTurns = (length: number): number[] => Array.from({ length }, (_, index) => index + 1);

function meanScore(context: RunContext, requests: TurnRequest[], scope: Scope = "delta"): number | null {
  return mean(requests, (request) => difficulty(request, scope, context.settings)) ?? null;
}

/** Where the labels name sessions that turn hard late, those are the hard group. */
export function scoreByTurn(context: RunContext): Row<"score_by_turn">[] {
  const { trace, settings } = context;
  const latent = trace.sessions.filter(({ label }) => label?.archetype === "latent_hard");
  const hard = latent.length > 0 ? latent : trace.sessions.filter(({ label }) => label?.needsStrong);
  const easy = trace.sessions.filter(({ label }) => label?.needsStrong === false);
  if (hard.length === 0 || easy.length === 0) return [];
  return firstTurns(TURNS_SHOWN).flatMap((turn) => {
    const [hardTurns, easyTurns] = [requestsAt(hard, turn), requestsAt(easy, turn)];
    if (hardTurns.length < LEAST_SHARE * hard.length) return [];
    return {
      turn,
      hard_score: meanScore(context, hardTurns),
      easy_score: meanScore(context, easyTurns),
      hard_sessions: hardTurns.length,
      easy_sessions: easyTurns.length,
      threshold: settings.delta_threshold ?? settings.t2,
    };
  });
}

export function lengthDrift(context: RunContext): Row<"length_drift">[] {
  const long = context.trace.sessions.filter(
    ({ turns, label }) => turns.length >= LONG_SESSION_TURNS && !label?.needsStrong,
  );
  return firstTurns(long.length === 0 ? 0 : LONG_SESSION_TURNS).map((turn) => ({
    turn,
    full_score: meanScore(context, requestsAt(long, turn), "full"),
    delta_score: meanScore(context, requestsAt(long, turn)),
    sessions: long.length,
  }));
}

/**
 * As in the study, a failure loop's turns count as easy here, because their wording does not show that they are hard.
 */
function turnsByHardness({ sessions }: Trace): { hard: TurnRequest[]; easy: TurnRequest[] } {
  const labelled = sessions.flatMap(({ turns, label }) =>
    label === null ? [] : turns.map(({ request }) => ({ request, label })),
  );
  const groups = group(
    labelled,
    ({ request, label }) => label.archetype !== "failure_loop" && isHardTurn(label, request.turn) === true,
  );
  const requestsOf = (hard: boolean): TurnRequest[] => (groups.get(hard) ?? []).map(({ request }) => request);
  return { hard: requestsOf(true), easy: requestsOf(false) };
}

export function featureParts({ trace, settings: { weights, caps } }: RunContext): Row<"feature_parts">[] {
  if (labelKind(trace) !== "turns") return [];
  const { hard, easy } = turnsByHardness(trace);
  return FEATURES.map((feature) => {
    const part = (requests: TurnRequest[]): number | null =>
      mean(requests, (request) => weights[feature] * saturation(request, "delta", caps)[feature]) ?? null;
    return { feature, budget: weights[feature], hard_score: part(hard), easy_score: part(easy) };
  });
}

/** The statistics that the study publishes of its corpus's text. */
export function scoreSummary(context: RunContext): Row<"score_summary">[] {
  if (labelKind(context.trace) !== "turns") return [];
  const { hard, easy } = turnsByHardness(context.trace);
  const drift = lengthDrift(context).map((row) => row.full_score);
  const [first, last] = [drift[0] ?? null, drift.at(-1) ?? null];
  return [
    {
      hard_turns: hard.length,
      hard_score: meanScore(context, hard),
      easy_score: meanScore(context, easy),
      hard_code_density: mean(hard, ({ delta }) => codeDensity(delta)) ?? null,
      full_score_drift: first && last && last / first - 1,
      gate_crossed_at_turn:
        scoreByTurn(context).find((row) => (row.hard_score ?? 0) > row.threshold)?.turn ?? null,
    },
  ];
}
