import { DEFAULT_MODELS } from "../../config/ladder.js";
import { labelKind } from "../../labels/kinds.js";
import type { RunContext } from "../../run/context.js";
import { count } from "../../support/collections.js";
import { examples, plural, whole } from "../../support/format.js";
import { censusOf } from "../../trace/census.js";
import { fittedUsage } from "./fitted-usage.js";
import { priceWarnings } from "./price-caveats.js";
import { periodDays } from "./summary.js";

// A caveat is what a reader must know before acting on the dollars. It returns no sentence if it does not apply.
type Caveat = (context: RunContext) => string[];

const modelChoice: Caveat = ({ settings, own, pricing }) => {
  const [cheap, strong] = [pricing.models.get(settings.cheap), pricing.models.get(settings.strong)];
  const chosen = ["cheap", "strong", "ladder", "allowed_models", "strong_pool"].some((key) => key in own);
  return [
    ...(chosen
      ? []
      : [
          `The models are the defaults, ${DEFAULT_MODELS.cheap} and ${DEFAULT_MODELS.strong}. Choose yours with --cheap and --strong.`,
        ]),
    ...(pricing.listRates(cheap).input > pricing.listRates(strong).input
      ? [`The cheap model, ${cheap.name}, costs more than the strong one.`]
      : []),
  ];
};

export const crossesProviders = ({ settings, pricing }: RunContext): boolean =>
  pricing.models.get(settings.cheap).provider !== pricing.models.get(settings.strong).provider;

export const providerWarning: Caveat = (context) =>
  crossesProviders(context)
    ? [
        `${context.settings.cheap} and ${context.settings.strong} are from different providers: thinking blocks and tool-call ids may not survive a switch.`,
      ]
    : [];

/** The simulator learns only of the providers that the logs used, and gives any other its usual cache. */
const assumedCache: Caveat = ({ trace, settings, pricing }) => {
  const { name, provider, cache } = pricing.models.get(settings.cheap);
  if (cache.ownHitRate || settings.cost_model === "report") return [];
  const { largestLaterPrompt, tokens, groups } = censusOf(trace);
  const isKnown = groups.some(({ first }) => pricing.billedModel(first)?.provider === provider);
  if (largestLaterPrompt < cache.minPrefix || tokens.cacheRead > 0 || isKnown) return [];
  return [
    `The logs show no cache reads, but ${name} is assumed to cache as its provider usually does, so its saving includes that of caching. Set cache.${provider}.hit_rate to 0 to compare the models alone.`,
  ];
};

const assumedNumbers: Caveat = ({ trace, settings }) => {
  const { untimed, billed, promptless, replyless, textless } = censusOf(trace);
  const counted = trace.turns.length - billed;
  return [
    untimed > 0 &&
      `No time is logged for ${plural(untimed, "turn")}, so turns are assumed ${settings.turn_gap_seconds} seconds apart. Set turn_gap_seconds to change that.`,
    counted > 0 &&
      `No usage is logged for ${plural(counted, "turn")}, so their tokens were counted from the text with the o200k tokenizer.`,
    promptless > 0 &&
      `The usage of ${plural(promptless, "turn")} has no prompt tokens, so every cost here leaves out that input.`,
    textless > 0 &&
      `No text is logged for ${plural(textless, "turn")}, so no policy sees a reason to escalate there, and savings are too high.`,
    replyless > 0 &&
      `No reply is logged for ${plural(replyless, "turn")}, so ${whole(settings.output_tokens)} output tokens are assumed for each. Set output_tokens to change that.`,
  ].filter((line) => line !== false);
};

export const shortSpanNote: Caveat = ({ trace, source }) => {
  const days = source === "corpus" ? 0 : (periodDays(trace) ?? 0);
  return days > 0 && days < 1
    ? ["The logs span less than a day, so the cost per 30 days is a long extrapolation."]
    : [];
};

const partialLabels: Caveat = ({ trace }) => {
  const unlabelled = count(trace.sessions, ({ label }) => label === null);
  if (labelKind(trace) === "none" || unlabelled === 0) return [];
  return [
    `No label for ${whole(unlabelled)} of ${plural(trace.sessions.length, "session")}. They count towards cost, but not towards quality.`,
  ];
};

const idleUsageFactors: Caveat = (context) =>
  Object.keys(context.settings.usage_factors).length > 0 && fittedUsage(context) === null
    ? [
        `The usage factors scale no turn. They must cover both a logged model and a model being priced, but they are for ${examples(Object.keys(context.settings.usage_factors), 5)}.`,
      ]
    : [];

export function inputWarnings(context: RunContext): string[] {
  if (context.source === "corpus") return [];
  return [
    modelChoice,
    providerWarning,
    priceWarnings,
    assumedCache,
    assumedNumbers,
    partialLabels,
    idleUsageFactors,
  ].flatMap((caveat) => caveat(context));
}
