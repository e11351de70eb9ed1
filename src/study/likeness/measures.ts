import { max, mean, median, sum } from "d3-array";
import { replayTotals } from "../../replay/totals.js";
import { strong } from "../../routing/policies/fixed.js";
import type { RunContext } from "../../run/context.js";
import { difficulty } from "../../signals/difficulty.js";
import { at, count, ratio } from "../../support/collections.js";
import { MINUTE_MS } from "../../support/durations.js";
import type { Measure } from "../../tables/measures.js";
import { isHardTurn } from "../../trace/label.js";
import { anyFailed } from "../../trace/signals.js";
import type { Session, Turn } from "../../trace/types.js";
import { IDLE_MS, stepsOf } from "./traffic.js";

/** The lowest threshold that the study sweeps. */
const LOW_GATE = 0.35;

export type Measures = Record<Measure, number | null>;

/** Prices the run once, and then describes the traffic of any of its sessions, given by index. */
export async function measurer(context: RunContext): Promise<(indexes?: number[]) => Measures> {
  const { trace, settings, source } = context;
  const { sessions: totals } = await replayTotals(context, strong);
  return (indexes = [...trace.sessions.keys()]) => {
    const sessions = indexes.map((index) => at(trace.sessions, index));
    const steps = sessions.flatMap(({ turns }) => stepsOf(turns));
    const idle = steps.filter(({ pauseMs }) => pauseMs > IDLE_MS);
    const overTurns = (amount: (turn: Turn, session: Session) => number | boolean): number =>
      sum(sessions, (session) => sum(session.turns, (turn) => Number(amount(turn, session))));
    const turns = sum(sessions, ({ turnCount }) => turnCount);
    const isPlanted = ({ request }: Turn, { label }: Session): boolean =>
      source === "corpus" && isHardTurn(label, request.turn) === true;
    const scoresHigh = (turn: Turn, session: Session): boolean =>
      !isPlanted(turn, session) && difficulty(turn.request, "delta", settings) > LOW_GATE;
    return {
      mean_prompt_tokens: overTurns(({ request }) => request.promptTokens) / turns,
      cost_per_session: sum(indexes, (index) => totals.at(index).cost) / indexes.length,
      turns_per_session: turns / sessions.length,
      longest_session_turns: max(sessions, ({ turnCount }) => turnCount) ?? null,
      opening_tokens: mean(sessions, ({ openingTokens }) => openingTokens) ?? null,
      growth_tokens: mean(steps, (step) => (step.compacted ? null : step.after - step.before)) ?? null,
      output_tokens: overTurns((turn) => turn.outputTokens ?? settings.output_tokens) / turns,
      idle_share: ratio(idle.length, steps.length),
      idle_minutes: median(idle, ({ pauseMs }) => pauseMs / MINUTE_MS) ?? null,
      compactions_per_session: count(steps, ({ compacted }) => compacted) / sessions.length,
      tool_error_share: overTurns(({ request }) => anyFailed(request.toolResults)) / turns,
      high_score_share: ratio(overTurns(scoresHigh), turns - overTurns(isPlanted)),
    };
  };
}
