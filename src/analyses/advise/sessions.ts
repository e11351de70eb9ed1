import { max, sort } from "d3-array";
import { replayScenarios } from "../../replay/scenario-replay.js";
import type { RunContext } from "../../run/context.js";
import { at } from "../../support/collections.js";
import type { Row, Tables } from "../../tables/findings.js";
import { daysIn } from "./days.js";
import { type BilledCall, billsTo, loggedCalls } from "./logged-calls.js";
import { missOf } from "./misses.js";
import { agentOf, projectIn, type Spend } from "./spend.js";

const SESSIONS_LISTED = 12;

function turnRow(call: BilledCall, last: BilledCall | undefined): Row<"session_turns"> {
  const { request, timed } = call.turn;
  const miss = missOf(call, last);
  return {
    session: request.session,
    turn: request.turn,
    idle_seconds: last && timed ? Math.round((request.time - last.turn.request.time) / 1000) : null,
    model: call.model.name,
    prompt_tokens: request.promptTokens,
    cached_tokens: Math.round(call.usage.cacheRead),
    cost_usd: call.cost,
    miss: miss?.cause ?? null,
    miss_usd: call.turn.usage === null ? null : (miss?.cost ?? 0),
  };
}

export function costliestSessions(context: RunContext, spend: Spend): Tables {
  const ranked = sort(spend.sessions.keys(), (index) => -at(spend.sessions, index).cost)
    .slice(0, SESSIONS_LISTED)
    .filter((index) => at(spend.sessions, index).turns > 0);
  const kept = new Map(ranked.map((index): [number, Row<"session_turns">[]] => [index, []]));
  const days = new Map<number, string>();
  const dayOf = daysIn(context.settings.timezone);
  const calls = loggedCalls(
    context,
    ranked.flatMap((index) => at(context.trace.sessions, index).turns),
  );
  let last: BilledCall | undefined;
  const add = (call: BilledCall): void => {
    const { sessionIndex, timed, request } = call.turn;
    if (last?.turn.sessionIndex !== sessionIndex) last = undefined;
    if (last === undefined && timed) days.set(sessionIndex, dayOf(request.time));
    kept.get(sessionIndex)?.push(turnRow(call, last));
    last = call;
  };
  replayScenarios(context, calls, [{ scenarios: [], reducers: [billsTo(context, [{ add }])] }]);
  return {
    costliest_sessions: [...kept].map(([index, rows]) => {
      const [session, totals] = [at(context.trace.sessions, index), at(spend.sessions, index)];
      return {
        session: session.id,
        project: projectIn(context, session),
        client: session.format,
        agent: agentOf(session),
        day: days.get(index) ?? null,
        ...spend.cellsOf(totals),
        miss_usd: calls.billed ? totals.missed : null,
        largest_prompt: max(rows, (row) => row.prompt_tokens) ?? 0,
      };
    }),
    session_turns: [...kept.values()].flat(),
  };
}
