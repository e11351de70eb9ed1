import { sum } from "d3-array";
import type { Reducer, TurnEvent } from "../../replay/events.js";
import { costOf } from "../../replay/events.js";
import { replay } from "../../replay/replay.js";
import { isStrike } from "../../routing/engine/triggers/strikes.js";
import type { PolicyDefinition } from "../../routing/policies/definition.js";
import type { RunContext } from "../../run/context.js";
import { difficulty } from "../../signals/difficulty.js";
import { count } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { dollars, plural } from "../../support/format.js";
import { combine, type Findings, type Row } from "../../tables/findings.js";
import { isHardTurn } from "../../trace/label.js";
import type { Session, Trace, Turn, TurnRequest } from "../../trace/types.js";

export function findSession({ sessions }: Trace, prefix: string): Session {
  const matches = sessions.filter(({ id }) => id.startsWith(prefix));
  const session = matches.find(({ id }) => id === prefix) ?? (matches.length === 1 ? matches[0] : undefined);
  if (session !== undefined) return session;
  if (matches.length === 0)
    throw new InputError(`no session id starts with "${prefix}"; main lists the costliest`);
  const examples = matches.slice(0, 5).map(({ id }) => id);
  throw new InputError(
    `"${prefix}" starts ${matches.length} session ids: ${examples.join(", ")}${matches.length > 5 ? ", …" : ""}`,
  );
}

function signalsOf(request: TurnRequest, strike: boolean): string | null {
  const { toolResults, ask } = request;
  const failed = count(toolResults, (result) => result.failure !== "none");
  const words = [
    ...new Set(toolResults.map((result) => result.kind.replace("other", "tool"))),
    request.fromUser && "user",
    failed > 0 && `${failed} failed`,
    toolResults.some((result) => result.testFailure) && "test failure",
    strike && "strike",
    ask.tier !== null && `asks ${ask.tier}`,
    ask.once && "asks once",
    request.compacted && "compacted",
  ];
  return words.filter(Boolean).join(", ") || null;
}

function billOf(turn: Turn, { pricing }: RunContext): number | null {
  const model = pricing.billedModel(turn);
  const bill = model && turn.usage && pricing.bill(turn, turn.usage, model);
  return bill ? bill.input + bill.output : pricing.statedBill(turn);
}

/** The whole trace is replayed, because a share cap or a bandit ties one session to the others. */
export async function runExplain(
  context: RunContext,
  session: Session,
  policies: PolicyDefinition[],
): Promise<Findings> {
  const { settings } = context;
  const explain: Row<"explain">[] = [];
  const outcomes: string[] = [];
  const rules: string[] = [];
  for (const policy of policies) {
    const served: (TurnEvent & { readings?: string })[] = [];
    const ofSession: Reducer = {
      add(event) {
        if (event.turn.request.session === session.id)
          served.push({ ...event, readings: event.evidence?.() });
      },
    };
    await replay(context, policy, [ofSession]);
    for (const [index, service] of served.entries()) {
      const { turn, model, forced, reason } = service;
      const { request } = turn;
      explain.push({
        policy: policy.name,
        session: session.id,
        turn: request.turn,
        idle_seconds:
          index === 0
            ? null
            : Math.round((request.time - (served[index - 1]?.turn.request.time ?? 0)) / 1000),
        delta_score: difficulty(request, "delta", settings),
        full_score: difficulty(request, "full", settings),
        signals: signalsOf(request, isStrike(request, settings)),
        evidence: service.readings || null,
        hard: isHardTurn(session.label, request.turn),
        model: model.name,
        reason: forced ? "too large for the cheap model" : reason,
        prompt_tokens: Math.round(request.promptTokens * context.pricing.tokenRatio(turn, model)),
        cached_tokens: Math.round(service.readTokens),
        cost_usd: costOf(service),
        cache_loss_usd: service.switchLoss,
        as_logged_usd: billOf(turn, context),
      });
    }
    const strongTurns = count(served, ({ strong }) => strong);
    const first = served.find(({ strong }) => strong);
    const from = first
      ? ` The first is turn ${first.turn.request.turn} (reason: ${first.forced ? "too large for the cheap model" : first.reason}).`
      : "";
    outcomes.push(
      `Under ${policy.name}, it would cost a simulated ${dollars(sum(served, costOf))}, with ${strongTurns} of ${plural(served.length, "turn")} on the strong model.${from}`,
    );
    if (policy.rule) rules.push(policy.rule(settings));
  }
  const bills = session.turns.flatMap((turn) => billOf(turn, context) ?? []);
  const answer = [
    bills.length > 0
      ? `Session ${session.id} cost ${dollars(sum(bills))} in billed tokens at list prices.`
      : `Session ${session.id} has no bill that can be priced.`,
    ...outcomes,
    ...rules.slice(0, 3),
    "Next, add --policy NAME to see another policy on the same turns, or --set to change this one.",
  ];
  return combine({ answer, backing: ["explain"], tables: { explain } });
}
