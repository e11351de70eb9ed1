import { entryOf } from "../../support/collections.js";
import { DAY_MS } from "../../support/durations.js";

// Every zone's offset is a whole number of quarter hours.
const QUARTER_HOUR_MS = 900_000;

/** Gives a time's day in the zone, as 2026-08-14. */
export function daysIn(timeZone: string): (time: number) => string {
  const format = new Intl.DateTimeFormat("en-US", {
    timeZone,
    year: "numeric",
    month: "2-digit",
    day: "2-digit",
  });
  const days = new Map<number, string>();
  return (time) =>
    entryOf(days, Math.floor(time / QUARTER_HOUR_MS), () =>
      format.format(time).replace(/(\d+)\/(\d+)\/(\d+)/, "$3-$1-$2"),
    );
}

const WEEK_MS = 7 * DAY_MS;
const A_MONDAY = Date.parse("1970-01-05");

/** Numbers the week, from Monday, of a day such as 2026-08-14. */
export const weekOf = (day: string): number => Math.floor((Date.parse(day) - A_MONDAY) / WEEK_MS);
