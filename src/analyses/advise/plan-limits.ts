import { greatest } from "d3-array";
import { at, compareText, entryOf } from "../../support/collections.js";
import { percent } from "../../support/format.js";
import type { Row, Tables } from "../../tables/findings.js";
import type { Trace } from "../../trace/types.js";

const [HOUR, DAY, WEEK] = [60, 1440, 10_080];

/** Older versions of Codex log a window as a minute short, so it is rounded to the hour. */
const rounded = (minutes: number): number => (minutes < HOUR ? minutes : Math.round(minutes / HOUR) * HOUR);

function windowName(minutes: number): string {
  if (minutes === WEEK) return "weekly";
  if (minutes < HOUR) return `${minutes}-minute`;
  return minutes % DAY === 0 ? `${minutes / DAY}-day` : `${minutes / HOUR}-hour`;
}

/** Gives a row for each person and window, or no table if the logs have no limits. */
export function planLimits({ sessions, turns }: Trace): Pick<Tables, "plan_limits"> {
  const limits = new Map<
    string,
    { person: string | null; minutes: number; peak: number; latest: number; time: number }
  >();
  for (const { planUsed = [], sessionIndex, timed, request } of turns) {
    for (const [logged, used] of planUsed) {
      const { person } = at(sessions, sessionIndex);
      const [minutes, time] = [rounded(logged), timed ? request.time : -Infinity];
      const limit = entryOf(limits, `${minutes} ${person}`, () => ({
        person,
        minutes,
        peak: used,
        latest: used,
        time,
      }));
      limit.peak = Math.max(limit.peak, used);
      if (time >= limit.time) Object.assign(limit, { latest: used, time });
    }
  }
  const rows = [...limits.values()]
    .sort((a, b) => compareText(a.person ?? "", b.person ?? "") || a.minutes - b.minutes)
    .map(
      ({ person, minutes, peak, latest, time }): Row<"plan_limits"> => ({
        person,
        window: windowName(minutes),
        window_minutes: minutes,
        peak_used: peak,
        latest_used: latest,
        latest_at: Number.isFinite(time) ? new Date(time).toISOString() : null,
      }),
    );
  return rows.length === 0 ? {} : { plan_limits: rows };
}

/** Names the limit that came nearest to its end. It returns null if the logs have no limits. */
export function planSentence({ plan_limits: rows = [] }: Tables): string | null {
  const fullest = greatest(rows, ({ peak_used }) => peak_used);
  if (fullest === undefined) return null;
  const { person, window, peak_used, latest_used } = fullest;
  return `Use of ${person === null ? "the" : `${person}'s`} plan peaked at ${percent(peak_used)} of its ${window} limit and was last at ${percent(latest_used)}. On a plan, a saving leaves you more of the limit, and does not lower what you pay.`;
}
