import { extent, sum } from "d3-array";
import { advise, savingsDuring } from "./advice.mjs";

const dayOf = (year, month, day) => new Date(Date.UTC(year, month, day)).toISOString().slice(0, 10);
const daysOf = ({ spend }) => spend.filter(({ dimension }) => dimension === "day");
const billOf = (tables, month) =>
  sum(daysOf(tables), ({ value, cost_usd }) => (value.startsWith(month) ? cost_usd : 0));

/** Lists the calendar months after the first one that the logs touch. */
function* laterMonths(first, last) {
  const [year, firstMonth] = first.split("-").map(Number);
  for (let month = firstMonth; dayOf(year, month, 1) <= last; month++)
    yield { eve: dayOf(year, month, 0), since: dayOf(year, month, 1), until: dayOf(year, month + 1, 0) };
}

/** Sets what `advise` said on the eve of each month against that month. */
export async function monthCases(logs, whole) {
  const [first, last] = extent(daysOf(whole), ({ value }) => value);
  const cases = [];
  let before;
  for (const { eve, since, until } of laterMonths(first, last)) {
    // A month with no calls leaves the advice as it was.
    if (billOf(whole, eve.slice(0, 7)) > 0) before = await advise([logs], { until: eve });
    const forecast = before?.period?.[0].bill_per_month ?? null;
    if (forecast === null) continue;
    const month = since.slice(0, 7);
    const billed = billOf(whole, month);
    const advised = before.changes.filter(({ recommended }) => recommended && billed > 0);
    const names = advised.map(({ change }) => change);
    const later = names.length > 0 ? await savingsDuring([logs], { since, until }, names) : [];
    const savings = advised.map((row, index) => ({ ...row, later: later[index] }));
    cases.push({ forecast, billed, complete: last >= until, savings });
  }
  return cases;
}

/** Splits the logs where `advise` finds a setting adopted, and at each month's start where `--split` recognises a change. */
export async function changeCases(whole) {
  const adopted = whole.changes.filter(({ status }) => status === "adopted");
  const [first, last] = extent(daysOf(whole), ({ value }) => value);
  const months = [...laterMonths(first, last)].filter(({ since }) => billOf(whole, since.slice(0, 7)) > 0);
  const splits = [
    ...adopted.map(({ change, adopted_on: day }) => ({ day, named: [change] })),
    ...months.map(({ since }) => ({ day: since, named: [] })),
  ];
  const cases = [];
  for (const { day, named } of splits) {
    const { split } = await whole.splitAt(day, named);
    const row = split.find(({ metric }) => metric === "cost_per_turn");
    if (row.predicted_for !== null) cases.push(row);
  }
  return cases;
}
