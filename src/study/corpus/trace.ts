import { LRUCache } from "lru-cache";
import type { Config } from "../../config/schema.js";
import { labelOf } from "../../logs/formats/request-log.js";
import { applySizes } from "../../logs/stated-sizes.js";
import { Segmenter } from "../../signals/segmenter.js";
import { Transcript } from "../../signals/transcript.js";
import { entryOf } from "../../support/collections.js";
import { hashKey } from "../../support/hash.js";
import { TraceBuilder } from "../../trace/assemble.js";
import type { CallRecord } from "../../trace/call.js";
import { NO_ASK, SIGNAL_GROUPS } from "../../trace/signals.js";
import type { Trace } from "../../trace/types.js";
import { type GeneratedSession, generateSessions } from "./generate.js";
import { readRecipe } from "./recipe.js";
import type { Recipe } from "./recipe-schema.js";

// A grid comes back to a corpus for each of its seeds. This many turns take about 100 MB.
const TURNS_KEPT = 100_000;

/** Gives the calls that the corpus's request log would, without reading each history again in every request. */
function callsOf({ id: session, label, tools, turns }: GeneratedSession): CallRecord[] {
  let segmenter: Segmenter;
  let transcript: Transcript;
  return turns.map(({ id, time, opens, added, reply, sizes }) => {
    if (opens) {
      segmenter = new Segmenter();
      transcript = new Transcript(tools.length > 0, segmenter);
      segmenter.addTools(tools);
    }
    for (const message of added) transcript.add(message);
    const [prompt, segments] = [transcript.signals(), segmenter.take()];
    transcript.add(reply);
    const call: CallRecord = {
      key: hashKey(session, id),
      session,
      run: null,
      idSource: "explicit",
      format: "request-log",
      time,
      model: "auto",
      usage: null,
      promptTokens: 0,
      outputTokens: null,
      prompt,
      segments,
      reply: transcript.lastReply(false),
      ask: NO_ASK,
      label: labelOf(label),
    };
    applySizes(call, sizes);
    return call;
  });
}

export function traceOfRecipe(recipe: Recipe, config: Config): Trace {
  const builder = new TraceBuilder();
  for (const session of generateSessions(recipe, config.corpus, config.seed)) builder.add(callsOf(session));
  return { ...builder.finish(config), signals: SIGNAL_GROUPS, skippedLines: 0 };
}

const traces = new LRUCache<string, Trace>({
  maxSize: TURNS_KEPT,
  sizeCalculation: ({ turns }) => Math.min(TURNS_KEPT, turns.length),
});

export function corpusTrace(config: Config): Trace {
  const { seed, corpus } = config;
  return entryOf<string, Trace>(traces, JSON.stringify([seed, corpus]), () =>
    traceOfRecipe(readRecipe(corpus.recipe), config),
  );
}
