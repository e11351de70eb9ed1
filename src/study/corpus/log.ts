import type { Config } from "../../config/schema.js";
import type { JsonObject } from "../../support/json.js";
import { generateSessions } from "./generate.js";
import { readRecipe } from "./recipe.js";

/** The corpus as the lines of a request log, in time order. Each line repeats its history, so it is made when it is due. */
export function* corpusLog({ corpus, seed }: Pick<Config, "corpus" | "seed">): Generator<JsonObject> {
  const turns = [...generateSessions(readRecipe(corpus.recipe), corpus, seed)].flatMap(
    ({ turns, ...session }) => {
      const state = { ...session, history: [] as JsonObject[] };
      return turns.map(({ id, time, opens, logged, sizes }) => ({
        id,
        time,
        opens,
        logged,
        sizes,
        session: state,
      }));
    },
  );
  for (const { id, time, opens, logged, sizes, session } of turns.sort((a, b) => a.time - b.time)) {
    const messages = [...(opens ? [] : session.history), ...logged.added];
    const message = logged.reply;
    session.history = [...messages, message];
    yield {
      timestamp: new Date(time).toISOString(),
      request_id: id,
      status: 200,
      headers: { "X-OrcaRouter-Session-Id": session.id },
      request: { model: "auto", messages, tools: session.tools },
      response: { choices: [{ message, finish_reason: message.tool_calls ? "tool_calls" : "stop" }] },
      label: session.label,
      ...(session.isPadded && { sizes }),
    };
  }
}
