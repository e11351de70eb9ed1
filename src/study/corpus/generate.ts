import { sum } from "d3-array";
import type { StatedSizes } from "../../logs/stated-sizes.js";
import { readPrompt } from "../../messages/index.js";
import type { AssistantMessage, Message } from "../../messages/types.js";
import { TokenCounter } from "../../signals/tokens.js";
import { Rng } from "../../stats/rng.js";
import type { JsonObject } from "../../support/json.js";
import { type Dials, planSessions, type SessionPlan } from "./plan.js";
import type { Phase, Recipe, TurnRecipe } from "./recipe-schema.js";
import { SessionSizes } from "./sizes.js";
import { Writer } from "./writer.js";

interface GeneratedTurn {
  id: string;
  time: number;
  /** The prompt starts afresh with this turn's messages: it is the first, or follows a compaction. */
  opens: boolean;
  /** The messages since the last reply, and the turn's own reply, as a chat request spells them. */
  logged: { added: JsonObject[]; reply: JsonObject };
  added: Message[];
  reply: AssistantMessage;
  sizes: StatedSizes;
}

export interface GeneratedSession extends Pick<SessionPlan, "id" | "label"> {
  tools: JsonObject[];
  isPadded: boolean;
  turns: GeneratedTurn[];
}

const [GO_ON, SUMMARY] = ["Go on.", "A summary of the work so far."];

// Most dials leave the text as it is, so all corpora share the counts of its tokens.
const counter = new TokenCounter();

function toolDefinition({ name, description, arguments: names }: Recipe["tools"][number]): JsonObject {
  const properties = Object.fromEntries(names.map((argument) => [argument, { type: "string" }]));
  return {
    type: "function",
    function: { name, description, parameters: { type: "object", properties, required: names } },
  };
}

/** Writes a turn's reply and the results of its tool calls. */
function exchange(turn: TurnRecipe, writer: Writer, requestId: string): [JsonObject, ...JsonObject[]] {
  const calls = turn.calls.map(({ tool, arguments: own, result }, index) => {
    const id = `call-${requestId}-${index}`;
    const filled = Object.entries(own).map(([name, text]) => [name, writer.fill(text)]);
    const call = { name: tool, arguments: JSON.stringify(Object.fromEntries(filled)) };
    return {
      call: { id, type: "function", function: call },
      result: { role: "tool", tool_call_id: id, content: writer.fill(result) },
    };
  });
  const toolCalls = calls.length > 0 && { tool_calls: calls.map(({ call }) => call) };
  const reply = { role: "assistant", content: writer.fill(turn.reply), ...toolCalls };
  return [reply, ...calls.map(({ result }) => result)];
}

const drawnKind = (kind: Phase["kind"], rng: Rng): string =>
  typeof kind === "string"
    ? kind
    : rng.weighted(Object.entries(kind).map(([name, weight]) => ({ name, weight }))).name;

function sessionOf(plan: SessionPlan, recipe: Recipe, dials: Dials, seed: number): GeneratedSession {
  const rng = new Rng(seed, plan.id);
  const fixed = new Map<string, string>();
  const writer = new Writer(recipe.phrases, rng, fixed);
  // Pastes have their own draws, so that turning them off leaves every other word and time the same.
  const paster = new Writer(recipe.phrases, new Rng(seed, plan.id, "pastes"), fixed);
  for (const name of recipe.per_session) fixed.set(name, writer.fill(`<${name}>`));

  const tools = recipe.tools.map(toolDefinition);
  const sizes = new SessionSizes(plan, dials, new Rng(seed, plan.id, "sizes"));
  const system = { role: "system", content: writer.fill(recipe.system) };
  let time = Date.parse(recipe.start) + 1000 * rng.between([0, 60 * recipe.sessions_start_within_minutes]);
  let results: JsonObject[] = [];

  const turns = plan.turns.map(({ kind, idleMinutes }, index): GeneratedTurn => {
    const turn = recipe.turns[drawnKind(kind, rng)] as TurnRecipe;
    const id = `${plan.id}-${index + 1}`;
    const compacts = sizes.compacts();
    const opening = compacts
      ? [system, { role: "user", content: `${SUMMARY} (${index})` }]
      : index === 0
        ? [system]
        : null;
    const paste = dials.pastes && turn.pastes.length > 0 ? paster.paste(turn.pastes) : "";
    const said = turn.user ?? (results.length === 0 || paste ? GO_ON : null);
    const user = said === null ? [] : [{ role: "user", content: writer.fill(said) + paste }];
    const [reply, ...answered] = exchange(turn, writer, id);
    const logged = { added: [...(opening ?? results), ...user], reply };
    results = answered;
    time += 1000 * (rng.between(recipe.seconds_between_turns) + Math.round(60 * idleMinutes));

    const added = readPrompt({ messages: [...logged.added, reply] })?.messages ?? [];
    const message = added.pop() as AssistantMessage;
    const stated = sizes.next({
      newTokens: () =>
        counter.prompt({
          messages: added,
          tools: index === 0 && tools.length > 0 ? JSON.stringify(tools) : "",
        }),
      newBytes: sum(added, ({ text }) => text.length),
      replyTokens: () => counter.message(message),
    });
    return { id, time, opens: opening !== null, logged, added, reply: message, sizes: stated };
  });
  return { id: plan.id, label: plan.label, tools, isPadded: sizes.isPadded, turns };
}

/** Writes one session at a time, so that a large corpus never holds all of its text. */
export function* generateSessions(recipe: Recipe, dials: Dials, seed: number): Generator<GeneratedSession> {
  for (const plan of planSessions(recipe, dials, seed)) yield sessionOf(plan, recipe, dials, seed);
}
