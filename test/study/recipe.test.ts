import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadRouted } from "../../src/cli/load.js";
import { corpusContext } from "../../src/run/corpus.js";
import { readRecipe } from "../../src/study/corpus/recipe.js";
import { halvesOf, runLikeness } from "../../src/study/likeness/index.js";
import { trafficOf } from "../../src/study/likeness/traffic.js";
import { byKey, cli, expectRefusal, json, tables } from "../helpers/cli.js";
import { corpusLines, recipeWith, sameSessions } from "../helpers/corpus.js";
import { DATA, fileWith, folderWith, hasData, jsonl, SAMPLES } from "../helpers/files.js";

const GOOD = `version: 1
archetypes:
  - name: chat
    sessions: 6
    phases:
      - { kind: greet, turns: [2, 4] }
      - { kind: hard, turns: [1, 1], hard: true }
turns:
  greet: { user: Hello <friend>, reply: Hi. }
phrases:
  friend: [Ada, <service>]
`;
const recipeOf = (text) => readRecipe(fileWith(text, "mine.yaml"));

describe("a recipe", () => {
  test("takes the study's turns and phrases beside its own", () => {
    const lines = corpusLines({ recipe: fileWith(GOOD, "mine.yaml") });
    expect(new Set(lines.map(({ headers }) => headers["X-OrcaRouter-Session-Id"])).size).toBe(6);
    expect(lines[0].request.messages[1].content).toMatch(/^Hello [A-Za-z]+$/);
  });

  test("is the same with a BOM and CRLF", () => {
    expect(recipeOf(`\uFEFF${GOOD.replaceAll("\n", "\r\n")}`)).toEqual(recipeOf(GOOD));
  });

  test.each([
    ["version: 1", "version: 2", /mine\.yaml:1: .*recipe version 1/],
    ["sessions: 6", "sesions: 6", /:4: unknown key "archetypes\.0\.sesions"/],
    ["sessions: 6", "sessions: -1", /:4: archetypes\.0\.sessions/],
    ["[2, 4]", "[4, 2]", /:6: .*ends before it starts/],
    ["[2, 4] }", "[2, 4], total: 25 }", /:6: 6 sessions of 2 to 4 turns cannot total 25/],
    ["kind: greet", "kind: toString", /:6: no turn is of the kind "toString"/],
    ["<friend>,", "<foe>,", /:9: no list of phrases is named "foe"/],
    ["Ada,", "<friend>,", /:11: the phrases "friend" draw on themselves/],
    ["Ada,", `${"<go_source*9-9>".repeat(99)},`, /:11: this text could pass 200,000 characters/],
    ["    phases:", "\tphases:", /:5: Tabs/],
    [
      "turns:\n",
      "      - { kind: greet, turns: [1, 1] }\n      - { kind: hard, turns: [1, 1], hard: true }\nturns:\n",
      /:9: a label marks one hard stretch/,
    ],
    ["phrases:", "settings: { policy: ./mine.mjs }\nphrases:", /:10: unknown key "settings\.policy"/],
  ])("with %j as %j is refused by its line", (good, bad, message) => {
    expect(() => recipeOf(GOOD.replace(good, bad))).toThrow(message);
  });

  const TRAFFIC = { opening_tokens: [10_000], growth_tokens: [[1000]], output_tokens: [100] };

  test("may state its counts, and its models and costs", async () => {
    const recipe = recipeWith([sameSessions(2, [["agent_prompt", 3]], { ...TRAFFIC, one_hour_cache: 1 })], {
      settings: {
        cost_model: "providers",
        keys: 1,
        cheap: "claude-haiku-4-5",
        cache: { anthropic: { hit_rate: 1 } },
      },
    });
    const { input, policies } = await tables(["main", "--recipe", recipe]);
    expect(input[0].prompt_tokens).toBe(2 * (10_000 + 11_000 + 12_000));
    // Haiku writes 12,000 tokens for an hour at $2, reads 21,000 at $0.10, and puts out 300 at $5.
    expect(byKey(policies, "policy").cheap.cost_usd).toBeCloseTo(2 * (0.024 + 0.0021 + 0.0015), 9);
  });

  test("may compact: a prompt of 12,000 is halved before it grows again", () => {
    const compaction = { above_tokens: 12_000, chance: 1, keeps: 0.5 };
    const recipe = recipeWith([sameSessions(1, [["agent_prompt", 5]], { ...TRAFFIC, compaction })]);
    const requests = [...corpusContext({ corpus: { recipe } }).trace.turns].map(({ request }) => request);
    expect(requests.map(({ promptTokens }) => promptTokens)).toEqual([10_000, 11_000, 12_000, 7000, 8000]);
    expect(requests.findIndex(({ compacted }) => compacted)).toBe(3);
  });
});

/** Twelve sessions of ten turns. Each opens at 20,000 tokens, grows by 1,000, and pauses for an hour before turn 6. */
const steadyLog = () =>
  Array.from({ length: 120 }, (_, index) => {
    const [session, turn] = [Math.floor(index / 10), index % 10];
    const messages = [{ role: "user", content: `The secret plan of globex, part ${session}` }];
    return {
      timestamp: new Date(Date.UTC(2026, 5, 1 + session, turn >= 5 ? 1 : 0, 0, 20 * turn)).toISOString(),
      request_id: `r${index}`,
      headers: { "X-OrcaRouter-Session-Id": `globex-${session}` },
      request: { model: "gpt-5", messages },
      response: {
        choices: [{ message: { role: "assistant", content: "Done." } }],
        usage: {
          prompt_tokens: 20_000 + 1000 * turn,
          completion_tokens: 200,
          prompt_tokens_details: { cached_tokens: turn % 5 === 0 ? 0 : 18_944 + 1000 * turn },
        },
      },
    };
  });

describe("corpus --like", () => {
  test("fits the counts, keeps no text, and its recipe replays at the logs' size and cost", async () => {
    const [log, recipe] = [fileWith(jsonl(steadyLog()), "globex.jsonl"), join(folderWith(), "like.yaml")];
    const rows = byKey((await tables(["corpus", "--like", log, "--recipe-out", recipe])).likeness, "measure");
    expect(rows.mean_prompt_tokens.real).toBe(24_500);
    expect(rows.idle_share.real).toBeCloseTo(1 / 9, 9);
    expect(readFileSync(recipe, "utf8")).not.toMatch(/globex|secret|Done/i);
    expect(readRecipe(recipe).archetypes[0].traffic).toMatchObject({
      idle: { share: 0.111 },
      output_tokens: Array(8).fill(200),
    });

    const [real, generated] = [await tables(["main", log]), await tables(["main", "--recipe", recipe])];
    const bill = ({ policies }) => byKey(policies, "policy").strong.cost_per_1k_sessions;
    expect(generated.input[0].prompt_tokens / generated.input[0].turns / 24_500).toBeCloseTo(1, 1);
    expect(bill(generated) / bill(real)).toBeCloseTo(1, 1);
    expect(generated.policies[0].hard_turn_coverage).not.toBeNull();
  });

  test("says when it cannot set sessions aside", async () => {
    const { answer, tables } = await json(["corpus", "--like", join(SAMPLES, "codex.jsonl")]);
    expect(answer.join()).toMatch(/too few to set any aside/);
    expect(tables.likeness.map((row) => row.set_aside_error)).toEqual(Array(12).fill(null));
  });

  test("replaces its own recipe, and no other file", async () => {
    const [own, other] = [join(folderWith(), "like.yaml"), fileWith(GOOD, "mine.yaml")];
    for (const _ of [1, 2])
      expect((await cli(["corpus", "--like", SAMPLES, "--recipe-out", own])).code).toBe(0);
    await expectRefusal(["corpus", "--like", SAMPLES, "--recipe-out", other], /may hold your work/);
    await expectRefusal(["corpus", "--recipe-out", own], /--recipe-out needs --like/);
  });

  test.skipIf(!hasData)(
    "is within 15% on the half of the public Claude Code sessions that is set aside",
    async () => {
      const { context } = await loadRouted([join(DATA, "claude-code"), join(DATA, "claude-code-long")], {
        workers: "1",
      });
      const [kept, aside] = halvesOf(context);
      expect([...kept, ...aside].sort((a, b) => a - b)).toEqual([...context.trace.sessions.keys()]);
      const { recipe, findings } = await runLikeness(context);
      for (const row of findings.tables.likeness.slice(0, 2))
        expect(Math.abs(row.set_aside_error)).toBeLessThan(0.15);
      expect(readRecipe("claude-code").archetypes).toEqual(recipe.archetypes);
    },
  );
});

test("counts that are already in a model's own tokens are not converted again", () => {
  const ratioOf = (own) => {
    const { pricing, trace } = corpusContext({ corpus: { sessions: 1 }, cost_model: "providers", ...own });
    return pricing.tokenRatio(trace.sessions[0].turns[0], pricing.models.get("claude-opus-4-7"));
  };
  expect([ratioOf({}), ratioOf({ counted_token_ratio: 1.3 })]).toEqual([1.3, 1]);
});

test("a compaction's chance is among the turns that were large enough for one", () => {
  const sizes = [10, 20, 30, 40, 50, 10, 20, 30, 40, 50, 60, 12];
  const turns = sizes.map((promptTokens, index) => ({
    request: { turn: index + 1, time: 0, promptTokens, compacted: promptTokens < sizes[index - 1] },
  }));
  const { compaction } = trafficOf([{ turns, turnCount: 12, openingTokens: 10 }], 1);
  expect(compaction).toEqual({ above_tokens: 50, chance: 0.667, keeps: 0.2 });
});

test("the half that is set aside has no part in its own forecast", async () => {
  // Each session opens at another size, so the two halves differ. A fit of one half is then off as that half is.
  const traffic = {
    opening_tokens: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512].map((n) => 100 * n),
    growth_tokens: [[0]],
    output_tokens: [1],
  };
  const log = fileWith(
    jsonl(corpusLines({ recipe: recipeWith([sameSessions(10, [["agent_prompt", 2]], traffic)]) })),
  );
  const [prompt] = (await runLikeness((await loadRouted([log], { workers: "1" })).context)).findings.tables
    .likeness;
  expect(Math.abs(prompt.between_halves)).toBeGreaterThan(0.3);
  expect((1 + prompt.set_aside_error) / (1 + prompt.between_halves)).toBeCloseTo(1, 1);
});
