import type { LogFormat } from "../../trace/call.js";

/** A setting, as each client takes it. `other` is for every client that is not listed. */
export type How = Partial<Record<LogFormat, string>> & { other: string };

const CLIENTS: Partial<Record<LogFormat, string>> = {
  "claude-code": "Claude Code",
  codex: "Codex, in config.toml",
  "gemini-cli": "Gemini CLI",
  opencode: "OpenCode",
  pi: "pi",
  "mini-swe-agent": "mini-swe-agent",
};

export const HOW = {
  standardSpeed: {
    "claude-code": "turn off fast mode with /fast, or CLAUDE_CODE_DISABLE_FAST_MODE=1",
    codex: "remove the service_tier line",
    other: 'send no "speed" or "service_tier"',
  },
  shortCache: {
    "claude-code": "FORCE_PROMPT_CACHING_5M=1",
    other: '"cache_control": {"type": "ephemeral", "ttl": "5m"}',
  },
  longCache: {
    "claude-code": "ENABLE_PROMPT_CACHING_1H=1",
    other: '"cache_control": {"type": "ephemeral", "ttl": "1h"}',
  },
  compactAt: (tokens: number): How => ({
    "claude-code": `CLAUDE_CODE_AUTO_COMPACT_WINDOW=${tokens}`,
    codex: `model_auto_compact_token_limit = ${tokens}`,
    other: `have the client compact its history at ${tokens} tokens`,
  }),
  subagentsOn: (model: string): How => ({
    "claude-code": `CLAUDE_CODE_SUBAGENT_MODEL=${model}`,
    codex: `default_subagent_model = "${model}" under [agents]`,
    other: `set the subagents' model to ${model}`,
  }),
  allOn: (model: string): How => ({
    "claude-code": `ANTHROPIC_MODEL=${model}`,
    codex: `model = "${model}"`,
    "gemini-cli": `GEMINI_MODEL=${model}`,
    pi: `--model ${model}`,
    "mini-swe-agent": `--model ${model}`,
    other: `set the model to ${model}`,
  }),
} satisfies Record<string, How | ((value: never) => How)>;

export function lineFor(format: LogFormat, how: How): string {
  const [client, line] = [CLIENTS[format], how[format] ?? how.other];
  return client === undefined ? line : `${client}: ${line}`;
}
