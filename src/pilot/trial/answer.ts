import { qualitySentence, range, waiting } from "../../analyses/rollout/answer.js";
import { type Comparison, MOST_UNPRICED, type Reason } from "../../analyses/rollout/verdict.js";
import { examples, percent, plural, whole } from "../../support/format.js";
import type { Forecast } from "../forecast.js";

interface Counted {
  name: string;
  sessions: readonly unknown[];
}

function forecastSentence({ saving }: Comparison, forecast: Forecast | null): string {
  const value = forecast?.saving.value ?? null;
  if (forecast === null || value === null)
    return "There is no forecast: it needs sessions of baseline, and an arm that advise can replay on them.";
  const outside = value > (saving?.high ?? Infinity) || value < (saving?.low ?? -Infinity);
  const idle = forecast.idle.length > 0 ? ` In that replay, ${examples(forecast.idle)} changes no call.` : "";
  return `A replay of the control forecasts a saving of ${percent(value)}, which is simulated${outside ? ". It lies outside that interval, so trust the bill" : ", not billed"}.${idle}`;
}

export function trialAnswer(
  comparison: Comparison,
  arm: Counted,
  control: Counted,
  forecast: Forecast | null,
): string[] {
  const { reason, saving, solved } = comparison;
  const empty = [arm, control].filter(({ sessions }) => sessions.length === 0).map(({ name }) => name);
  if (empty.length > 0) return [`No verdict: there is no session yet in ${empty.join(" or ")}.`];
  const verdicts: Partial<Record<Reason, string>> = {
    saves: `Go on: it costs less${solved ? ", and is not shown to solve less" : ", though its quality is unmeasured"}.`,
    "costs more": "Stop: it costs more.",
    "solves less": "Stop: it solves fewer sessions, whatever it saves.",
    "fails more": "Stop: more of its calls fail, whatever it saves.",
    unpriced: `No verdict: over ${percent(MOST_UNPRICED)} of an arm's turns have no price or no usage.`,
  };
  return [
    verdicts[reason] ?? waiting(comparison),
    ...(saving === null
      ? []
      : [
          `The billed saving is ${percent(saving.value)} per session (${range(saving, percent)}), on ${plural(arm.sessions.length, "session")} against ${whole(control.sessions.length)}. The intervals hold however often you look.`,
        ]),
    forecastSentence(comparison, forecast),
    qualitySentence(comparison, "arm"),
  ];
}
