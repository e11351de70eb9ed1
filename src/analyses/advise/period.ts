import { groups, max, min, sort, sum } from "d3-array";
import type { RunContext } from "../../run/context.js";
import { at } from "../../support/collections.js";
import { DAY_MS } from "../../support/durations.js";
import { isoDay } from "../../support/format.js";
import type { Row } from "../../tables/findings.js";
import { backtest, lastWeeks, type Week } from "./backtest.js";
import { daysIn } from "./days.js";
import type { Savings } from "./savings.js";

const DAYS_A_MONTH = 365.25 / 12;
// Less than a week does not show a month, since it may hold only working days.
const FEWEST_DAYS = 7;
// Sessions with times speak for all the logs if they hold this much of the bill.
const LEAST_TIMED = 0.9;

/** A session with its subagents. Days count from 1970, in the settings' zone. */
export interface Dated {
  sessions: number[];
  firstDay: number;
  lastDay: number;
}

/** The recent sessions, each with its subagents, and what turns their dollars into dollars a month. */
export interface Period {
  groups: number[][];
  perMonth: number | null;
  row: Row<"period">;
}

export const dayText = (day: number): string => isoDay(day * DAY_MS);

export const totalOf = (costs: ArrayLike<number>, sessions: number[]): number =>
  sum(sessions, (index) => costs[index]);

/** Lists the sessions that have times, from the oldest. It lists none if the others hold much of the bill. */
export function byDate({ trace, settings }: RunContext, { groups: families, bill }: Savings): Dated[] {
  const dayOf = daysIn(settings.timezone);
  const spans = families.map((sessions) => {
    const ends = sessions.flatMap((index) => {
      const { turns } = at(trace.sessions, index);
      return [at(turns, 0), at(turns, turns.length - 1)];
    });
    const times = ends.filter(({ timed }) => timed).map(({ request }) => request.time);
    return { sessions, start: min(times), end: max(times) };
  });
  const timed = spans.filter(({ start }) => start !== undefined);
  if (sum(timed, ({ sessions }) => totalOf(bill, sessions)) < LEAST_TIMED * sum(bill)) return [];
  return sort(timed, ({ start }) => start).map(({ sessions, start = 0, end = 0 }) => ({
    sessions,
    firstDay: Date.parse(dayOf(start)) / DAY_MS,
    lastDay: Date.parse(dayOf(end)) / DAY_MS,
  }));
}

function weeksOf(dated: Dated[], bill: Float64Array, changed: Float64Array[]): Week[] {
  const today = at(dated, dated.length - 1).firstDay;
  return groups(dated, ({ firstDay }) => Math.floor((today - firstDay) / 7))
    .reverse()
    .map(([ago, own]) => {
      const sessions = own.flatMap((one) => one.sessions);
      const total = totalOf(bill, sessions);
      return {
        ago,
        sessions: own.length,
        bill: total,
        saved: changed.map((costs) => total - totalOf(costs, sessions)),
      };
    });
}

/**
 * Chooses the period by how well it forecasts the savings of the changes whose costs are given. `adoptedAt` is the
 * place in `dated` from which the user's latest setting holds, and the period starts no earlier.
 */
export function recentPeriod(
  savings: Savings,
  dated: Dated[],
  changed: Float64Array[],
  adoptedAt: number,
): Period {
  const periodOf = (own: number[][], days: number | null, cells: Partial<Row<"period">>): Period => {
    const perMonth = days === null || days < FEWEST_DAYS ? null : DAYS_A_MONTH / days;
    const bill = totalOf(savings.bill, own.flat());
    const row: Row<"period"> = {
      since: null,
      until: null,
      days,
      sessions: own.length,
      bill_usd: bill,
      bill_per_month: perMonth && perMonth * bill,
      backtest_error: null,
      chosen_by: "all the logs",
      ...cells,
    };
    return { groups: own, perMonth, row };
  };
  if (dated.length === 0) return periodOf(savings.groups, null, {});
  const weeks = weeksOf(dated, savings.bill, changed);
  const { length, error } = backtest(weeks);
  const kept = lastWeeks(weeks, length);
  const tested = dated.length - sum(kept, ({ sessions }) => sessions);
  const first = Math.max(tested, adoptedAt);
  const weeksBack = Math.max(length, at(kept, kept.length - 1).ago + 1);
  // Idle days at the start of the period count, where earlier sessions show that the logs cover them.
  const since =
    first === 0 || first > tested
      ? at(dated, first).firstDay
      : at(dated, dated.length - 1).firstDay - 7 * weeksBack + 1;
  const recent = dated.slice(first);
  const until = max(recent, ({ lastDay }) => lastDay) ?? since;
  const byTest = error === null ? "default" : "back-test";
  const isAll = recent.length === savings.groups.length;
  return periodOf(isAll ? savings.groups : recent.map(({ sessions }) => sessions), until - since + 1, {
    since: dayText(since),
    until: dayText(until),
    backtest_error: error,
    chosen_by: isAll ? "all the logs" : first > tested ? "adopted change" : byTest,
  });
}
