import { possibleChanges } from "../../changes/index.js";
import { SmallerModels } from "../../changes/smaller-models.js";
import type { PolicyDefinition } from "../../routing/policies/definition.js";
import type { RunContext } from "../../run/context.js";
import { FEWEST_UNITS } from "../../stats/interval.js";
import { count } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { dollars, examples, percent, plural, signed } from "../../support/format.js";
import { combine, type Findings, type Row } from "../../tables/findings.js";
import { censusOf } from "../../trace/census.js";
import { evidenceFindings } from "../evidence/index.js";
import { missingBillFindings } from "../input/missing-bill.js";
import { priceWarnings } from "../input/price-caveats.js";
import { billSentence, changeSentences, periodSentence, targetSentences } from "./answer.js";
import { type Baseline, baselineOf } from "./baseline.js";
import { applicableChanges, ranked, settingRows } from "./change-rows.js";
import { contentSentence } from "./content-answer.js";
import { healthOf } from "./health.js";
import { planLimits, planSentence } from "./plan-limits.js";
import { costliestSessions } from "./sessions.js";
import { combinationRows, targetRow, targetSet } from "./sets.js";
import { sharesAdvice } from "./shares.js";
import { Spend } from "./spend.js";
import { type SplitAt, splitFindings } from "./split.js";
import { ASSUMED_RATIO, unlistedModels, withAssumedPrices } from "./unlisted.js";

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
  { context: { trace, settings }, calls, savings }: Baseline,
  spend: Spend,
  lacksInterval: boolean,
): string[] {
  const unpriced = trace.turns.length - spend.turns;
  const gaps = [
    !calls.billed &&
      "The logs have no usage, so tokens were counted from the text and cache misses are not known.",
    !calls.billed &&
      censusOf(trace).groups.some(({ first }) => first.model === null) &&
      `The logs name no model, so ${settings.strong} is assumed.`,
    unpriced > 0 && `These figures leave out ${plural(unpriced, "turn")} with no usage or price.`,
    censusOf(trace).untimed === trace.turns.length &&
      "The logs have no times, so days and cache lifetimes are not known.",
    savings.groups.length < FEWEST_UNITS && `Fewer than ${FEWEST_UNITS} sessions give no interval.`,
    savings.groups.length >= FEWEST_UNITS &&
      lacksInterval &&
      "Where a saving has no interval, it rests on too few recent sessions.",
  ].filter((gap) => gap !== false);
  return gaps.length === 0 ? [] : [gaps.join(" ")];
}

function nextStep(rows: Row<"changes">[], target: Row<"target"> | null, hasPage: boolean): string {
  if (!(target ? target.changes !== "" : rows.some(({ recommended }) => recommended)))
    return `Next, ${hasPage ? "" : "add --out DIR and "}look at the costliest sessions, turn by turn, in advice.html.`;
  const together =
    target || count(rows, ({ recommended }) => recommended) < 2
      ? ""
      : " The savings overlap, so do not add them up. To replay changes together, give a goal such as --target 0.3.";
  return `Next, measure a change with orca-replay pilot or trial, or make it and check later with --split DATE.${together}`;
}

const NO_LOGS = [
  "There is nothing to advise on, because no logs were given and the synthetic corpus has no bill.",
  "Next, give your own logs: orca-replay advise LOGS. To read them from each agent's usual folder, add --local.",
];

function nothingPriced(
  { trace: { turns, sessions }, source }: RunContext,
  unknown: Partial<Findings>,
): Findings {
  if (unknown.answer) return combine({ tables: { spend: [] } }, unknown);
  return combine({
    answer:
      source === "corpus"
        ? NO_LOGS
        : [
            `The logs hold ${plural(turns.length, "turn")} of ${plural(sessions.length, "session")}, and none can be priced. They name no model that has a price, and they record no usage.`,
            "Next, set models.NAME.input, .cache_read and .output for each model, in dollars a million tokens.",
          ],
    backing: ["input"],
    tables: { spend: [], changes: [] },
  });
}

async function pricedAdvice(baseline: Baseline, spend: Spend, options: AdviseOptions): Promise<Findings> {
  const { context, calls, clientOf, costs, savings } = baseline;
  const parts = spend.tables();
  const smaller = new SmallerModels(context, clientOf, costs);
  const applicable = applicableChanges(
    baseline,
    await possibleChanges(context, clientOf, smaller, options.policies),
  );
  const { judged } = applicable;
  const [changes, rows] = [judged.map(({ change }) => change), ranked(judged).map(({ row }) => row)];
  const set = options.target == null ? [] : targetSet(savings, applicable, options.target);
  const target = options.target == null ? null : targetRow(savings, applicable, set, options.target);
  const split =
    options.split === undefined
      ? null
      : splitFindings({ context, calls, spend, savings, changes }, options.split, options.made ?? []);
  const sessions = count(spend.sessions, ({ turns }) => turns > 0);
  const [verdict, ...advice] = target
    ? targetSentences(target, set, applicable, true)
    : changeSentences(applicable, true);
  const body = [
    ...(split?.answer ?? []),
    ...(split && !target ? [] : [`${verdict} ${periodSentence(applicable)}`, ...advice]),
  ];
  const recommended = judged.filter(({ row }) => row.recommended);
  const lows = target
    ? set.map(() => target.saving_low)
    : recommended.map(({ row }) => row.recent_saving_low);
  const cheap = smaller.named ? null : smaller.below(smaller.main, "cheap");
  const pair = changes.findLast(({ pairs }) => pairs?.length)?.pairs?.[0];
  const missing = missingBillFindings(context);
  const error = signed(percent(applicable.all.bill / spend.total - 1));
  return combine(
    {
      answer: [
        ...body,
        `${billSentence(parts.spend, calls.billed, sessions)} ${contentSentence(parts)}`.trim(),
        ...(missing.answer ?? []),
        ...whatIsMissing(baseline, spend, !split && lows.includes(null)),
        ...(split ? [] : [nextStep(rows, target, options.combinations ?? false)]),
      ],
      backing: split?.backing ?? (target ? ["changes"] : ["spend", "changes"]),
      tables: {
        ...parts,
        changes: rows,
        period: [applicable.period.row],
        settings: settingRows(judged),
        ...(target && { target: [target] }),
        ...(options.combinations && {
          combinations: combinationRows(savings, applicable, [recommended, set]),
        }),
        ...costliestSessions(context, spend),
      },
      notes: {
        changes: [
          `Each saving is against the simulated bill${calls.billed ? `, which is ${error} off the billed one` : ""}. Intervals are 95%, from a seeded bootstrap over ${plural(savings.groups.length, "session")} with their subagents, widened by the measured range of what each change assumes.`,
          ...(cheap
            ? [
                `With no --cheap, the cheap model is ${cheap.name}, the small one from the provider of ${smaller.main.model.name}.`,
              ]
            : []),
          ...rows.map(
            (row) => `${row.change} assumes ${row.assumes}${row.evidence ? `; ${row.evidence}` : ""}.`,
          ),
        ],
      },
    },
    missing,
    { ...split, answer: [] },
    pair ? evidenceFindings(pair.cheap, pair.strong) : {},
  );
}

export async function runAdvise(logged: RunContext, options: AdviseOptions): Promise<Findings> {
  if (logged.settings.cost_model === "report")
    throw new InputError(
      "advise prices logs by the providers' rules; give it logs or --local, and leave cost_model unset",
    );
  const unlisted = unlistedModels(logged);
  const stated = unlisted.filter(({ statedInputPrice }) => statedInputPrice !== null);
  const context = withAssumedPrices(logged, stated);
  const spend = new Spend(context);
  const baseline = baselineOf(context, context.trace.turns, [spend]);
  const unknown = await sharesAdvice(
    context,
    unlisted.filter((model) => !stated.includes(model)),
    options.target,
  );
  const limits = planLimits(context.trace);
  const plan = planSentence(limits);
  const common = combine(
    healthOf(context, spend),
    { tables: limits, answer: plan === null ? [] : [plan] },
    {
      tables: unlisted.length === 0 ? {} : { unlisted_models: unlisted.map(({ row }) => row) },
      warnings: priceWarnings(context),
    },
  );
  if (baseline.savings.groups.length === 0) return combine(nothingPriced(context, unknown), common);
  if (unknown.tables?.changes && options.split === undefined) {
    const parts = spend.tables();
    const bill = `The calls that have a price cost ${dollars(spend.total)}, but they hold under half of the tokens.`;
    return combine(unknown, { answer: [bill], tables: parts }, common);
  }
  const names = examples(stated.map(({ row }) => row.model));
  const statedNote = `No price list has ${names}, so its bill is the dollars that the log states. The parts of that bill, and each saving, assume that ${ASSUMED_RATIO}.`;
  const priced = await pricedAdvice(baseline, spend, options);
  return combine(
    priced,
    { answer: stated.length === 0 ? [] : [statedNote] },
    unknown.tables?.changes ? {} : unknown,
    common,
  );
}
