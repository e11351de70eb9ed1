import { sum } from "d3-array";
import { describe, expect, test } from "vitest";
import { inputRow } from "../../src/analyses/input/summary.js";
import { runComparison } from "../../src/analyses/main/index.js";
import { runMain } from "../../src/analyses/main/replays.js";
import { POLICIES } from "../../src/routing/policies/index.js";
import { corpusContext } from "../../src/run/corpus.js";
import { readInputs } from "../../src/run/inputs.js";
import { isHardTurn } from "../../src/trace/label.js";
import { byKey, expectRefusal, json, tables } from "../helpers/cli.js";
import { corpusLines, recipeWith, sameSessions } from "../helpers/corpus.js";
import { fileWith, jsonl } from "../helpers/files.js";

const traceOf = (corpus) => corpusContext({ corpus: { sessions: 40, ...corpus } }).trace;
const policiesOn = async (own) => byKey((await runMain(corpusContext(own))).tables.policies, "policy");

test("another number of sessions keeps the mix: a tenth is 14, 6, 10, 4 and 6", () => {
  const kinds = traceOf({}).sessions.map(({ label }) => label.archetype);
  const mix = ["easy_short", "easy_long", "latent_hard", "hard_from_start", "failure_loop"];
  expect(mix.map((kind) => kinds.filter((own) => own === kind).length)).toEqual([14, 6, 10, 4, 6]);
  for (const sessions of [1, 7, 401]) expect(traceOf({ sessions }).sessions).toHaveLength(sessions);
});

describe("padding", () => {
  const plain = traceOf({});

  test("an opening is in every prompt, and a tool result in every later one", () => {
    const added = (corpus) => inputRow(traceOf(corpus)).prompt_tokens - inputRow(plain).prompt_tokens;
    expect(added({ opening_tokens: 30_000 })).toBe(30_000 * plain.turns.length);
    const rereads = sum(plain.sessions, ({ turnCount: n }) => (n * (n - 1)) / 2);
    expect(added({ tool_result_tokens: 1000 })).toBe(1000 * rereads);
  });

  test("a tool result is part of what the score reads, and an opening is not", () => {
    const padded = traceOf({ opening_tokens: 500, tool_result_tokens: 1000 });
    const more = (turn) =>
      padded.sessions[0].turns[turn].request.delta.bytes - plain.sessions[0].turns[turn].request.delta.bytes;
    expect([more(0), more(1)]).toEqual([0, 4000]);
  });

  test("is a count, and is never written", () => {
    const lines = corpusLines({ sessions: 10, opening_tokens: 1_000_000, tool_result_tokens: 50_000 });
    expect(lines.map(({ sizes: _, ...line }) => line)).toEqual(corpusLines({ sessions: 10 }));
    expect(lines[0].sizes.prompt_tokens).toBeGreaterThan(1_000_000);
  });
});

test.each([
  {},
  { opening_tokens: 9000, tool_result_tokens: 700, idle_share: 0.3, overlap: 0.5, easy_turns_before: 2 },
  { recipe: "claude-code", sessions: 25 },
])("the corpus's log is read as the same turns that are replayed, under %j", async (corpus) => {
  const { trace } = await readInputs([fileWith(jsonl(corpusLines({ sessions: 40, ...corpus })))], {});
  const contents = ({ sessions, turns, store }) => ({
    labels: sessions.map(({ id, label }) => [id, label]),
    turns: [...turns].map(({ row, ...turn }) => [turn, store.segments(row)]),
  });
  expect(contents(traceOf(corpus))).toEqual(contents(trace));
});

describe("idle gaps", () => {
  test("come at the share and the length that are set", () => {
    const gaps = traceOf({
      sessions: 400,
      idle_share: 0.25,
      idle_minutes: 90,
      easy_turns_after: 0,
    }).sessions.flatMap(({ turns }) =>
      turns.slice(1).map((turn, i) => (turn.request.time - turns[i].request.time) / 1000),
    );
    const long = gaps.filter((gap) => gap > 200);
    expect(long.length / gaps.length).toBeCloseTo(0.25, 1);
    expect(long.filter((gap) => gap < 5415 || gap > 5600)).toEqual([]);
  });

  test("lose the cache, so that a pin saves nothing when every turn follows one", async () => {
    const rows = await policiesOn({ corpus: { sessions: 40, idle_share: 1 } });
    expect(rows.strong.cost_usd).toBeCloseTo(rows["strong-unpinned"].cost_usd, 9);
  });

  test("bring sessions down a tier, which never happens without them", async () => {
    const downs = async (corpus) =>
      (await runMain(corpusContext({ corpus }))).tables.audit.filter(({ event }) => event === "de_escalated")
        .length;
    expect(await downs({})).toBe(0);
    expect(await downs({ idle_share: 0.3 })).toBeGreaterThan(20);
  });
});

describe("a hard stretch with easy turns on both sides", () => {
  const recipe = recipeWith([sameSessions(5, [["hard", 4, true]])]);
  const corpus = { recipe, easy_turns_before: 3, easy_turns_after: 5 };

  test("is labelled from its first turn to its last", () => {
    expect(corpusLines(corpus)[0].label).toMatchObject({ from_turn: 4, to_turn: 7 });
  });

  // Turns 4 to 7 of 12 are hard. Escalation waits for two of them, and so starts at turn 5.
  test.each([
    [null, 8 / 12],
    [0, 3 / 12],
  ])("with come_down_idle_minutes at %s, a share of %f is served strong", async (minutes, share) => {
    const { escalation } = await policiesOn({
      corpus,
      delta_threshold: 0.5,
      t1: 0.4,
      come_down_idle_minutes: minutes,
    });
    expect(escalation.hard_turn_coverage).toBe(3 / 4);
    expect(escalation.strong_turn_share).toBeCloseTo(share, 9);
  });
});

describe("overlap", () => {
  test("deals the labels of that share of the sessions again, and changes no text", () => {
    const [plain, mixed] = [corpusLines(), corpusLines({ overlap: 0.5 })];
    expect(mixed.map(({ request }) => request.messages.at(-1))).toEqual(
      plain.map(({ request }) => request.messages.at(-1)),
    );
    const firsts = (lines) =>
      lines.filter(({ request_id }) => request_id.endsWith("-1")).map(({ label }) => label.needs_strong);
    const [before, after] = [firsts(plain), firsts(mixed)];
    expect(sum(after)).toBe(200);
    // Half of the 200 sessions that are dealt again get the other kind of label.
    expect(Math.abs(before.filter((hard, i) => hard !== after[i]).length - 100)).toBeLessThan(20);
  });

  test.each([1, 2, 3])(
    "at 1, no policy beats a tuned after-turn or tells hard from easy, on seed %i",
    async (seed) => {
      const { tables } = await runComparison(corpusContext({ seed, corpus: { overlap: 1 } }), [...POLICIES]);
      expect(tables.comparisons.length).toBeGreaterThan(8);
      expect(tables.comparisons.filter((row) => row.against_after_turn === "better")).toEqual([]);
      // Three standard errors, with 200 sessions of each kind.
      expect(Math.abs(byKey(tables.policies, "policy").escalation.separation)).toBeLessThan(0.15);
    },
  );
});

test.each([
  [["--set", "corpus.overlap=1.5"], /corpus\.overlap/],
  [["--set", "corpus.sessions=100001"], /corpus\.sessions/],
  [["--set", "corpus.easy_turns_before=20000"], /4,003,968 turns, and the limit is 2,000,000/],
  [["corpora/logs", "--recipe", "claude-code"], /give one or the other/],
])("main refuses %j", (args, message) => expectRefusal(["main", ...args], message));

test("a swapped label starts inside its new session", () => {
  const { sessions } = traceOf({ sessions: 100, overlap: 1, easy_turns_before: 20 });
  expect(sessions.filter(({ label, turnCount }) => label.fromTurn > turnCount)).toEqual([]);
});

test("the oracle comes down after the last hard turn, which a labels file can give", async () => {
  const log = fileWith(jsonl(corpusLines({ recipe: recipeWith([sameSessions(1, [["simple", 10]])]) })));
  const labels = (row) => [
    "--labels",
    fileWith(`session,needs_strong,from_turn,to_turn\n${row}\n`, "labels.csv"),
  ];
  const { policies } = await tables(["main", log, "--policy", "oracle", ...labels("s001,true,3,5")]);
  expect(byKey(policies, "policy").oracle).toMatchObject({ strong_turn_share: 0.3, hard_turn_coverage: 1 });
  expect([2, 3, 5, 6].map((turn) => isHardTurn({ needsStrong: true, fromTurn: 3, toTurn: 5 }, turn))).toEqual(
    [false, true, true, false],
  );
  await expectRefusal(["main", log, ...labels("s001,true,3,2")], /to_turn is 2/);
});

test("at full overlap, a rule that takes the cheapest turns is not said to beat chance", async () => {
  const thrifty = {
    name: "thrifty",
    needs: [],
    create: () => ({
      decide: ({ turn, promptTokens }, view) => ({
        model: turn >= 3 && promptTokens < 3000 ? view.strong : view.cheap,
        reason: "size",
      }),
    }),
  };
  const { tables, answer } = await runComparison(corpusContext({ seed: 1, corpus: { overlap: 1 } }), [
    thrifty,
  ]);
  expect(byKey(tables.comparisons, "policy").thrifty).toMatchObject({ against_after_turn: "cheaper turns" });
  expect(answer[0]).not.toMatch(/does better than chance/);
});

test("a swapped stretch is as likely at any turn, and so is not where its text is", () => {
  const phases = [
    ["agent_prompt", 4],
    ["agent_prompt", 4, true],
    ["agent_prompt", 4],
  ];
  const { sessions } = traceOf({ recipe: recipeWith([sameSessions(1, phases)]), sessions: 1500, overlap: 1 });
  // Four of the fifteen places that a stretch of four can take hold any one turn.
  for (const turn of [1, 6, 12])
    expect(Math.abs(sessions.filter(({ label }) => isHardTurn(label, turn)).length - 400)).toBeLessThan(55);
});

test("a dial that can do nothing is warned of", async () => {
  const warningsOf = async (...args) => (await json(["main", ...args])).warnings.join();
  expect(await warningsOf("corpora/logs", "--set", "corpus.overlap=1")).toMatch(/do nothing to logs/);
  expect(await warningsOf("--set", "corpus={sessions: 5, idle_minutes: 9}")).toMatch(
    /without corpus\.idle_share/,
  );
});
