import { range, sum } from "d3-array";
import type { Config } from "../../config/schema.js";
import { Rng } from "../../stats/rng.js";
import { at } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { whole } from "../../support/format.js";
import type { Archetype, Phase, Recipe, Traffic } from "./recipe-schema.js";

export type Dials = Config["corpus"];

/** A label as a request log spells it. */
type LoggedLabel = { needs_strong: boolean; from_turn?: number; to_turn?: number; archetype: string };

export interface SessionPlan {
  id: string;
  label: LoggedLabel;
  traffic: Traffic | undefined;
  /** The session's place among those of its archetype, from 0 to 1. */
  place: number;
  turns: { kind: Phase["kind"]; idleMinutes: number }[];
}

const MOST_TURNS = 2_000_000;
const USUAL_IDLE_MINUTES = 30;
const TURNS_ON_RETURN = 5;
const EASY_TURN: Phase = { kind: "simple", turns: [1, 1], hard: false };

/** Draws a length for each session from the range, and then nudges the lengths at random until they sum to the total. */
function lengths({ turns, total }: Phase, sessions: number, rng: Rng): number[] {
  const drawn = Array.from({ length: sessions }, () => rng.between(turns));
  for (let missing = total === undefined ? 0 : total - sum(drawn); missing !== 0; ) {
    const index = rng.between([0, sessions - 1]);
    const nudged = at(drawn, index) + Math.sign(missing);
    if (nudged < turns[0] || nudged > turns[1]) continue;
    drawn[index] = nudged;
    missing -= Math.sign(missing);
  }
  return drawn;
}

/** Keeps the mix of archetypes, and the mean length of each phase, at another number of sessions. */
function resized(archetypes: Archetype[], wanted: number): Archetype[] {
  const scale = wanted / sum(archetypes, ({ sessions }) => sessions);
  let before = 0;
  return archetypes.map((archetype) => {
    const sessions = Math.round(scale * (before + archetype.sessions)) - Math.round(scale * before);
    before += archetype.sessions;
    const phases = archetype.phases.map((phase) => ({
      ...phase,
      total: phase.total && Math.round((phase.total * sessions) / archetype.sessions),
    }));
    return { ...archetype, sessions, phases };
  });
}

function checkSize(archetypes: Archetype[], dials: Dials): void {
  const added = dials.easy_turns_before + (dials.easy_turns_after ?? 0);
  const turns = sum(
    archetypes,
    ({ sessions, phases }) =>
      sum(phases, (phase) => phase.total ?? (sessions * sum(phase.turns)) / 2) +
      (phases.some(({ hard }) => hard) ? sessions * added : 0),
  );
  if (turns > MOST_TURNS)
    throw new InputError(
      `this corpus would have ${whole(turns)} turns, and the limit is ${whole(MOST_TURNS)}; lower corpus.sessions`,
    );
}

function labelOf(archetype: string, phases: Phase[]): LoggedLabel {
  const [first, last] = [
    phases.findIndex(({ hard }) => hard) + 1,
    phases.findLastIndex(({ hard }) => hard) + 1,
  ];
  const to_turn = first > 0 && last < phases.length ? last : undefined;
  return { needs_strong: first > 0, from_turn: first || undefined, to_turn, archetype };
}

/** Adds the dials' easy turns around a hard session, and the idle gaps. Every turn draws alike at any share. */
function planOf(
  { name, traffic }: Archetype,
  own: Phase[],
  dials: Dials,
  rng: Rng,
): Pick<SessionPlan, "label" | "traffic" | "turns"> {
  const isHard = own.some(({ hard }) => hard);
  const returns = rng.next() < (dials.idle_share ?? 0) && isHard && dials.easy_turns_after === null;
  const easyTurns = (count: number): Phase[] => Array<Phase>(isHard ? count : 0).fill(EASY_TURN);
  const before = [...easyTurns(dials.easy_turns_before), ...own];
  const phases = [...before, ...easyTurns(returns ? TURNS_ON_RETURN : (dials.easy_turns_after ?? 0))];
  const share = dials.idle_share ?? traffic?.idle?.share ?? 0;
  const usual = traffic?.idle?.minutes ?? [USUAL_IDLE_MINUTES];
  const turns = phases.map(({ kind }, index) => {
    const [draw, minutes] = [rng.next(), rng.pick(usual)];
    const isIdle = (index > 0 && draw < share) || (returns && index === before.length);
    return { kind, idleMinutes: isIdle ? (dials.idle_minutes ?? minutes) : 0 };
  });
  return { label: labelOf(name, phases), traffic, turns };
}

/**
 * Fits another session's label to one of `length` turns. A label with no end keeps its first turn. A stretch keeps its
 * share of the session, and is placed so that every turn is as likely to be in it.
 */
function movedLabel({ label, turns }: SessionPlan, length: number, rng: Rng): LoggedLabel {
  const { from_turn, to_turn } = label;
  if (from_turn === undefined) return label;
  if (to_turn === undefined) return { ...label, from_turn: Math.min(from_turn, length) };
  const stretch = Math.max(1, Math.round(((to_turn - from_turn + 1) * length) / turns.length));
  const first = rng.between([2 - stretch, length]);
  return { ...label, from_turn: Math.max(1, first), to_turn: Math.min(length, first + stretch - 1) };
}

/** Deals the labels of a share of the sessions again, among those sessions. */
function withOverlap(plans: SessionPlan[], overlap: number, rng: Rng): SessionPlan[] {
  const places = rng.shuffled(range(plans.length)).slice(0, Math.round(overlap * plans.length));
  const dealt = [...plans];
  for (const [index, giver] of rng.shuffled(places.map((place) => at(plans, place))).entries()) {
    const plan = at(plans, at(places, index));
    dealt[at(places, index)] = { ...plan, label: movedLabel(giver, plan.turns.length, rng) };
  }
  return dealt;
}

/** The sessions are shuffled, so that a session's number says nothing of its kind. */
export function planSessions(recipe: Recipe, dials: Dials, seed: number): SessionPlan[] {
  const archetypes = dials.sessions === null ? recipe.archetypes : resized(recipe.archetypes, dials.sessions);
  checkSize(archetypes, dials);
  const rng = new Rng(seed, "plan");
  const drawn = archetypes.flatMap((archetype) => {
    const runs = archetype.phases.map((phase) => ({ phase, of: lengths(phase, archetype.sessions, rng) }));
    return range(archetype.sessions).map((session) => ({
      archetype,
      place: (session + 0.5) / archetype.sessions,
      phases: runs.flatMap(({ phase, of }) => Array<Phase>(at(of, session)).fill(phase)),
    }));
  });
  const plans = rng.shuffled(drawn).map(({ archetype, place, phases }, index) => {
    const id = `s${String(index + 1).padStart(3, "0")}`;
    return { id, place, ...planOf(archetype, phases, dials, new Rng(seed, id, "idle")) };
  });
  return withOverlap(plans, dials.overlap, new Rng(seed, "overlap"));
}
