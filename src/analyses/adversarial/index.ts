import { sum } from "d3-array";
import type { Reducer } from "../../replay/events.js";
import { replayTotals } from "../../replay/totals.js";
import { warmupOf } from "../../routing/engine/share-counts.js";
import type { PolicyDefinition } from "../../routing/policies/definition.js";
import { escalation } from "../../routing/policies/escalation.js";
import { type RunContext, varied } from "../../run/context.js";
import { ratio } from "../../support/collections.js";
import { dollars, percent } from "../../support/format.js";
import { combine, type Findings, type Row } from "../../tables/findings.js";
import { Audit, auditWarnings } from "../main/audit.js";

const STUDY_CAP = 0.2;
const HELD_WITHIN = 0.02;

// The running share is drawn on a log scale, so it is sampled at this ratio.
const SAMPLE_GROWTH = 1.06;

const everyoneAsks: PolicyDefinition = {
  ...escalation,
  async create(context) {
    const engine = await escalation.create(context);
    return {
      ...engine,
      decide: (request, view) => engine.decide({ ...request, ask: { tier: "strong", once: false } }, view),
    };
  },
};

async function underCap(
  context: RunContext,
  basis: "requests" | "spend",
): Promise<{
  summary: Row<"adversarial">;
  running: Row<"running_share">[];
  audit: Audit;
  note: string;
  overshot: boolean;
}> {
  const cap = context.settings.share_cap ?? STUDY_CAP;
  const capped = varied(context, { share_cap: cap, share_basis: basis });
  const running: Row<"running_share">[] = [];
  const audit = new Audit(`adversarial-${basis}`);
  const so = { requests: 0, strong: 0, denied: 0, spend: 0, strongSpend: 0, nextSample: 1 };
  const shares = () => ({
    strong_turn_share: so.strong / so.requests,
    strong_spend_share: ratio(so.strongSpend, so.spend),
  });
  const runningShares: Reducer = {
    add({ strong, reason, input, output }) {
      so.requests++;
      so.spend += input + output;
      if (strong) {
        so.strong++;
        so.strongSpend += input + output;
      } else if (reason.startsWith("denied:")) so.denied++;
      if (so.requests < so.nextSample && so.requests < context.trace.timeline.length) return;
      running.push({ basis, request: so.requests, ...shares() });
      so.nextSample = so.requests * SAMPLE_GROWTH;
    },
  };
  const { sessions } = await replayTotals(capped, everyoneAsks, [audit, runningShares]);
  const cacheLoss = sum(sessions, (session) => session.switchLoss);
  const summary = {
    basis,
    requests: so.requests,
    strong: so.strong,
    denied: so.denied,
    ...shares(),
    cost_usd: so.spend,
    switches: sum(sessions, (session) => session.switches),
    cache_loss_usd: cacheLoss,
    forced_strong_turns: sum(sessions, (session) => session.forced.size),
    cap,
    warmup_requests: warmupOf(capped.settings),
  };
  const note =
    `Under a cap of ${percent(cap)} of ${basis}, the strong model takes ${percent(summary.strong_turn_share)} of requests and ${percent(summary.strong_spend_share ?? 0)} of simulated spend. ` +
    `Moving sessions between the models loses ${dollars(cacheLoss)} of cache, or ${percent(ratio(cacheLoss, so.spend) ?? 0)} of the bill.`;
  const reached = basis === "spend" ? summary.strong_spend_share : summary.strong_turn_share;
  return { summary, running, audit, note, overshot: (reached ?? 0) > cap + HELD_WITHIN };
}

function verdictOn(rows: Row<"adversarial">[]): string {
  const [first, second] = rows.filter((row) => (row.strong_spend_share ?? 0) <= row.cap + HELD_WITHIN);
  const which = second ? "either cap" : first ? `only a cap on ${first.basis}` : "neither cap";
  return `When every request asks for the strong model, ${which} keeps that model's share of the bill near the limit.`;
}

export async function runAdversarial(context: RunContext): Promise<Findings> {
  const runs = [await underCap(context, "requests"), await underCap(context, "spend")];
  const answer = [verdictOn(runs.map((run) => run.summary)), ...runs.map((run) => run.note)];
  if (runs.some(({ summary }) => summary.forced_strong_turns !== 0)) {
    answer.push(
      "Turns too large for the cheap model go to the strong one whatever the cap says, and count in these shares.",
    );
  }
  if (runs.some((run) => run.overshot)) {
    answer.push(
      "A cap was exceeded. A cap on requests lets the first few through after each quiet spell. A cap on spend can be over by the cost of one turn.",
    );
  }
  answer.push("Next, to bound the bill rather than the count of requests, set share_basis: spend.");
  return combine({
    answer,
    backing: ["adversarial"],
    warnings: auditWarnings(runs.map((run) => run.audit)),
    tables: {
      adversarial: runs.map((run) => run.summary),
      running_share: runs.flatMap((run) => run.running),
      audit: runs.flatMap((run) => run.audit.rows),
    },
  });
}
