import { greatest, sum } from "d3-array";
import { AS_LOGGED } from "../../cost/models.js";
import { PER_MILLION } from "../../cost/rates.js";
import { ONE_ACCOUNT, SessionCaches } from "../../cost/session-caches.js";
import type { RunContext } from "../../run/context.js";
import { BYTES_PER_TOKEN } from "../../signals/difficulty.js";
import { at, count, ratio } from "../../support/collections.js";
import { dollars, plural, whole } from "../../support/format.js";
import type { Findings, Row } from "../../tables/findings.js";
import type { Turn } from "../../trace/types.js";

// No tokenizer fits this many bytes of a reply into one token.
const IMPOSSIBLE_BYTES_PER_TOKEN = 20;
// Where the logs hold no subagent, one is assumed to cost as much as this many of their calls.
const CALLS_A_SUBAGENT = 10;
// Less than this share of the bill changes no decision, and is left out of the answer.
const NOTABLE = 0.001;

/** The output tokens that a turn is known to have had beyond those that it logs. */
function outputLacking({ usage, reply, unfinished }: Turn, usual: number): number {
  const logged = usage?.output ?? 0;
  const bytes = reply?.bytes ?? 0;
  if (!unfinished && logged * IMPOSSIBLE_BYTES_PER_TOKEN >= bytes) return 0;
  return Math.max(0, Math.max(bytes / BYTES_PER_TOKEN, unfinished ? usual : 0) - logged);
}

const isCutBeforeUsage = ({ unfinished, usage }: Turn): boolean => unfinished === true && usage === null;

/** OpenAI's streams report no usage until they end, so a cut one is simulated, with its session's cache. */
function cutStreamCosts({ trace, pricing }: RunContext, sessions: Set<number>): number[] {
  return [...sessions].flatMap((index) => {
    const caches = new SessionCaches(pricing);
    return at(trace.sessions, index).turns.flatMap((turn) => {
      const model = turn.model === null ? null : pricing.models.find(turn.model);
      if (model === null) return [];
      const { input, output } = caches.charge(turn, { ...model, whatIf: AS_LOGGED }, ONE_ACCOUNT);
      return isCutBeforeUsage(turn) ? input + output : [];
    });
  });
}

/** Estimates what was billed and is in no log, by cause, beside the bill that the logs do hold. */
export function missingBill(context: RunContext): { bill: number; rows: Row<"missing_bill">[] } {
  const { trace, pricing } = context;
  const logged = { bill: 0, calls: 0, subagents: 0, finished: 0, output: 0 };
  const cutSessions = new Set<number>();
  for (const turn of trace.turns) {
    if (isCutBeforeUsage(turn)) cutSessions.add(turn.sessionIndex);
    const model = pricing.billedModel(turn);
    if (model === null || turn.usage === null) continue;
    const { input, output } = pricing.bill(turn, turn.usage, model);
    logged.bill += input + output;
    logged.calls++;
    if (at(trace.sessions, turn.sessionIndex).subagent) logged.subagents += input + output;
    if (turn.unfinished || outputLacking(turn, 0) > 0) continue;
    logged.finished++;
    logged.output += turn.usage.output;
  }
  const lacking = { count: 0, tokens: 0, cost: 0 };
  for (const turn of logged.finished < logged.calls ? trace.turns : []) {
    const model = turn.usage && pricing.billedModel(turn);
    const tokens = outputLacking(turn, ratio(logged.output, logged.finished) ?? 0);
    // `serve` has already estimated the output of a stream that was cut.
    if (model === null || tokens === 0 || at(trace.sessions, turn.sessionIndex).arms) continue;
    lacking.count++;
    lacking.tokens += tokens;
    lacking.cost += tokens * pricing.rates(turn, model, turn.request.promptTokens).output * PER_MILLION;
  }
  const { subagents = 0, shortSessions = 0, shortfall = 0 } = trace.gaps ?? {};
  const seen = count(trace.sessions, ({ subagent }) => subagent);
  const cut = cutStreamCosts(context, cutSessions);
  const rows: Row<"missing_bill">[] = [
    {
      cause: "output",
      count: lacking.count,
      estimate_usd: lacking.cost,
      basis: `about ${whole(lacking.tokens)} output tokens of ${plural(lacking.count, "turn")} that log only a placeholder`,
    },
    {
      cause: "cut_streams",
      count: cut.length,
      estimate_usd: sum(cut),
      basis: `${plural(cut.length, "stream")} cut before any usage came, simulated from the text`,
    },
    {
      cause: "subagents",
      count: subagents,
      estimate_usd:
        subagents * (ratio(logged.subagents, seen) ?? (CALLS_A_SUBAGENT * logged.bill) / logged.calls),
      basis: `${plural(subagents, "subagent")} in no file, each assumed to cost as much as ${seen > 0 ? "the mean of those logged" : `${CALLS_A_SUBAGENT} calls`}`,
    },
    {
      cause: "own_total",
      count: shortSessions,
      estimate_usd: shortfall,
      basis: `what the agent's own total has beyond its logged calls, in ${plural(shortSessions, "session")}`,
    },
  ];
  return { bill: logged.bill, rows: rows.filter(({ estimate_usd }) => estimate_usd > 0) };
}

const CAUSE_WORDS: Record<Row<"missing_bill">["cause"], (count: number) => string> = {
  output: (turns) => `for the unlogged output of ${plural(turns, "turn")}`,
  cut_streams: (streams) => `for ${plural(streams, "cut stream")}`,
  subagents: (subagents) => `for ${plural(subagents, "unlogged subagent")}`,
  own_total: (sessions) => `by the agent's own total in ${plural(sessions, "session")}`,
};

/** Returns the sentence on what the bill lacks, and its table. */
export function missingBillFindings(context: RunContext): Partial<Findings> {
  const { bill, rows } = missingBill(context);
  if (rows.length === 0) return {};
  // An agent's own total already counts the other causes, so the two are never added.
  const sets = [true, false].map((own) => rows.filter(({ cause }) => (cause === "own_total") === own));
  const totalOf = (set: typeof rows): number => sum(set, (row) => row.estimate_usd);
  const counted = greatest(sets, totalOf) ?? rows;
  const parts = counted.map(
    (row) =>
      `${counted.length > 1 ? `${dollars(row.estimate_usd)} ` : ""}${CAUSE_WORDS[row.cause](row.count)}`,
  );
  const sentence = `The real bill is higher by an estimated ${dollars(totalOf(counted))}${counted.length > 1 ? ":" : ","} ${new Intl.ListFormat("en-GB").format(parts)}.`;
  const said = totalOf(counted) >= NOTABLE * bill ? [sentence] : [];
  return { answer: said, warnings: said, answered: said, tables: { missing_bill: rows } };
}
