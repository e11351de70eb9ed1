import { createHash } from "node:crypto";
import { group } from "d3-array";
import { describe, expect, test } from "vitest";
import { corpusLines } from "../helpers/corpus.js";

const corpus = corpusLines({}, 7);
const sessions = [...group(corpus, (line) => line.headers["X-OrcaRouter-Session-Id"]).values()];
const ofKind = (archetype) => sessions.filter(([first]) => first.label.archetype === archetype);
const lastText = (line) => line.request.messages.at(-1).content;

describe("the corpus", () => {
  test.each([
    ["easy_short", 140, 3, 8],
    ["easy_long", 60, 25, 25],
    ["latent_hard", 100, 5, 14],
    ["hard_from_start", 40, 4, 8],
    ["failure_loop", 60, 7, 11],
  ])("has %s: %i sessions of %i to %i turns", (archetype, count, least, most) => {
    expect(ofKind(archetype)).toHaveLength(count);
    expect(ofKind(archetype).filter(({ length }) => length < least || length > most)).toEqual([]);
  });

  test("has the study's 3,968 turns, in time order and under 5 minutes apart", () => {
    expect(corpus).toHaveLength(3968);
    expect(corpus.map((line) => line.timestamp)).toEqual(corpus.map((line) => line.timestamp).sort());
    const gaps = sessions.flatMap((turns) =>
      turns.slice(1).map((turn, i) => Date.parse(turn.timestamp) - Date.parse(turns[i].timestamp)),
    );
    expect(Math.max(...gaps)).toBeLessThan(300_000);
  });

  test("each request holds the one before it, its reply and an answer to each call", () => {
    for (const turns of ofKind("failure_loop")) {
      for (const [i, { request }] of turns.slice(1).entries()) {
        const reply = turns[i].response.choices[0].message;
        const before = [...turns[i].request.messages, reply];
        expect(request.messages.slice(0, before.length)).toEqual(before);
        expect(request.messages.slice(before.length, -1).map((m) => m.tool_call_id)).toEqual(
          reply.tool_calls.map((call) => call.id),
        );
        expect(request.tools).toHaveLength(2);
      }
    }
  });

  test("is the same for a seed and differs between seeds", () => {
    const texts = (seed) => corpusLines({}, seed).map(lastText).join();
    expect(texts(7) === corpus.map(lastText).join()).toBe(true);
    expect(texts(8) === corpus.map(lastText).join()).toBe(false);
  });

  test("without pastes loses the pastes of the 855 hard turns, and nothing else", () => {
    const bare = corpusLines({ pastes: false }, 7).map(lastText);
    expect(corpus.every((line, i) => lastText(line).startsWith(bare[i]))).toBe(true);
    expect(corpus.filter((line, i) => lastText(line) !== bare[i])).toHaveLength(855);
  });

  test("has the bytes that release 0.2.0 wrote, with every dial at its default", () => {
    const hash = createHash("sha256");
    for (const line of corpusLines()) hash.update(`${JSON.stringify(line)}\n`);
    expect(hash.digest("hex")).toBe("f768f9a11b889463d75106e8b5eba7268e45cf14522c55b5eb71c116e6c3205f");
  });

  test("leaves no slot unfilled", () => {
    const texts = corpus.flatMap((line) => [lastText(line), JSON.stringify(line.response)]);
    expect(texts.filter((text) => /<[\w*-]+>/.test(text))).toEqual([]);
  });
});
