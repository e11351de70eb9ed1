import { readFileSync } from "node:fs";
import { join } from "node:path";
import { group, sum } from "d3-array";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loggedCalls } from "../../src/analyses/advise/logged-calls.js";
import { Savings } from "../../src/analyses/advise/savings.js";
import { cacheLifetime } from "../../src/changes/cache-lifetime.js";
import { compactAt } from "../../src/changes/compaction.js";
import { otherModel } from "../../src/changes/models.js";
import { standardSpeed } from "../../src/changes/speed.js";
import { Rng } from "../../src/stats/rng.js";
import { advise, DAY, micro, session, turn } from "../helpers/advise.js";
import { byKey, expectRefusal, json } from "../helpers/cli.js";
import { DATA, folderWith, hasData } from "../helpers/files.js";
import { contextWith, traceFile } from "../helpers/runs.js";

describe("a saving worked by hand", () => {
  const paused = (pause, more) =>
    session("s", [turn(10_000, 0, 0, more), turn(12_000, pause > 300 && !more ? 0 : 10_000, pause, more)]);

  test("cache-1h saves a rewrite after ten minutes, and loses where there is no pause", async () => {
    const { changes } = await advise(paused(600));
    expect(changes["cache-1h"]).toMatchObject({
      saving_usd: micro(22_000 * 6.25 - (12_000 * 10 + 10_000 * 0.5)),
      risk: "none",
      how: "# Claude Code, in the shell\nexport ENABLE_PROMPT_CACHING_1H=1",
    });
    expect(changes["cache-5m"]).toBeUndefined();
    expect((await advise(paused(60))).changes["cache-1h"]).toMatchObject({
      saving_usd: micro(-12_000 * 3.75),
      recommended: false,
    });
  });

  test("cache-5m is the same the other way", async () => {
    expect((await advise(paused(60, { long: true }))).changes["cache-5m"].saving_usd).toEqual(
      micro(12_000 * 3.75),
    );
    expect((await advise(paused(600, { long: true }))).changes["cache-5m"].saving_usd).toEqual(
      micro(-12_500),
    );
  });

  test("compaction pays for the summary, the new cache and the files read again", async () => {
    const sizes = [20_000, 210_000, ...Array(30).fill(211_000)];
    const records = session(
      "s",
      sizes.map((size, i) => turn(size, sizes[i - 1] ?? 0, 10 * i)),
    );
    const { changes } = await advise(records, {
      settings: { advise: { summary_tokens: 4000, reread_tokens: 6000, compaction_turns: 0 } },
    });
    // The summary call costs what turn 2 did, and 4,000 of output. Then 30,000 are written, and 30 turns read 180,000 fewer.
    expect(changes["compact-at-200000"]).toMatchObject({
      saving_usd: micro(30 * 180_000 * 0.5 - 4000 * 25 - 30_000 * 6.25),
      risk: "context",
      compactions: 1,
      how: "# Claude Code, in the shell\nexport CLAUDE_CODE_AUTO_COMPACT_WINDOW=233000",
    });
    expect(changes["compact-at-400000"]).toBeUndefined();
  });

  test("and takes the summary from the logs' own compactions", async () => {
    // 1,000 a turn before, down to the opening and 7,000, and then 3,000 a turn for ten turns.
    const sizes = [
      20_000,
      ...Array.from({ length: 11 }, (_, i) => 150_000 + 1000 * i),
      ...Array.from({ length: 11 }, (_, i) => 27_000 + 3000 * i),
    ];
    const { changes } = await advise(
      session(
        "s",
        sizes.map((size, i) => turn(size, 0, 10 * i)),
      ),
    );
    expect(changes["compact-at-100000"].assumes).toMatch(
      /summary of 7,000 tokens \(measured on 1 compaction\), 21,000 tokens read again \(a default/,
    );
  });

  test("subagents move to the cheap model, and the main session stays", async () => {
    const one = [turn(10_000, 0, 0, { output: 1000 })];
    const { changes } = await advise([
      ...session("s", one),
      ...session("sub", one, { subagent: true, parent: "s" }),
    ]);
    expect(changes["subagents-on-cheap"]).toMatchObject({
      saving_usd: micro(0.8 * (62_500 + 25_000)),
      saving: expect.closeTo(0.4),
      break_even_usage: expect.closeTo(5),
      how: expect.stringContaining("export CLAUDE_CODE_SUBAGENT_MODEL=claude-haiku-4-5\n"),
    });
  });

  test("standard speed saves five sixths of fast mode", async () => {
    const { changes } = await advise(session("s", [turn(10_000, 0, 0, { billing: { tier: "fast" } })]));
    expect(changes["standard-speed"]).toMatchObject({
      saving_usd: micro(5 * 62_500),
      risk: "none",
      recommended: true,
    });
  });

  test("another model carries its evidence, and is not advised where public runs refute it", async () => {
    const { changes } = await advise(session("s", [turn(10_000, 0, 0)]));
    expect(changes["all-on-middle"]).toMatchObject({
      saving: expect.closeTo(0.4),
      evidence: expect.stringMatching(/cost 1.00 to 1.95 times/),
      recommended: false,
    });
  });

  test("a policy pays for its cold start on strong", async () => {
    const records = session("s", [
      turn(10_000, 0, 0),
      turn(12_000, 10_000, 10, { ask: { tier: "strong", once: false } }),
    ]);
    expect((await advise(records)).changes["policy-escalation"].saving_usd).toEqual(
      micro(12_000 * 6.25 + 5000 - (12_500 + 12_000 * 6.25)),
    );
  });
});

const anyTurn = fc.record({
  growth: fc.integer({ min: -30_000, max: 60_000 }),
  gap: fc.constantFrom(5, 400, 4000),
  hit: fc.boolean(),
  model: fc.constantFrom("claude-opus-4-6", "gpt-5.5"),
  searches: fc.nat(1),
});
const anyLogs = fc
  .array(fc.array(anyTurn, { minLength: 1, maxLength: 12 }), { minLength: 1, maxLength: 4 })
  .map((all) =>
    all.flatMap((steps, index) => {
      let [size, seconds] = [20_000, index * DAY];
      const turns = steps.map(({ growth, gap, hit, model, searches }) => {
        const before = size;
        size = Math.max(5000, size + growth);
        seconds += gap;
        return turn(size, hit ? Math.min(before, size - 1) : 0, seconds, {
          model,
          output: 300,
          billing: { searches },
        });
      });
      return session(`s${index}`, turns, { project: `p${index % 2}`, subagent: index === 3 });
    }),
  );

test("a scenario that changes nothing saves exactly 0", () =>
  fc.assert(
    fc.property(anyLogs, (records) => {
      const context = contextWith(records);
      const savings = new Savings(context, loggedCalls(context), []);
      const idle = [
        cacheLifetime("5m").scenario,
        standardSpeed.scenario,
        compactAt(1e7, { opening: 1, summary: 1, reread: 1, turns: 1 }),
        otherModel(context.pricing, ({ model }) => model),
      ];
      // Each is said to touch every call, so that no session is skipped.
      const trials = idle.map((scenario, name) => ({
        changes: [{ name: `${name}`, family: "cache", scenario: { ...scenario, touches: () => true } }],
      }));
      for (const costs of savings.sessionCosts(trials)) expect(costs).toEqual(savings.bill);
    }),
    { seed: 12, numRuns: 25 },
  ));

test("each dimension sums to the bill", () =>
  fc.assert(
    fc.asyncProperty(anyLogs, async (records) => {
      const { pricing, trace } = contextWith(records);
      const bill = sum(
        trace.turns.map((one) => pricing.bill(one, one.usage, pricing.billedModel(one))),
        ({ input, output }) => input + output,
      );
      const byDimension = group(
        (await advise(records)).spend.filter(({ dimension }) => dimension !== "cache_miss"),
        (row) => row.dimension,
      );
      expect([...byDimension.keys()]).toEqual([
        "project",
        "client",
        "model",
        "agent",
        "day",
        "token_type",
        "context",
        "content",
      ]);
      for (const rows of byDimension.values()) expect(sum(rows, (row) => row.cost_usd)).toBeCloseTo(bill, 9);
    }),
    { seed: 12, numRuns: 10 },
  ));

test("each miss has its cause, and costs what a hit would have saved", async () => {
  const turns = [
    turn(10_000, 0, 0),
    turn(11_000, 10_000, 10),
    turn(12_000, 0, 1000),
    turn(13_000, 2000, 1010),
    turn(14_000, 0, 1020, { model: "claude-haiku-4-5" }),
  ];
  const { cache_miss, session_turns } = await advise(session("s", turns));
  expect(session_turns.map(({ miss }) => miss)).toEqual([
    "first_turn",
    null,
    "expiry",
    "prefix_change",
    "model_change",
  ]);
  expect(Object.fromEntries(cache_miss.map(({ cause, cost_usd }) => [cause, cost_usd]))).toEqual({
    first_turn: micro(10_000 * 5.75),
    expiry: micro(11_000 * 5.75),
    prefix_change: micro(10_000 * 5.75),
    model_change: micro(13_000 * 1.15),
  });
});

describe("--target", () => {
  const fast = [turn(10_000, 0, 0, { billing: { tier: "fast" } })];
  const records = [...session("s", fast), ...session("sub", fast, { subagent: true })];
  const reach = async (target) => (await advise(records, { target })).target[0];

  test("takes no more risk than it must, and replays the set together", async () => {
    expect(await reach(0.8)).toMatchObject({ reached: true, changes: "standard-speed", risk: "none" });
    // Alone they save 83% and 48%. Together, 12 units become 1.2.
    expect(await reach(0.85)).toMatchObject({
      reached: true,
      changes: "standard-speed + subagents-on-cheap",
      saving: expect.closeTo(0.9),
    });
  });

  test("says when nothing reaches it", async () => {
    // The cheap model for all would save 97%, but no paired runs allow it.
    expect(await reach(0.95)).toMatchObject({ reached: false, saving: expect.closeTo(0.9) });
  });
});

describe("--split", () => {
  const days = (from, turnsOf) =>
    Array.from({ length: 12 }, (_, i) => session(`s${from + i}`, turnsOf((from + i) * DAY, i))).flat();
  const working = (more) => (start, i) => [
    turn(10_000 + 100 * i, 0, start, more),
    turn(20_000, 10_000 + 100 * i, start + 10, more),
  ];
  const SPLIT = "2026-08-26";

  test("finds the change that was made, and sets the prediction beside the bill", async () => {
    const { split, warnings } = await advise(
      [...days(0, working({ billing: { tier: "fast" } })), ...days(12, working())],
      { split: SPLIT },
    );
    for (const row of split) {
      expect(row).toMatchObject({
        predicted_for: "standard-speed",
        change: expect.closeTo(-5 / 6),
        predicted: expect.closeTo(row.after, 9),
      });
      expect(row.change_high).toBeLessThan(-0.8);
    }
    expect(split[1].before).toBeCloseTo(2 * split[0].before, 9);
    expect(warnings.join()).not.toContain("work itself");
  });

  test("warns when the work itself changed", async () => {
    const { warnings } = await advise(
      [...days(0, working({ output: 100 })), ...days(12, working({ output: 300 }))],
      { split: SPLIT },
    );
    expect(warnings.join()).toContain(
      "The work itself changed, so the setting may not be what moved the cost. What differs: output tokens a turn +200.0%.",
    );
  });

  const steady = (more) => (start, i) => [turn(10_000 + 1000 * (i % 2), 0, start, more)];

  test("resamples weeks where there are five, so a costly week counts once", async () => {
    // Day 3 is a Monday. Both sides have 35 days, and the earlier one has 14 that cost three times as much.
    const changeWith = async (isCostly) => {
      const records = Array.from({ length: 70 }, (_, day) =>
        session(`s${day}`, [turn(day < 35 && isCostly(day) ? 30_000 : 10_000 + day, 0, (day + 3) * DAY)]),
      );
      return (await advise(records.flat(), { split: "2026-09-21" })).split[0];
    };
    const [inWeeks, scattered] = [
      await changeWith((day) => day < 14),
      await changeWith((day) => day % 5 < 2),
    ];
    expect(inWeeks.change).toBeCloseTo(scattered.change, 2);
    expect(inWeeks.change_high).toBeGreaterThan(0);
    expect(scattered.change_high).toBeLessThan(0);
  });

  test("unpriced turns on one side change neither a turn's cost nor its work", async () => {
    const priced = steady({ output: 100 });
    const mixed = (start, i) => [
      ...priced(start, i),
      turn(12_000, 0, start + 5, { model: "my-own-model", output: 100 }),
    ];
    const { split, split_work, answer } = await advise([...days(0, mixed), ...days(12, priced)], {
      split: SPLIT,
    });
    expect(split[0]).toMatchObject({ before: micro(10_500 * 6.25 + 2500), change: expect.closeTo(0, 9) });
    expect(byKey(split_work, "measure")["output tokens a turn"]).toMatchObject({ before: 100, after: 100 });
    expect(answer).not.toContain("surely cheaper");
  });

  test("gives no verdict where the models differ", async () => {
    const records = [...days(0, steady({ model: "claude-haiku-4-5" })), ...days(12, steady())];
    const { split, answer } = await advise(records, { split: SPLIT });
    expect(split[0].change).toBeCloseTo(4);
    expect(answer).toContain("100.0% of turns on other models");
    expect(answer).toContain("these logs cannot say what a setting did");
  });

  test("finds nothing where the days are shuffled", async () => {
    let found = 0;
    for (let seed = 0; seed < 20; seed++) {
      const rng = new Rng("split", seed);
      const random = (start) =>
        Array.from({ length: rng.between([1, 4]) }, (_, i) =>
          turn(rng.between([10_000, 40_000]), 0, start + i),
        );
      const [{ change_low, change_high }] = (
        await advise([...days(0, random), ...days(12, random)], { split: SPLIT })
      ).split;
      if (change_low > 0 || change_high < 0) found++;
    }
    expect(found).toBeLessThanOrEqual(3);
  });
});

describe("thin logs", () => {
  test("one untimed session with no usage gets simulated costs, and is told what is missing", async () => {
    const { answer, changes } = await advise(
      session("s", [{ tokens: 9000 }, { tokens: 9500 }], { time: null }),
    );
    expect(answer).toMatch(/would cost a simulated.*no usage.*no times.*no interval/s);
    expect(changes["all-on-cheap"]).toMatchObject({ saving_low: null });
    expect(changes["cache-1h"]).toBeUndefined();
  });

  test("a model with no price is never taken for another", async () => {
    const { answer, spend } = await advise(session("s", [turn(9000, 0, 0, { model: "house-model" })]));
    expect([answer, spend]).toEqual([expect.stringContaining("No price list has house-model"), []]);
  });
});

describe("the command", () => {
  const trace = traceFile(session("s", [turn(10_000, 0, 0)], { project: "shop" }));
  const valuesOf = async (dimension, args) =>
    (await json(["advise", ...args])).tables.spend
      .filter((row) => row.dimension === dimension)
      .map(({ value }) => value);

  test("counts days in the zone given", async () => {
    expect(await valuesOf("day", [trace, "--timezone", "Pacific/Auckland"])).toEqual(["2026-08-15"]);
  });

  test("a setting keeps the project's name out of a trace", async () => {
    const copy = join(folderWith(), "trace.jsonl");
    expect((await json(["ingest", trace, "-o", copy, "--set", "project_names=false"])).warnings).toEqual([]);
    expect(readFileSync(copy, "utf8")).not.toContain("shop");
    expect([await valuesOf("project", [trace]), await valuesOf("project", [copy])]).toEqual([
      ["shop"],
      ["unknown"],
    ]);
  });

  test.each([
    [["--timezone", "Mars/Olympus"], /timezone: expected a zone/],
    [["--target", "30"], /--target 30: expected a fraction/],
    [["--split", "soon"], /--split soon: expected a date/],
    [["--split", "2020-01-01"], /no priced session began before/],
  ])("refuses %j", (flags, message) => expectRefusal(["advise", trace, ...flags], message));

  test.skipIf(!hasData)("on real logs, has the bill that main has", async () => {
    const logs = join(DATA, "claude-code");
    const [advice, { tables }] = await Promise.all([json(["advise", logs]), json(["main", logs])]);
    const billed = sum(
      advice.tables.spend.filter(({ dimension }) => dimension === "agent"),
      (row) => row.cost_usd,
    );
    expect(billed).toBeCloseTo(byKey(tables.policies, "policy")["as-logged"].cost_usd, 5);
    expect(advice.answer.length).toBeLessThanOrEqual(9);
  });
});

describe("what is no miss", () => {
  const uncached = (sizes, more) =>
    session(
      "s",
      sizes.map((size, i) => turn(size, 0, i, { usage: { input: size }, ...more })),
    );

  test("a prompt under the smallest that the model caches, which is 4,096 tokens", async () => {
    const { session_turns } = await advise(uncached([2000, 4000, 5000, 6000]));
    expect(session_turns.map(({ miss }) => miss)).toEqual([null, null, null, "prefix_change"]);
  });

  test("a call to a model with no cache", async () => {
    const { cache_miss, spend } = await advise(uncached([9000, 9500], { model: "house" }), {
      settings: { models: { house: { input: 1, output: 1 } } },
    });
    expect([spend[0].cost_usd, cache_miss]).toEqual([micro(18_500), []]);
  });

  test("anything in a simulated bill", async () => {
    const { cache_miss, costliest_sessions } = await advise(
      session("s", [{ tokens: 9000 }, { tokens: 8000 }]),
    );
    expect([cache_miss, costliest_sessions[0].miss_usd]).toEqual([[], null]);
  });
});

describe("--split on thin evidence", () => {
  const sized = (id, day, sizes, fields) =>
    session(
      id,
      sizes.map((size, i) => turn(size, 0, day * DAY + i)),
      fields,
    );
  const growing = Array.from({ length: 60 }, (_, i) => 20_000 + 5000 * i);
  const after = (...later) =>
    advise([...sized("long", 0, growing), ...later.flat()], { split: "2026-08-16" });

  test("short sessions show no compaction, and whether the work changed is not known", async () => {
    const { split, split_work, answer } = await after(
      ...[2, 3, 4].map((day) => sized(`s${day}`, day, growing.slice(0, 12))),
    );
    expect(split[0].predicted_for).toBeNull();
    expect(split_work[0]).toMatchObject({ change: expect.closeTo(-0.8), changed: null });
    expect(answer).toMatch(/may have changed.*turns a session -80\.0%/);
  });

  test("a long session that stays under a size shows it", async () => {
    const { split } = await after(
      sized(
        "s",
        2,
        growing.map((_, i) => growing[i % 25]),
      ),
    );
    expect(split[0].predicted_for).toBe("compact-at-150000");
  });

  test("sessions with no subagent show nothing of their model", async () => {
    const small = Array(30).fill(20_000);
    const { split } = await after(
      sized("sub", 0, small, { subagent: true, parent: "long" }),
      sized("s", 2, growing),
    );
    expect(split[0].predicted_for).toBeNull();
  });
});

describe("the answer", () => {
  const on = (model) => session("s", [turn(10_000, 0, 0, { model })]);

  test("has the evidence of the models that move, though the costliest stays", async () => {
    const { changes } = await advise([
      ...on("claude-opus-4-5"),
      ...session("t", [turn(90_000, 0, 0, { model: "claude-sonnet-4-6" })]),
    ]);
    expect(changes["all-on-middle"].evidence).toContain("than claude-opus-4-5");
  });

  test("does not suggest the --target that was given", async () => {
    expect((await advise(on("claude-opus-4-5"), { target: 0.3 })).answer).not.toContain("--target");
  });

  test("calls a compaction's defaults that", async () => {
    const { changes } = await advise(session("s", [turn(20_000, 0, 0), turn(210_000, 0, 1)]));
    expect(changes["compact-at-200000"].assumes).toContain(
      "5,000 tokens (a default), 21,000 tokens read again (a default) and 2.5 further turns (a default)",
    );
  });
});
