import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { program } from "../../src/cli/program.js";
import { cli, expectRefusal, json } from "../helpers/cli.js";
import { folderWith, SAMPLES } from "../helpers/files.js";
import geminiCli from "../logs/builders/gemini-cli.js";
import opencode from "../logs/builders/opencode-storage.js";
import pi from "../logs/builders/pi.js";

const VARIABLES = [
  "CLAUDE_CONFIG_DIR",
  "CODEX_HOME",
  "XDG_DATA_HOME",
  "XDG_CONFIG_HOME",
  "OPENCODE_DB",
  "PI_CODING_AGENT_DIR",
  "PI_CODING_AGENT_SESSION_DIR",
  "GEMINI_CLI_HOME",
  "QWEN_HOME",
  "QWEN_RUNTIME_DIR",
  "MSWEA_GLOBAL_CONFIG_DIR",
  "LOCALAPPDATA",
];

/** No test may see the logs of whoever runs it. */
const inHome = (home, more = {}) => ({
  cwd: home,
  env: {
    ...Object.fromEntries(VARIABLES.map((name) => [name, undefined])),
    HOME: home,
    USERPROFILE: home,
    ...more,
  },
});

const sample = (name) => readFileSync(join(SAMPLES, name));
const usage = { input: 10, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, output: 5 };
const turn = { user: "Hi", text: "Hello", results: [], calls: [], usage, startedAt: 1786e9, endedAt: 1786e9 };
const under = (folder, builder, id) =>
  Object.fromEntries(
    Object.entries(builder.files({ id, model: "gpt-5", turns: [{ ...turn, id }] })).map(([path, text]) => [
      join(folder, path),
      text,
    ]),
  );

test("every command that takes inputs has it", () => {
  const without = program.commands.filter(({ options }) => !options.some(({ long }) => long === "--local"));
  const withArguments = without.filter(({ registeredArguments }) => registeredArguments.length > 0);
  // Their arguments are a tasks file and an agent's command line, not logs.
  expect(withArguments.map((command) => command.name())).toEqual(["pilot", "trial"]);
});

test("finds each agent in its usual place, and nothing else of theirs", async () => {
  const home = folderWith({
    ".config/claude/projects/app/a.jsonl": sample("claude-code.jsonl"),
    ".codex/archived_sessions/a.jsonl": sample("codex.jsonl"),
    ".local/share/opencode/auth.json": "{}",
    ".gemini/tmp/app/logs.json": "[]",
    ...under(".local/share/opencode", opencode, "o"),
    ...under(".pi/agent/sessions/app", pi, "p"),
    ...under(".gemini/tmp/app/chats", geminiCli, "g"),
  });
  const { stdout, stderr } = await cli(["ingest", "--local", "-o", "trace.jsonl", "--json"], inHome(home));
  const { tables, warnings } = JSON.parse(stdout);
  expect(tables.input).toMatchObject([{ sessions: 5, turns: 8 + 8 + 3 }]);
  expect(warnings).toEqual([
    `Found 1 file of Claude Code in ${join(home, ".config/claude/projects")}.`,
    `Found 1 file of Codex in ${join(home, ".codex/archived_sessions")}.`,
    `Found 1 file of OpenCode in ${join(home, ".local/share/opencode")}.`,
    `Found 1 file of pi in ${join(home, ".pi/agent/sessions")}.`,
    `Found 1 file of Gemini CLI in ${join(home, ".gemini/tmp")}.`,
  ]);
  expect(stderr).toBe(`${warnings.join("\n")}\n`);
});

test("each agent's variable replaces its usual place, and named inputs are added", async () => {
  const home = folderWith({
    ".claude/projects/unread.jsonl": sample("litellm.jsonl"),
    "second/projects/a.jsonl": sample("claude-code.jsonl"),
    "codex/sessions/a.jsonl": sample("codex.jsonl"),
    "mini/last_mini_run.traj.json": sample("mini-swe-agent.traj.json"),
    ...under("data/opencode", opencode, "o"),
    ...under("pi/sessions", pi, "p"),
    ...under("gemini/.gemini/tmp/app/chats", geminiCli, "g"),
  });
  const options = inHome(home, {
    CLAUDE_CONFIG_DIR: `${join(home, "first")}, ${join(home, "second")}`,
    CODEX_HOME: join(home, "codex"),
    MSWEA_GLOBAL_CONFIG_DIR: join(home, "mini"),
    XDG_DATA_HOME: join(home, "data"),
    PI_CODING_AGENT_DIR: "~/pi",
    GEMINI_CLI_HOME: join(home, "gemini"),
  });
  const { tables } = await json(["main", join(SAMPLES, "requests-chat.jsonl"), "--local"], options);
  expect(tables.input).toMatchObject([{ sessions: 7, turns: 4 * 8 + 3 }]);
});

test("a report of local logs does not go where the corpus's does", { timeout: 60_000 }, async () => {
  const home = folderWith({ ".claude/projects/a.jsonl": sample("claude-code.jsonl") });
  await json(["report", "--local"], inHome(home));
  expect(readdirSync(home).filter((name) => name.includes("report"))).toEqual(["orca-report"]);
});

test("with nothing found, it says where it looked", async () => {
  const places = /no logs.*\.claude.projects.*\.codex.*opencode.*\.pi.*\.gemini.*mini-swe-agent/;
  await expectRefusal(["calibrate", "--local"], places, inHome(folderWith()));
});

test("without it, a command that needs inputs asks for them", async () => {
  await expectRefusal(["calibrate"], /name some logs, or give --local/, inHome(folderWith()));
});
