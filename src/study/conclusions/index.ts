import { flatten, type Layer, merge, settingLayer } from "../../config/layers.js";
import type { RunContext } from "../../run/context.js";
import { corpusContext, withRecipeSettings } from "../../run/corpus.js";
import { mapOnThreads, type Progress, threadsFor } from "../../run/threads.js";
import { InputError } from "../../support/errors.js";
import { plural } from "../../support/format.js";
import { lastPartOf } from "../../support/private-paths.js";
import { CONCLUSIONS, type Conclusion, STUDY_TRAFFIC } from "../../tables/conclusions.js";
import { combine, type Findings, type Tables } from "../../tables/findings.js";
import type { ConclusionsPlan } from "../experiment/file.js";
import { measurer } from "../likeness/measures.js";
import { bestPolicyOn } from "./best-policy.js";
import { breakEvenOn } from "./break-even.js";
import { checksOf } from "./checks.js";
import { conclusionRows } from "./ranges.js";
import { meanReadings } from "./readings.js";
import { verdictOf } from "./verdict.js";

/** One piece of work, on the corpus that these settings give. */
type Job = { own: Layer; traffic: string } & (
  | { work: "checks"; seeds: number; dial: string; value: number; isPublic: boolean }
  | { work: "best" | "break_even" }
);

export async function tablesOfJob(_: RunContext, job: Job): Promise<Tables> {
  const context = corpusContext(job.own);
  if (job.work !== "checks")
    return job.work === "best"
      ? { best_policies: [await bestPolicyOn(context)] }
      : { break_even: [await breakEvenOn(context, job.traffic)] };
  const { traffic, dial, value, isPublic } = job;
  const checks = Object.entries(checksOf(await meanReadings(context, job.seeds)));
  return {
    conclusion_points: checks.map(([claim, check]) => ({
      traffic,
      dial,
      value,
      public: isPublic,
      claim: claim as Conclusion,
      ...check,
    })),
  };
}

async function jobsOf({ own, settings }: RunContext, plan: ConclusionsPlan, seeds: number): Promise<Job[]> {
  // The public traffic comes with its own models and costs, so it takes only the seed of this run.
  const fitted = withRecipeSettings({
    seed: settings.seed,
    corpus: { recipe: plan.public_recipe, sessions: plan.public_sessions },
  });
  const measures = (await measurer(corpusContext(fitted)))();
  const traffic = (lastPartOf(plan.public_recipe) ?? "public").replace(/\.ya?ml$/, "");
  const onPublic = plan.public_overlaps.flatMap((overlap): Job[] => {
    const place = { own: merge(fitted, { corpus: { overlap } }), traffic };
    return [
      { ...place, work: "best" },
      {
        ...place,
        work: "checks",
        seeds,
        dial: "corpus.overlap",
        value: overlap,
        isPublic: overlap === plan.dials["corpus.overlap"]?.public,
      },
    ];
  });
  const alongDials = Object.entries(plan.dials).flatMap(([dial, { values, public: given, with: under }]) => {
    const measured = typeof given === "string" ? measures[given] : given;
    const mark = measured == null ? null : Number(measured.toPrecision(2));
    return [...new Set([...values, mark ?? []].flat())]
      .sort((a, b) => a - b)
      .map(
        (value): Job => ({
          own: merge(own, under, settingLayer(dial, value)),
          traffic: STUDY_TRAFFIC,
          work: "checks",
          seeds,
          dial,
          value,
          isPublic: value === mark,
        }),
      );
  });
  const pairs = [{}, ...plan.other_cheap_models.map((cheap) => ({ cheap }))];
  return [
    ...onPublic,
    { own, traffic: STUDY_TRAFFIC, work: "break_even" },
    ...pairs.map((pair): Job => ({ own: merge(fitted, pair), traffic, work: "break_even" })),
    ...alongDials,
  ];
}

const NOTES: Findings["notes"] = {
  conclusions: [
    ...Object.values(CONCLUSIONS).map(
      ({ short, claim, test }) => `${short} is the claim that ${claim}. ${test}`,
    ),
    "Each dial moves by itself. A figure near its bound may fall on either side of it by chance, so the ends of a range are rough. Overlap moves the labels and not the text, so it cannot move a claim about cost alone. The public logs' marks are read off their recipe. They have no labels, so their overlap is assumed, and how late they turn hard is unknown.",
  ],
  best_policies: [
    "Each built-in policy runs at its default settings. The leader is chosen on one seed, and scored here on the next. The hard stretches are planted in the study's own text, which at a low overlap favours the policies that read the score.",
  ],
  break_even: [
    "The multiple scales the cheap model's bill. Real extra turns also lengthen the prompt, so fewer of them would do. What it used on public benchmarks is their measured cost ratio, over the ratio at equal usage here.",
  ],
};

/** Checks the study's conclusions along each dial, and on traffic that is fitted to the public logs. */
export async function runConclusions(
  context: RunContext,
  plan: ConclusionsPlan,
  seeds: number,
  onProgress?: Progress,
): Promise<Findings> {
  if (context.source !== "corpus")
    throw new InputError("conclusions are checked on the corpus; leave out the input");
  const jobs = await jobsOf(context, plan, seeds);
  const parts = await mapOnThreads(
    context,
    [import.meta.url, tablesOfJob],
    jobs,
    threadsFor(context, Infinity),
    { onProgress },
  );
  const found = parts.flatMap((part) => part.conclusion_points ?? []);
  const points = [
    ...found.filter(({ traffic }) => traffic === STUDY_TRAFFIC),
    ...found.filter(({ traffic }) => traffic !== STUDY_TRAFFIC),
  ];
  const tables = {
    conclusions: conclusionRows(points),
    conclusion_points: points,
    best_policies: parts.flatMap((part) => part.best_policies ?? []),
    break_even: parts.flatMap((part) => part.break_even ?? []),
  };
  const held = Object.entries(plan.dials).flatMap(([dial, own]) =>
    flatten(own.with).map(([setting, value]) => `While ${dial} moves, ${setting} is ${value}.`),
  );
  return combine(
    { answer: verdictOf(tables), backing: ["best_policies", "break_even"], tables, notes: NOTES },
    { notes: { conclusions: [`Each figure is a mean over ${plural(seeds, "seed")}.`, ...held] } },
  );
}
