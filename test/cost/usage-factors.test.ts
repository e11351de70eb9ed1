import { describe, expect, it } from "vitest";
import { runMain } from "../../src/analyses/main/replays.js";
import { settingLayer } from "../../src/config/layers.js";
import { byKey } from "../helpers/cli.js";
import { calls, contextWith } from "../helpers/runs.js";

// Dollars a million tokens. Haiku: 0.1 read, 1.25 write, 5 out. Opus: five times those.
const [HAIKU, OPUS] = ["claude-haiku-4-5", "claude-opus-4-6"];
const PAIR = { cheap: HAIKU, strong: OPUS, cache: { anthropic: { hit_rate: 1 } } };
const WORDY = { turns: 2, prompt_tokens: 3, new_tokens: 1.5, output_tokens: 2 };

async function run(model, haiku, { sizes = [10_000, 20_000], ...settings } = {}) {
  const turns = sizes.map((tokens) => ({ model, tokens, output: 100, usage: { input: tokens } }));
  const usage_factors = haiku ? { [HAIKU]: haiku, [OPUS]: {} } : {};
  const found = await runMain(contextWith(calls("s", turns), { ...PAIR, usage_factors, ...settings }));
  const rows = byKey(found.tables.policies, "policy");
  return { ...found, rows, millionths: (policy) => rows[policy].cost_usd * 1e6 };
}

describe("a log of 30,000 prompt tokens, 20,000 of them new, and 200 of output", () => {
  it("scales reads and writes apart", async () => {
    // 90,000 are sent, and 30,000 of them are new.
    expect((await run(OPUS, WORDY)).millionths("cheap")).toBeCloseTo(60_000 * 0.1 + 30_000 * 1.25 + 400 * 5);
  });

  it("gives no cache to a Claude request that asked for none", async () => {
    const turns = [10_000, 20_000].map((tokens) => ({ model: OPUS, tokens, usage: { input: tokens } }));
    const records = calls("s", turns).map((call) => ({ ...call, uncached: true }));
    const { tables } = await runMain(
      contextWith(records, { ...PAIR, usage_factors: { [HAIKU]: WORDY, [OPUS]: {} } }),
    );
    expect(byKey(tables.policies, "policy").cheap.cost_usd * 1e6).toBeCloseTo(90_000 + 400 * 5);
  });

  it("scales the other way by the inverse", async () => {
    const factors = { prompt_tokens: 2, new_tokens: 4, output_tokens: 2 };
    expect((await run(HAIKU, factors)).millionths("strong")).toBeCloseTo(
      10_000 * 0.5 + 5000 * 6.25 + 100 * 25,
    );
  });

  it("takes the priced model's hit rate and residual cost, and the released multipliers on top", async () => {
    const factors = { ...WORDY, hit_rate: 0.5, residual_cost: 1.1 };
    const models = { [HAIKU]: { turns_multiplier: 2, output_multiplier: 3 } };
    expect((await run(OPUS, factors, { models })).millionths("cheap")).toBeCloseTo(
      (30_000 * 0.1 + 60_000 * 1.25 + 1200 * 5) * 1.1 * 2,
    );
  });

  it("leaves a model's own turns, under any spelling, and the as-logged rows alone", async () => {
    const logged = "anthropic/claude-haiku-4-5-20251001";
    const [plain, fitted] = [await run(logged, null), await run(logged, { ...WORDY, residual_cost: 2 })];
    for (const policy of ["cheap", "as-logged", "as-logged-simulated"])
      expect(fitted.millionths(policy)).toBe(plain.millionths(policy));
    expect(fitted.millionths("strong")).toBeLessThan(plain.millionths("strong"));
  });

  it("leaves a logged model with no factors alone, and says so", async () => {
    const { millionths, warnings } = await run("claude-sonnet-4-5", WORDY);
    expect(millionths("cheap")).toBeCloseTo(10_000 * 0.1 + 20_000 * 1.25 + 200 * 5);
    expect(warnings.join()).toMatch(/usage factors scale no turn/);
  });
});

it("picks the price tier by the scaled size of one prompt", async () => {
  // Past 200,000 tokens gemini-2.5-pro costs 2.5 in and 15 out, not 1.25 and 10.
  const cheap = "gemini-2.5-pro";
  const costAt = async (turns) => {
    const usage_factors = { [OPUS]: {}, [cheap]: { turns, prompt_tokens: 2 } };
    return (await run(OPUS, null, { cheap, usage_factors, sizes: [150_000] })).millionths("cheap");
  };
  expect(await costAt(2)).toBeCloseTo(300_000 * 1.25 + 100 * 10);
  expect(await costAt(1)).toBeCloseTo(300_000 * 2.5 + 100 * 15);
});

it.each([
  ["a prompt that only scaling takes past the window", 150_000, 0, 0],
  ["a prompt no larger than the pilot's", 300_000, 300_000, 0],
  ["a prompt larger than the window and the pilot's", 300_000, 250_000, 1],
])("%s: of %d tokens, piloted to %d, forces %d turns", async (_, tokens, largest_prompt, forced) => {
  const usage_factors = { [OPUS]: { largest_prompt }, [HAIKU]: WORDY };
  const { rows } = await run(OPUS, null, { usage_factors, sizes: [tokens] });
  expect(rows.cheap.forced_strong_turns).toBe(forced);
});

it("names the turns that no factor covers, and a simulated bill that is far from the real one", async () => {
  const records = calls("s", [{ model: OPUS }, { model: "claude-sonnet-4-5" }]);
  const usage_factors = { [OPUS]: { bill_over_simulated: 0.5 }, [HAIKU]: WORDY };
  const [note] = (await runMain(contextWith(records, { ...PAIR, usage_factors }))).notes.policies;
  expect(note).toMatch(/claude-haiku-4-5 takes 2.00× the turns, 3.00× the prompt tokens/);
  expect(note).toMatch(/no factors for 1 turn logged on claude-sonnet-4-5.*savings are overstated/);
});

it("sets a factor of a model whose name has a dot", () => {
  expect(settingLayer("usage_factors.gpt-5.4.turns", 2)).toEqual({
    usage_factors: { "gpt-5.4": { turns: 2 } },
  });
});
