import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { runWithin } from "../../src/pilot/budget.js";
import { readLedger } from "../../src/pilot/ledger.js";
import { blocksOf } from "../../src/pilot/plan.js";
import { BIN, byKey, expectRefusal, json } from "../helpers/cli.js";
import { fileWith, folderWith, ROOT } from "../helpers/files.js";

vi.setConfig({ testTimeout: 120_000 });

// At these prices each call of the fake agent costs $0.40.
const CONFIG = {
  models: { "claude-opus-5-6": { input: 1, cache_read: 0.1, cache_write: 1, output: 10 } },
  arms: { lazy: { env: { LAZY: "a-secret" } }, reckless: { flags: ["--dangerously-skip-permissions"] } },
};

function pilotOf(...tasks) {
  const home = folderWith({
    "config.json": JSON.stringify(CONFIG),
    "repo/a.txt": "a",
    "tmp/.keep": "",
    trouble: "",
  });
  const bin = folderWith();
  const fake = `#!/bin/sh\nexec '${process.execPath}' '${join(ROOT, "test/pilot/fake-claude.cjs")}' "$@"\n`;
  writeFileSync(join(bin, "claude"), fake, { mode: 0o755 });
  const env = {
    HOME: home,
    TMPDIR: join(home, "tmp"),
    PATH: `${bin}:/usr/bin:/bin`,
    CLAUDE_CONFIG_DIR: "",
    ANTHROPIC_BASE_URL: "",
  };
  const commit =
    "git init -q && git add . && git -c user.name=A -c user.email=a@example.com commit -qm Start";
  execFileSync("sh", ["-c", commit], { cwd: join(home, "repo"), env });
  const write = (...own) => {
    const usual = { repo: "repo", commit: "HEAD", prompt: "solve", check: "test -f solved" };
    writeFileSync(
      join(home, "tasks.yaml"),
      JSON.stringify({ tasks: own.map((task, id) => ({ id, ...usual, ...task })) }),
    );
  };
  write(...tasks);
  const plan = ["pilot", "tasks.yaml", "--agent", "claude-code", "--config", "config.json", "--arm", "lazy"];
  const paid = (budget, ...more) => [
    ...plan,
    "--out",
    "out",
    "--run-budget",
    "1",
    "--budget",
    `${budget}`,
    ...more,
  ];
  const options = { cwd: home, env };
  const read = (name) => (existsSync(join(home, name)) ? readFileSync(join(home, name), "utf8") : "");
  return {
    ...{ home, write, plan, paid, options, read },
    run: (...given) => json(paid(...given), options),
    started: () => read("started").split("\n").filter(Boolean),
    mend: () => rmSync(join(home, "trouble")),
  };
}

const results = ({ tables }) =>
  tables.outcomes.map(({ task, arm, passed, status }) => `${task} ${arm} ${passed} ${status}`).sort();

it("prints a plan with an assumed cost, and calls nothing", async () => {
  const { plan, options, started } = pilotOf({}, {});
  const { answer, tables } = await json(plan, options);
  // A call reads 36,800 tokens at $0.10 a million, writes 3,200 at $1, and gives 400 at $10.
  expect(byKey(tables.pilot_plan, "arm").baseline.assumed_usd).toBeCloseTo(2 * 30 * 0.01088, 6);
  expect(answer[1]).toContain("assumed");
  expect(started()).toEqual([]);
});

it("writes a Harbor job, and calls nothing", async () => {
  const { plan, options, started, read } = pilotOf({});
  await json([...plan, "--harbor", "job"], options);
  expect([JSON.parse(read("job/job.json")).agents.length, started()]).toEqual([2, []]);
});

it("spends on whole pairs, pays for nothing twice, and refuses a changed task", async () => {
  const { run, started, write, paid, options, home, read } = pilotOf({}, {});
  const first = await run(2.5);
  expect(first.tables.outcomes.map(({ cost }) => cost)).toEqual([0.4, 0.4]);
  expect(first.tables.arm_differences[0]).toMatchObject({
    arm: "lazy",
    cost_ratio: 1,
    solved_difference: -1,
  });
  expect(results(await run(2.8))).toEqual([
    ...["0 baseline true passed", "0 lazy false failed", "1 baseline true passed", "1 lazy false failed"],
  ]);
  expect(started()).toHaveLength(4);
  const compared = await json(["compare", "out/outcomes.csv", "out/logs"], options);
  expect([compared.tables.arm_differences[0].solved_difference, compared.warnings]).toEqual([-1, []]);
  expect(statSync(join(home, "out/logs")).mode & 0o777).toBe(0o700);
  expect(read("out/run.json")).not.toContain("a-secret");
  expect(readdirSync(join(home, "tmp"))).toEqual([".keep"]);
  write({ prompt: "other" });
  await expectRefusal(paid(9), /task 0 has changed/, options);
});

it("takes no error, broken set-up or stopped run for a failure, and repeats only the first two", async () => {
  const { run, mend, started } = pilotOf(
    { prompt: "limited" },
    { setup: "test ! -f ~/trouble" },
    { prompt: "spend" },
  );
  const unknown = ["agent error", "broken set-up", "over its share"].flatMap((status, task) =>
    ["baseline", "lazy"].map((arm) => `${task} ${arm} null ${status}`),
  );
  expect(results(await run(20))).toEqual(unknown);
  mend();
  expect(results(await run(20))).toEqual([
    ...["0 baseline true passed", "0 lazy false failed", "1 baseline true passed", "1 lazy false failed"],
    ...unknown.slice(4),
  ]);
  expect(started()).toHaveLength(8);
});

it.each(["SIGINT", "SIGKILL"])("ends its agent on %s, and counts what that spent", async (signal) => {
  const { paid, options, started, run, mend } = pilotOf({ prompt: "hang" });
  const child = spawn(process.execPath, [BIN, ...paid(9, "--parallel", "1")], {
    ...options,
    stdio: "ignore",
  });
  await vi.waitUntil(() => started().length === 1, { timeout: 60_000 });
  await expectRefusal(paid(9), /another pilot is running/, options);
  child.kill(signal);
  await once(child, "exit");
  await vi.waitFor(() => expect(() => process.kill(Number(started()[0]), 0)).toThrow(), { timeout: 20_000 });
  mend();
  // The logged $0.40 and an assumed call of the same size leave less than two shares.
  expect((await run(2.7)).answer.at(-1)).toMatch(
    /spent \$0\.4000 of \$2\.70.*assumes \$0\.4000.*2 runs left/,
  );
  expect(started()).toHaveLength(1);
});

it("repeats only the check of a run whose agent had finished", async () => {
  const check = "if test -f ~/trouble; then echo yes > ~/checking; sleep 60; fi; test -f solved";
  const { paid, options, started, run, mend, read } = pilotOf({ check });
  const child = spawn(process.execPath, [BIN, ...paid(9, "--parallel", "1")], {
    ...options,
    stdio: "ignore",
  });
  await vi.waitUntil(() => read("checking"), { timeout: 60_000 });
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([130, null]);
  mend();
  expect(results(await run(9))).toEqual(["0 baseline true passed", "0 lazy false failed"]);
  expect(started()).toHaveLength(2);
});

it("says that a change never took effect", async () => {
  const { answer } = await pilotOf({}).run(9, "--arm", "compact-at-200000");
  expect(answer[0]).toMatch(/compact-at-200000 never took effect.*trial/);
});

it.each([
  [[1.5], /does not cover one task under 2 arms/],
  [[9, "--arm", "reckless"], /would undo the sandbox/],
  [[9, "--arm", "escalation"], /needs --upstream/],
])("refuses %j", async (given, message) => {
  const { paid, options } = pilotOf({});
  await expectRefusal(paid(...given), message, options);
});

it("lets each arm go first equally often", () => {
  const arms = ["a", "b", "c"].map((name) => ({ name }));
  const tasks = ["1", "2", "3"].map((id) => ({ id }));
  const blocks = blocksOf({ tasks, arms, trials: 2, settings: { seed: 1 } });
  expect(blocks.map(([{ arm }]) => arm.name).sort()).toEqual([..."aabbcc"]);
});

it("sets a share aside for each run under way", async () => {
  let spent = 0;
  const run = async () => {
    await Promise.resolve();
    spent++;
  };
  await runWithin({ total: 5, share: 1 }, Array(9).fill(["a", "b"]), {
    parallel: 8,
    spent: () => spent,
    halted: () => false,
    run,
  });
  expect(spent).toBe(4);
});

it("reads version 1 of its state, and refuses a newer one", () => {
  const { runs } = readLedger(join(ROOT, "test/compatibility/pilot-v1.json"));
  expect(runs).toMatchObject([{ task: "old", cost: 1.5, unlogged: 0.25, status: "over its share" }]);
  expect(() => readLedger(fileWith('{"version": 2}'))).toThrow(/newer release/);
});
