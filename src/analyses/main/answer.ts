import { isDeepStrictEqual } from "node:util";
import { greatest } from "d3-array";
import { configSchema } from "../../config/schema.js";
import { isReviewSample } from "../../labels/kinds.js";
import type { PolicyDefinition } from "../../routing/policies/definition.js";
import { escalation } from "../../routing/policies/escalation.js";
import type { RunContext } from "../../run/context.js";
import { dollars, percent, plural, withRange } from "../../support/format.js";
import { combine, type Findings, type Row, type Tables } from "../../tables/findings.js";
import { describeDisagreement } from "../evidence/index.js";
import { crossesProviders, providerWarning } from "../input/caveats.js";
import { describeFittedUsage, fittedUsage } from "../input/fitted-usage.js";
import { missingBillFindings } from "../input/missing-bill.js";
import { statedBill } from "../input/price-caveats.js";
import { upperBoundWarning } from "../input/what-if.js";
import { describeVerdict } from "../quality/rivals.js";

/** Picks, among the policies asked for, the one with the surest lead over chance, or else the first. */
function headlineOf(asked: PolicyDefinition[], { comparisons = [] }: Tables): string {
  const names = asked.filter(({ yardstick }) => !yardstick).map(({ name }) => name);
  const judged = comparisons.filter(({ policy }) => names.includes(policy));
  const best = greatest(judged, (row) => row.over_random_low ?? -Infinity);
  return best?.policy ?? (names.includes(escalation.name) ? escalation.name : (names[0] ?? escalation.name));
}

function corpusOrigin({ settings: { corpus } }: RunContext): string {
  if (corpus.recipe !== null) return "generated from a recipe whose labels are assumed";
  const isStudy = isDeepStrictEqual(corpus, configSchema.shape.corpus.parse({}));
  return isStudy
    ? "fitted to the study's published totals"
    : "made like the study's but for the dials that you set";
}

class MainAnswer {
  private readonly row: Row<"policies">;
  private readonly comparison: Row<"comparisons"> | undefined;
  private readonly disagreement: string | null;

  constructor(
    private readonly context: RunContext,
    private readonly tables: Tables,
    private readonly policy: string,
  ) {
    this.row = this.rowOf(policy) as Row<"policies">;
    this.comparison = tables.comparisons?.find((row) => row.policy === policy);
    const replayed = this.rowOf("cheap")?.cost_over_strong ?? null;
    // The user's own pilot outranks public runs on other tasks.
    const piloted = fittedUsage(context)?.complete ?? false;
    this.disagreement =
      replayed === null || piloted ? null : describeDisagreement(tables.evidence ?? [], replayed);
  }

  /** `missing` says what the bill lacks, and so follows the bill. */
  sentences(missing: string[]): string[] {
    return [
      this.verdict(),
      this.cost(),
      this.bill(),
      ...missing,
      this.quality(),
      this.caveats(),
      this.next(),
    ].filter((entry) => entry !== "");
  }

  private lead(): "unmeasured" | "none" | "over random" | "over both" {
    if (this.comparison === undefined) return "unmeasured";
    if (this.comparison.against_random !== "better") return "none";
    return (this.comparison.against_after_turn ?? "better") === "better" ? "over both" : "over random";
  }

  private verdict(): string {
    const [policy, lead] = [`the ${this.policy} policy`, this.lead()];
    const result = {
      unmeasured: "could not be judged against chance",
      none: "is not shown to beat chance",
      "over random": "beats chance, but is not shown to beat a simpler rule",
      "over both": "does better than chance",
    }[lead];
    if (this.context.source === "corpus") return `On the synthetic corpus, ${policy} ${result}.`;
    if (this.disagreement !== null || lead === "none") return `Do not ship ${policy} on this evidence.`;
    if (lead === "unmeasured")
      return `These logs show what ${policy} would cost, but not whether it is safe to ship.`;
    return `On these logs, ${policy} ${result}.`;
  }

  private rowOf(policy: string): Row<"policies"> | undefined {
    return this.tables.policies?.find((row) => row.policy === policy);
  }

  private unbilledTurns(): number {
    return this.context.trace.turns.length - (this.tables.calibration?.at(-1)?.turns ?? 0);
  }

  private bill(): string {
    const { source, settings, trace } = this.context;
    const sessions = plural(trace.sessions.length, "session");
    const billed = this.rowOf("as-logged")?.cost_usd ?? null;
    const always = (tier: "cheap" | "strong"): string =>
      `${dollars(this.rowOf(tier)?.cost_usd ?? 0)} always on ${settings[tier]}`;
    const ends = `a simulated ${always("cheap")} and ${always("strong")}`;
    if (source === "corpus")
      return `The corpus has ${sessions}, ${corpusOrigin(this.context)}. They would cost ${ends}.`;
    if (billed === null)
      return `The logs (${sessions}) hold no bill that can be priced. They would cost ${ends}.`;
    const stated = statedBill(this.context);
    const unbilled = this.unbilledTurns() - stated.turns;
    const part = unbilled > 0 ? `, leaving out ${plural(unbilled, "turn")} with no usage or price` : "";
    const listed = `${dollars(billed - stated.cost)} in billed tokens at list prices`;
    const own = `${dollars(stated.cost)} as the logs state it, for models with no list price`;
    const mixed = this.tables.calibration ? `${dollars(billed)}: ${listed}, and ${own}` : own;
    return `The logs (${sessions}) cost ${stated.turns > 0 ? mixed : listed}${part}. They would cost ${ends}.`;
  }

  private cost(): string {
    const { cost_usd, saving, saving_low, saving_high, cost_over_strong, strong_turn_share } = this.row;
    const range = this.tables.intervals?.find(
      (row) => row.policy === this.policy && row.metric === "cost_usd",
    );
    const does =
      this.row.sessions_escalated === 0
        ? "It never chooses the strong model."
        : `It sends ${percent(strong_turn_share ?? 0)} of turns to the strong model.`;
    if (saving === null)
      return `It would cost a simulated ${withRange(dollars, cost_usd ?? 0, range?.low, range?.high)}, or ${percent(cost_over_strong ?? 0)} of the cost of always using the strong model. ${does}`;
    const against =
      saving >= 0
        ? `a saving of ${withRange(percent, saving, saving_low, saving_high)}`
        : `a rise of ${withRange(percent, -saving, saving_high && -saving_high, saving_low && -saving_low)}`;
    const over = this.unbilledTurns() > 0 ? ", counting only the turns that were billed" : "";
    return `It would cost a simulated ${dollars(cost_usd ?? 0)}. That is ${against} on the simulated bill${over}. ${does}`;
  }

  private quality(): string {
    const {
      hard_turn_coverage: coverage,
      catch_rate: caught,
      false_alarm_rate: alarms,
      precision,
    } = this.row;
    if (this.comparison === undefined) {
      if (isReviewSample(this.context.trace) && precision !== null)
        return `By your review, ${percent(precision)} of the sessions that the policy escalates needed it. A review cannot show what the policy misses.`;
      return "What the policy would miss was not measured. That needs labels for both hard and easy sessions.";
    }
    const finds =
      coverage === null
        ? `catches ${percent(caught ?? 0)} of the sessions that needed the strong model`
        : `covers ${percent(coverage)} of hard turns`;
    const raises = alarms === null ? "" : `, and escalates ${percent(alarms)} of the easy sessions`;
    const judged = this.tables.comparisons?.length ?? 0;
    const picked =
      judged > 2 ? ` It was picked as the best of ${judged} on these same sessions, which flatters it.` : "";
    return `By the labels, the policy ${finds}${raises}. ${describeVerdict(this.comparison)}${picked}`;
  }

  private assumption(): string[] {
    const { settings, pricing } = this.context;
    const unseen = upperBoundWarning(this.context).length > 0;
    const breakEven = this.row.break_even_usage;
    const gone =
      breakEven === null
        ? []
        : [`This policy's saving is gone if that model uses ${breakEven.toFixed(2)} times as much.`];
    const fitted = fittedUsage(this.context);
    if (fitted !== null) {
      const failures = [`No saving allows for tasks that ${settings.cheap} would fail.`, ...gone];
      return [describeFittedUsage(fitted), ...(unseen ? failures : [])];
    }
    if (!unseen && this.disagreement === null) return [];
    const scaled = [settings.cheap, settings.strong].some((name) => {
      const { outputMultiplier, turnsMultiplier, tokenRatio } = pricing.models.get(name).whatIf;
      return [outputMultiplier, turnsMultiplier, tokenRatio].some((factor) => factor !== 1);
    });
    const usage = scaled
      ? `that ${settings.cheap} would do the same work with the usage factors in your settings`
      : `equal usage: that ${settings.cheap} would do the same work in as many turns and tokens`;
    return [
      ...(unseen ? ["Each saving is an upper bound."] : []),
      `The replay assumes ${usage}.`,
      ...(breakEven === null ? ["These logs cannot show whether it would."] : gone),
      ...(this.disagreement === null ? [] : [this.disagreement]),
    ];
  }

  private caveats(): string {
    const { settings, source } = this.context;
    const forced = this.row.forced_strong_turns ?? 0;
    return [
      ...this.assumption(),
      forced > 0 &&
        `${plural(forced, "turn")} did not fit the window of ${settings.cheap}, and had to go to the strong model.`,
      source === "logs" &&
        crossesProviders(this.context) &&
        "The two models are from different providers, so tool calls and thinking blocks may not survive a switch.",
    ]
      .filter((sentence) => sentence !== false)
      .join(" ");
  }

  private next(): string {
    const { policy, context } = this;
    if (context.source === "corpus")
      return "Next, try your own logs: orca-replay main LOGS --cheap MODEL --strong MODEL";
    if (this.disagreement !== null)
      return "Next, run a pilot of about 30 of your tasks on both models, and give the outcomes to orca-replay compare.";
    const more = context.settings.policy.includes("all")
      ? ""
      : ", or try the other policies with --policy all";
    return {
      unmeasured:
        "Next, mark which sessions needed the strong model, and pass that file as --labels. To get a file to fill in, add --review FILE.",
      none: `Next, label more sessions${more}.`,
      "over random": `Next, try the simpler rule on the same inputs: orca-replay tune --policy after-turn --policy ${policy}`,
      "over both": `Next, check it on held-out sessions of the same inputs: orca-replay tune --policy ${policy}`,
    }[this.lead()];
  }
}

export function mainAnswer(
  context: RunContext,
  asked: PolicyDefinition[],
  tables: Tables,
): Partial<Findings> {
  const missing = missingBillFindings(context);
  const answer = new MainAnswer(context, tables, headlineOf(asked, tables)).sentences(missing.answer ?? []);
  return combine({ answer }, missing, {
    backing: ["policies", "comparisons", ...(tables.evidence ? (["evidence"] as const) : [])],
    answered: [...providerWarning(context), ...upperBoundWarning(context, tables.policies)],
  });
}
