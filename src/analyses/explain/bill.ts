import { max, sort, sum } from "d3-array";
import { replayScenarios } from "../../replay/scenario-replay.js";
import type { RunContext } from "../../run/context.js";
import { count, ratio } from "../../support/collections.js";
import { dollars, plural, whole } from "../../support/format.js";
import type { MissCause } from "../../tables/definitions/advice.js";
import { combine, type Findings, type Row } from "../../tables/findings.js";
import type { Session, Trace } from "../../trace/types.js";
import { CONTENT_WORDS, contentSentence } from "../advise/content-answer.js";
import { type CarriedSegment, ContentLedger } from "../advise/content-ledger.js";
import { billsTo, loggedCalls } from "../advise/logged-calls.js";
import { sessionTables } from "../advise/sessions.js";
import { Spend } from "../advise/spend.js";
import { ASSUMED_RATIO, unlistedModels, withAssumedPrices } from "../advise/unlisted.js";

const SEGMENTS_LISTED = 10;
const NEXT = "Next, add --policy NAME to replay these turns under a routing policy.";

const CAUSE_WORDS: Record<MissCause, string> = {
  first_turn: "the first turn",
  expiry: "pauses that outlasted the cache",
  model_change: "changes of model",
  prefix_change: "changes to the prompt's start",
};

function withSubagents({ sessions }: Trace, session: Session): Session[] {
  // The set grows as it is walked, so it takes in the subagents of subagents.
  const family = new Set([session]);
  for (const { loggedId } of family)
    for (const other of sessions) if (other.subagent && other.parent === loggedId) family.add(other);
  return [...family];
}

function segmentRows(carried: CarriedSegment[], bill: number): Row<"costliest_segments">[] {
  return sort(carried, ({ cost }) => -cost)
    .slice(0, SEGMENTS_LISTED)
    .filter(({ cost }) => cost > 0)
    .map(({ segment: { kind, source, tool, size }, turn, turns, cost }) => ({
      turn,
      content: kind,
      source,
      tool,
      tokens: Math.round(size),
      turns_carried: turns,
      cost_usd: cost,
      share: ratio(cost, bill),
    }));
}

function segmentSentence({ content, tool, turn, tokens, ...row }: Row<"costliest_segments">): string {
  const what = `${whole(tokens)} tokens of ${CONTENT_WORDS[content]}${tool === null ? "" : ` (${tool})`}`;
  return `The costliest piece was about ${what} from turn ${turn}. It was sent on ${plural(row.turns_carried, "turn")}, which cost ${dollars(row.cost_usd)}.`;
}

function missSentence(misses: Row<"cache_miss">[]): string {
  const [largest] = misses;
  if (largest === undefined) return "No turn missed the cache.";
  const turns = sum(misses, (miss) => miss.turns);
  const cost = sum(misses, (miss) => miss.cost_usd);
  return `Cache misses on ${plural(turns, "turn")} added ${dollars(cost)}, ${misses.length > 1 ? "the largest part " : ""}from ${CAUSE_WORDS[largest.cause]}.`;
}

function promptSentence({ turns }: Session): string {
  const largest = max(turns, ({ request }) => request.promptTokens) ?? 0;
  const rewrites = count(turns, ({ request }) => request.compacted);
  return `The prompt reached ${whole(largest)} tokens, and was ${rewrites === 0 ? "never compacted" : `compacted or rewritten ${plural(rewrites, "time")}`}.`;
}

/** Says why a session, with its subagents, cost what it did. Nothing is routed. */
export function explainBill(logged: RunContext, session: Session): Findings {
  const stated = unlistedModels(logged).filter(({ statedInputPrice }) => statedInputPrice !== null);
  const context = withAssumedPrices(logged, stated);
  const { sessions } = context.trace;
  const index = sessions.indexOf(session);
  const family = withSubagents(context.trace, session);
  const turns = family.flatMap((each) => each.turns);
  const calls = loggedCalls(context, turns);
  const carried: CarriedSegment[] = [];
  const ledger = new ContentLedger(context, (piece, of) => of === index && carried.push(piece));
  const spend = new Spend(context, session);
  replayScenarios(context, calls, [{ scenarios: [], reducers: [billsTo(context, [spend, ledger])] }]);
  ledger.endSession();
  if (spend.turns === 0)
    return combine({
      answer: [
        `Session ${session.id} has no bill that can be priced.`,
        promptSentence(session),
        "Next, set models.NAME.input, .cache_read and .output for its model, in dollars a million tokens.",
      ],
    });

  const tables = { ...spend.tables(), costliest_segments: segmentRows(carried, spend.total) };
  const own = spend.sessions[index] ?? { cost: 0, turns: 0 };
  const basis = !calls.billed
    ? "simulated from counted tokens, since the logs have no usage"
    : stated.some(({ row }) => turns.some(({ model }) => model === row.model))
      ? `as the log states it, and divided as if ${ASSUMED_RATIO}`
      : "in billed tokens at list prices";
  const subagents =
    family.length > 1
      ? `, of which ${plural(family.length - 1, "subagent")} took ${dollars(spend.total - own.cost)}`
      : "";
  const unpriced = turns.length - spend.turns;
  const leftOut = unpriced > 0 ? ` That leaves out ${plural(unpriced, "turn")} with no usage or price.` : "";
  return combine({
    answer: [
      `Session ${session.id} cost ${dollars(spend.total)} over ${plural(spend.turns, "turn")}, ${basis}${subagents}.${leftOut}`,
      contentSentence(tables),
      ...tables.costliest_segments.slice(0, 1).map(segmentSentence),
      promptSentence(session),
      calls.billed ? missSentence(tables.cache_miss) : "",
      NEXT,
    ].filter((sentence) => sentence !== ""),
    backing: ["spend", "costliest_segments"],
    tables: { ...tables, ...sessionTables(context, spend, [index]) },
  });
}
