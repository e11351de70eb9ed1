import { type CacheEntry, isAlive } from "../../cost/cache.js";
import type { Model } from "../../cost/models.js";
import type { Pricing } from "../../cost/pricing.js";
import { at } from "../../support/collections.js";
import { isHardTurn } from "../../trace/label.js";
import type { Session, Turn } from "../../trace/types.js";
import type { PolicyDefinition } from "./definition.js";
import { remembered, strongFor } from "./tiers.js";

interface Choice {
  model: Model;
  earlier: Choice | null;
}

/**
 * The choices of model up to some turn. The cost of the remaining turns depends only on the two caches that they leave.
 */
interface Schedule {
  cost: number;
  last: Choice | null;
  /** The cache entry of the model that did not serve the last turn. */
  idleEntry: CacheEntry | null;
}

/** With a session label alone, every turn of a needs-strong session is taken as hard. */
const mustBeStrong = ({ label }: Session, { request }: Turn): boolean =>
  isHardTurn(label, request.turn) ?? label?.needsStrong === true;

/**
 * Extends the schedules with a turn on `model`, and keeps the cheapest for each cache entry that the idle model may
 * hold.
 */
function extended(
  schedules: Schedule[],
  turn: Turn,
  [model, idle]: [Model, Model],
  lastEntry: CacheEntry | null,
  pricing: Pricing,
): Schedule[] {
  const distinct: Schedule[] = [];
  // Schedules can reach the same state in only two ways: the idle model holds nothing, or they have just switched.
  const met: (Schedule | undefined)[] = [undefined, undefined];
  const warm = pricing.quote(turn, model, lastEntry);
  for (const { cost, last, idleEntry } of schedules) {
    const stays = last?.model === model;
    const other = stays ? idleEntry : lastEntry;
    const kept =
      other !== null && model.cache.survivesSwitch && isAlive(other, turn, idle.cache) ? other : null;
    const state = kept === null ? 0 : stays ? null : 1;
    const toBeat = state === null ? Infinity : (met[state]?.cost ?? Infinity);
    if (cost >= toBeat) continue;
    const { input, output } = stays ? warm : pricing.quote(turn, model, idleEntry);
    const next = { cost: cost + input + output, last: { model, earlier: last }, idleEntry: kept };
    if (state === null) distinct.push(next);
    else if (next.cost < toBeat) met[state] = next;
  }
  return distinct.concat(met.filter((schedule) => schedule !== undefined));
}

/**
 * Keeps, turn by turn, the cheapest schedule that leaves each pair of caches. In the result, true means the strong
 * model.
 */
function cheapestSchedule(session: Session, cheap: Model, strong: Model, pricing: Pricing): boolean[] {
  let schedules: Schedule[] = [{ cost: 0, last: null, idleEntry: null }];
  let lastEntry: CacheEntry | null = null;
  for (const turn of session.turns) {
    const onStrong = extended(schedules, turn, [strong, cheap], lastEntry, pricing);
    const mayBeCheap = !mustBeStrong(session, turn) && pricing.fits(turn, cheap);
    schedules = mayBeCheap
      ? extended(schedules, turn, [cheap, strong], lastEntry, pricing).concat(onStrong)
      : onStrong;
    lastEntry = pricing.entryAfter(turn);
  }
  const winner = schedules.reduce((best, schedule) => (schedule.cost < best.cost ? schedule : best));
  const choices: boolean[] = [];
  for (let choice = winner.last; choice !== null; choice = choice.earlier)
    choices.push(choice.model === strong);
  return choices.reverse();
}

/** The oracle is a bound and cannot be deployed, because it reads the labels and the whole session. */
export const oracle: PolicyDefinition = {
  name: "oracle",
  needs: ["labels"],
  yardstick: true,
  ownLimits: true,
  create({ settings, pricing, labelledSessions }) {
    const [cheap, strong] = [pricing.models.get(settings.cheap), pricing.models.get(settings.strong)];
    const reasonsOf = (session: Session): (string | false)[] => {
      const schedule = cheapestSchedule(session, cheap, strong, pricing);
      // A prompt that does not fit is left for the replay to force, so that it is not counted as an escalation.
      return session.turns.map((turn, index) =>
        mustBeStrong(session, turn) ? "hard" : at(schedule, index) && pricing.fits(turn, cheap) && "cheaper",
      );
    };
    const sessions = new Map(labelledSessions().map((session) => [session.id, session]));
    return {
      decide({ session, turn }, view) {
        const { reasons } = remembered(view, () => ({
          reasons: reasonsOf(sessions.get(session) as Session),
        }));
        return strongFor(at(reasons, turn - 1), view);
      },
    };
  },
};
