import { greatest, sum } from "d3-array";
import { howToSet } from "../../changes/how.js";
import type { ClientSetting } from "../../changes/settings.js";
import { dollars, percent, plural, whole } from "../../support/format.js";
import { surest } from "../../tables/best-changes.js";
import { changeWords } from "../../tables/change-words.js";
import { type Row, withSnippet } from "../../tables/findings.js";
import { RISK_WORDS } from "../../tables/risks.js";
import {
  type Applicable,
  type ChangeRow,
  type Judged,
  LEAST_SAVING,
  ranked,
  recentSaving,
} from "./change-rows.js";
import type { TargetRow } from "./sets.js";

const quoted = (change: string): string => `"${changeWords(change)}"`;
const sentence = (clause: string): string => `${clause.replace(/^./, (first) => first.toUpperCase())}.`;

const rangeOf = (low: number | null, high: number | null): string =>
  low === null || high === null ? "" : ` (${percent(low)} to ${percent(high)})`;

/** Where the prices are assumed, there are no dollars to give. */
function saves({ period }: Applicable, share: number, range: string, priced: boolean): string {
  if (!priced) return `${percent(share)}${range} of their cost`;
  const { bill_usd, bill_per_month } = period.row;
  return `${dollars(share * (bill_per_month ?? bill_usd))}${bill_per_month === null ? "" : " a month"}, or ${percent(share)}${range}`;
}

const savesAlone = (applicable: Applicable, row: ChangeRow, priced: boolean): string =>
  saves(applicable, row.recent_saving ?? 0, rangeOf(row.recent_saving_low, row.recent_saving_high), priced);

export function billSentence(spend: Row<"spend">[], billed: boolean, sessions: number): string {
  const total = sum(spend, (row) => (row.dimension === "client" ? row.cost_usd : 0));
  const source = billed
    ? `cost ${dollars(total)} in billed tokens at list prices`
    : `would cost a simulated ${dollars(total)} at list prices`;
  return `The logs (${plural(sessions, "session")}) ${source}.`;
}

export function periodSentence({ period: { row } }: Applicable): string {
  const { since, days, sessions, bill_usd, bill_per_month, chosen_by } = row;
  const span =
    chosen_by === "all the logs" || since === null
      ? `all the logs${since === null ? "" : `, since ${since}`}`
      : `the last ${plural(days ?? 0, "day")} (${plural(sessions, "session")} since ${since})`;
  const bill = bill_per_month === null ? dollars(bill_usd) : `${dollars(bill_per_month)} a month`;
  return `Savings are simulated on ${span}, against a bill of ${bill}.`;
}

function riskOf({ row: { risk, break_even_turns: turns } }: Judged): string {
  // Nobody expects twice the turns, so a break-even beyond that is not worth the room.
  if (risk === "none" || turns === null || turns > 1) return RISK_WORDS[risk].meaning;
  return `${RISK_WORDS[risk].meaning} The saving is gone if the work takes ${whole(Math.max(1, 100 * turns))}% more turns.`;
}

/** A habit is told in the prose, once for all clients. Any other setting is text to paste. */
function withSettings(sentences: string[], settings: ClientSetting[]): string {
  const habits = new Set(settings.filter((one) => one.sentence).map(({ value }) => String(value)));
  const pasted = settings.filter((one) => !one.sentence);
  return withSnippet(
    [...sentences, ...habits].join(" "),
    pasted.length === 0 ? [] : howToSet(pasted).split("\n"),
  );
}

/** Tells of the settings that the user has adopted, and of the largest saving that lacks evidence. */
function otherChanges(applicable: Applicable, priced: boolean): string[] {
  const rows = ranked(applicable.judged).map(({ row }) => row);
  const adopted = rows
    .filter(({ status }) => status === "adopted")
    .map(({ change, adopted_on, saved_usd }) => {
      const amount = `has ${(saved_usd ?? 0) < 0 ? "cost" : "saved"} about ${dollars(Math.abs(saved_usd ?? 0))}`;
      return `${quoted(change)} looks adopted since ${adopted_on}${priced ? `, and ${amount}` : ""}.`;
    });
  const best = surest(rows.filter(({ status }) => status === "worth a pilot"));
  const pilot = best && [
    `Worth a pilot: ${quoted(best.change)} could save ${savesAlone(applicable, best, priced)}.`,
    best.evidence ? sentence(best.evidence) : "How many tasks would still be solved was not measured.",
  ];
  return [adopted, pilot ?? []].filter((parts) => parts.length > 0).map((parts) => parts.join(" "));
}

export function changeSentences(applicable: Applicable, priced: boolean): string[] {
  const steps = ranked(applicable.judged)
    .filter(({ row }) => row.recommended)
    .map((one, place) => {
      const { change, held_by, evidence } = one.row;
      const said = `${place + 1}. ${changeWords(change)}: saves ${savesAlone(applicable, one.row, priced)}.`;
      // The public runs of compaction back it, so only the evidence that warns is worth the room.
      const cautions = [
        one.change.family === "compaction" ? null : evidence,
        held_by?.replace(/ of it$/, " of the saving") ?? null,
      ].filter((clause) => clause !== null);
      return withSettings([said, riskOf(one), ...cautions.map(sentence)], one.settings);
    });
  const likeliest = greatest(
    applicable.judged.filter((one) => one.allowed && recentSaving(one) >= LEAST_SAVING),
    recentSaving,
  )?.row;
  const unsure = likeliest
    ? ` The likeliest is ${quoted(likeliest.change)}, at ${savesAlone(applicable, likeliest, priced)}.`
    : "";
  const none = `No safe change is shown to save 1% or more.${unsure}`;
  const verdict = `${plural(steps.length, "change")} ${steps.length === 1 ? "is" : "are"} recommended.`;
  return [steps.length > 0 ? verdict : none, ...steps, ...otherChanges(applicable, priced)];
}

export function targetSentences(
  row: TargetRow,
  set: Judged[],
  applicable: Applicable,
  priced: boolean,
): string[] {
  const goal = percent(row.target);
  const others = row.reached ? [] : otherChanges(applicable, priced);
  if (set.length === 0)
    return [
      row.reached
        ? `A target of ${goal} needs no change.`
        : `No safe change is shown to save, so ${goal} is out of reach.`,
      ...others,
    ];
  const names = new Intl.ListFormat("en-GB").format(set.map(({ change }) => quoted(change.name)));
  const saving = saves(applicable, row.saving ?? 0, rangeOf(row.saving_low, row.saving_high), priced);
  const unsure = (row.saving_low ?? 1) < row.target ? " It may fall short." : "";
  const risks = new Set(set.map(({ row: { risk } }) => RISK_WORDS[risk].meaning));
  if (row.risk !== "none") risks.delete(RISK_WORDS.none.meaning);
  const held = set[0]?.row.held_by;
  return [
    row.reached
      ? `The least risky way to save ${goal} is ${names}. That saves ${saving}.${unsure}`
      : `The safe changes do not reach ${goal}. They go as far as ${saving}, with ${names}.`,
    withSettings(
      [...risks, ...(held ? [sentence(held.replace(/ of it$/, " of the largest saving"))] : [])],
      set.flatMap(({ settings }) => settings),
    ),
    ...others,
  ];
}
