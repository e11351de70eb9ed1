import type { PolicyDefinition } from "../../policies/definition.js";
import type { RunContext } from "../../run/context.js";
import { FEWEST_GROUPS } from "../../stats/bootstrap.js";
import { count } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { examples, percent, plural, signed } from "../../support/format.js";
import { combine, type Findings, type Row } from "../../tables/findings.js";
import { censusOf } from "../../trace/census.js";
import { evidenceFindings } from "../evidence/index.js";
import { logWarnings } from "../input/caveats.js";
import { billSentence, changeSentences, targetSentences } from "./answer.js";
import { applicableChanges } from "./change-rows.js";
import { possibleChanges } from "./changes.js";
import { billsTo, type LoggedCalls, loggedCalls } from "./logged-calls.js";
import { Savings } from "./savings.js";
import { costliestSessions } from "./sessions.js";
import { combinationRows, targetRow } from "./sets.js";
import { SmallerModels } from "./smaller-models.js";
import { Spend } from "./spend.js";
import { type SplitAt, splitFindings } from "./split.js";

export interface AdviseOptions {
  policies: PolicyDefinition[];
  target?: number | null;
  split?: SplitAt;
  /** The changes that were made at the split. */
  made?: string[];
  /** Replay every set of changes, for the page. */
  combinations?: boolean;
}

function whatIsMissing(
  { trace, settings }: RunContext,
  calls: LoggedCalls,
  spend: Spend,
  savings: Savings,
): string[] {
  const unpriced = trace.turns.length - spend.turns;
  const gaps = [
    !calls.billed &&
      "they have no usage, so tokens were counted from the text and cache misses are not known",
    !calls.billed &&
      censusOf(trace).groups.some(({ first }) => first.model === null) &&
      `they name no model, so ${settings.strong} is assumed`,
    unpriced > 0 &&
      `${plural(unpriced, "turn")} with no usage or price ${unpriced === 1 ? "is" : "are"} left out`,
    censusOf(trace).untimed === trace.turns.length &&
      "they have no times, so days and cache lifetimes are not known",
    savings.groups.length < FEWEST_GROUPS && `fewer than ${FEWEST_GROUPS} sessions give no interval`,
  ].filter((gap) => gap !== false);
  return gaps.length === 0 ? [] : [`Some of this cannot be known from these logs: ${gaps.join("; ")}.`];
}

function nextStep(
  smaller: SmallerModels,
  rows: Row<"changes">[],
  target: Row<"target"> | null,
  hasPage: boolean,
): string {
  const cheap = smaller.named ? null : smaller.below(smaller.main, "cheap");
  const picked =
    cheap === null
      ? ""
      : `With no --cheap, the cheap model is ${cheap.name}, the small one from the provider of ${smaller.main.name}; `;
  const together = target ? "" : "savings do not add up, so --target 0.3 replays them together, and ";
  const next = (target ? target.changes !== "" : rows.some(({ recommended }) => recommended))
    ? `${together}--split DATE checks a change afterwards.`
    : `look at the costliest sessions, turn by turn, on the page${hasPage ? "" : " that --out DIR writes"}.`;
  return picked === "" ? next.replace(/^./, (first) => first.toUpperCase()) : picked + next;
}

function nothingPriced(context: RunContext): Findings {
  const { turns, sessions } = context.trace;
  const names = [...new Set(censusOf(context.trace).groups.map(({ first }) => first.model ?? "no model"))];
  return combine({
    answer: [
      `The logs hold ${plural(turns.length, "turn")} of ${plural(sessions.length, "session")}, and none can be priced: they name ${examples(names)}.`,
      "Without prices there is no bill to divide, and no change to weigh.",
      "Next, set models.NAME.input, .cache_read and .output for each, in dollars a million tokens.",
    ],
    backing: ["input"],
    tables: { spend: [], changes: [] },
  });
}

export async function runAdvise(context: RunContext, options: AdviseOptions): Promise<Findings> {
  if (context.settings.cost_model === "report")
    throw new InputError(
      "advise prices logs by the providers' rules; give it logs or --local, and leave cost_model unset",
    );
  const calls = loggedCalls(context);
  const spend = new Spend(context);
  const savings = new Savings(context, calls, [billsTo(context, [spend])]);
  if (savings.groups.length === 0) return nothingPriced(context);
  const parts = spend.tables();
  const smaller = new SmallerModels(context, parts.spend);
  const applicable = applicableChanges(
    context,
    calls,
    savings,
    await possibleChanges(context, smaller, options.policies),
  );
  const { changes, rows, refuted } = applicable;
  // A harmless change that loses alone can still help another.
  const useful = changes.filter((change) => change.risk === "none" || savings.savingOf([change]) > 0);

  const target =
    options.target == null
      ? null
      : targetRow(
          savings,
          useful.filter(({ name }) => !refuted.has(name)),
          options.target,
        );
  const split =
    options.split === undefined
      ? null
      : splitFindings({ context, calls, spend, savings, changes }, options.split, options.made ?? []);
  const sessions = count(spend.sessions, ({ turns }) => turns > 0);
  const bill = savings.simulatedBill;
  const asked = [...(split?.answer ?? []), ...(target ? targetSentences(target, applicable, bill) : [])];
  const body = asked.length > 0 ? asked : changeSentences(applicable, bill);
  const pair = changes.findLast(({ pairs }) => pairs?.length)?.pairs?.[0];
  const error = signed(percent(savings.simulatedBill / spend.total - 1));
  return combine(
    {
      answer: [
        billSentence(parts.spend, calls.billed, sessions),
        ...body,
        ...whatIsMissing(context, calls, spend, savings),
        ...(split ? [] : [nextStep(smaller, rows, target, options.combinations ?? false)]),
      ],
      backing: split?.backing ?? [target ? "target" : "spend", "changes"],
      tables: {
        ...parts,
        changes: rows,
        ...(target && { target: [target] }),
        ...(options.combinations && { combinations: combinationRows(savings, useful) }),
        ...costliestSessions(context, spend),
      },
      notes: {
        changes: [
          `Each saving is against the simulated bill${calls.billed ? `, which is ${error} off the billed one` : ""}. Intervals are 95%, from a seeded bootstrap over ${plural(savings.groups.length, "session")} with their subagents, and hold nothing of the assumptions.`,
          ...rows.map(
            (row) =>
              `${row.change} assumes ${row.assumes}${row.evidence ? `; ${row.evidence}` : ""}. ${row.how}`,
          ),
        ],
      },
      warnings: logWarnings(context),
    },
    { ...split, answer: [] },
    pair ? evidenceFindings(pair.cheap, pair.strong) : {},
  );
}
