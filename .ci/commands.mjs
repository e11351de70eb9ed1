// Runs a new user's first commands on an installed package.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, resolve } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { BIN, LOGS, run, tables } from "./installed.mjs";

const [CHEAP, STRONG] = ["claude-haiku-4-5", "claude-opus-4-6"];
const MODELS = ["--cheap", CHEAP, "--strong", STRONG];

assert.match(run(["main", LOGS]).stdout, /escalation/);

const { policies } = tables(["main"]);
const [cheap, escalation, strong] = ["cheap", "escalation", "strong"].map((name) =>
  policies.find(({ policy }) => policy === name),
);
assert.ok(cheap.cost_usd < escalation.cost_usd && escalation.cost_usd < strong.cost_usd);

// At the default threshold of 0.7, the sweep must give what main gave.
const { sweep } = tables(["sweep", "--param", "delta_threshold", "--values", "0.35,0.7", "--out", "sweep"]);
assert.deepEqual(
  sweep.map(({ value }) => value),
  [0.35, 0.7],
);
assert.equal(sweep[1].cost_per_1k_sessions, escalation.cost_per_1k_sessions);
assert.ok(sweep[0].hard_turn_coverage > sweep[1].hard_turn_coverage);
assert.match(readFileSync("sweep/curves.svg", "utf8"), /<svg/);
assert.equal(readFileSync("sweep/curves.pdf", "latin1").slice(0, 4), "%PDF");

const asLogged = tables(["main", LOGS, "--turns", "turns.parquet"]).policies.find(
  ({ policy }) => policy === "as-logged",
);
assert.equal(readFileSync("turns.parquet", "latin1").slice(0, 4), "PAR1");

const { spend } = tables(["advise", LOGS, "--out", "advice"]);
const bill = spend.reduce((sum, row) => sum + (row.dimension === "client" ? row.cost_usd : 0), 0);
assert.ok(Math.abs(bill - asLogged.cost_usd) < 1e-9, "advise and main disagree on the bill");
const script = readFileSync("node_modules/orca-replay/dist/report/advice/script.js", "utf8");
assert.doesNotMatch(script, /^import\b/m);
assert.ok(readFileSync("advice/advice.html", "utf8").includes(`<script>${script}</script>`));

const runs = [1, 2, 3, 4].map((task) => `${task},${CHEAP},${task > 1},0.25\n${task},${STRONG},true,1\n`);
writeFileSync("outcomes.csv", `task,model,passed,cost\n${runs.join("")}`);
const [pair] = tables(["compare", "outcomes.csv", ...MODELS, "--out", "pilot"]).pair;
assert.deepEqual([pair.cost_ratio, pair.solved_difference], [0.25, -0.25]);
assert.match(readFileSync("pilot/compare.html", "utf8"), /<svg/);

// A pilot with no budget only plans. Its agent is a stub that records being started, and its home is empty.
for (const folder of ["stub", "home", "repo"]) mkdirSync(folder);
writeFileSync("stub/claude", '#!/bin/sh\ntouch "$HOME/started"\n', { mode: 0o755 });
const env = { HOME: resolve("home"), PATH: resolve("stub") + delimiter + process.env.PATH };
const git = "git init -q && git -c user.name=ci -c user.email=ci@localhost commit -q --allow-empty -m Start";
execFileSync("sh", ["-c", git], { cwd: "repo", env });
const tasks = ["a", "b"].map((id) => ({
  id,
  repo: "repo",
  commit: "HEAD",
  prompt: "Solve it",
  check: "false",
}));
writeFileSync("tasks.yaml", JSON.stringify({ tasks }));
const arms = ["--agent", "claude-code", "--model", STRONG, "--arm", "compact-at-150000", "--trials", "3"];
const plan = tables(["pilot", "tasks.yaml", ...arms], env).pilot_plan;
// Each of a run's 30 assumed calls reads 36,800 tokens at $0.50 a million, writes 3,200 at $6.25 and gives 400 at $25.
assert.deepEqual(
  plan.map(({ arm, runs, assumed_usd }) => [arm, runs, assumed_usd]),
  [
    ["baseline", 6, 8.712],
    ["compact-at-150000", 6, 8.712],
  ],
);
assert.match(plan[1].how, /^CLAUDE_CODE_AUTO_COMPACT_WINDOW=/);
assert.ok(!existsSync("home/started"), "a pilot with no budget started the agent");

const upstream = createServer(async (request, response) => {
  const { model } = await json(request);
  const usage = { input_tokens: 70, output_tokens: 3 };
  const reply = { type: "message", role: "assistant", model, content: [{ type: "text", text: "Hi" }], usage };
  response.setHeader("content-type", "application/json").end(JSON.stringify(reply));
});
await once(upstream.listen(0, "127.0.0.1").unref(), "listening");
const places = ["--upstream", `http://127.0.0.1:${upstream.address().port}`, "--port", "0"];
const canary = ["--set", "escalation_mode=auto", "--set", "canary_percent=100"];
const proxy = spawn(BIN, ["serve", ...places, ...MODELS, ...canary, "--trace", "calls.jsonl"], {
  stdio: ["ignore", "pipe", "inherit"],
});
const exit = once(proxy, "exit");
try {
  const [greeting] = await once(createInterface(proxy.stdout), "line");
  const response = await fetch(`${/http:[^,]+/.exec(greeting)}/v1/messages`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ model: STRONG, max_tokens: 9, messages: [{ role: "user", content: "Hello" }] }),
  });
  assert.equal((await response.json()).model, CHEAP);
} finally {
  proxy.kill();
}
assert.deepEqual(await exit, [0, null]);
assert.equal(tables(["main", "calls.jsonl"]).input[0].input_tokens, 70);
