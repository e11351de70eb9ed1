import { join } from "node:path";
import { expect, it } from "vitest";
import { corpusContext } from "../../src/run/corpus.js";
import { readInputs } from "../../src/run/inputs.js";
import { tables } from "../helpers/cli.js";
import { folderWith, ROOT } from "../helpers/files.js";

const stored = (name) => join(ROOT, "test", "compatibility", name);

// The session grows by 1,000 in its first half and by 3,000 in its second, and is halved at 24,000.
const COUNTED = [20_000, 21_000, 24_000, 15_000];

const countedIn = ({ sessions }) => sessions.find(({ label }) => label.archetype === "counted").turns;

it("generates from a recipe of version 1", () => {
  const { trace } = corpusContext({ corpus: { recipe: stored("recipe-v1.yaml") } });
  expect([trace.sessions.length, trace.turns.length]).toEqual([5, 20]);
  expect(countedIn(trace).map(({ request }) => request.promptTokens)).toEqual(COUNTED);
});

it.each(["corpus-v1.jsonl", "trace-v3-corpus.jsonl"])(
  "reads the stated sizes and the labels of %s",
  async (name) => {
    const { trace } = await readInputs([stored(name)], {});
    expect(countedIn(trace).map(({ request, longWrites }) => [request.promptTokens, longWrites])).toEqual(
      COUNTED.map((tokens) => [tokens, true]),
    );
    const hard = trace.sessions.filter(({ label }) => label.needsStrong);
    expect(
      hard.map(({ label, turnCount }) => [label.toTurn - label.fromTurn, turnCount - label.toTurn]),
    ).toEqual([
      [1, 1],
      [1, 1],
    ]);
  },
);

it("runs an experiment of version 1", async () => {
  const found = await tables(["report", "--experiment", stored("experiment-v1.yaml"), "--out", folderWith()]);
  expect(found.claims.map(({ holds }) => holds)).toEqual([true, true, true, true]);
  expect([found.grid, found.sweep, found.ablations, found.break_even].map(({ length }) => length)).toEqual([
    2, 2, 1, 3,
  ]);
});
