import { Option } from "commander";
import { InputError } from "../support/errors.js";

/** The flags that the commands share. */
export interface Flags {
  config?: string;
  set?: string[];
  seed?: string;
  recipe?: string;
  labels?: string[];
  outcomes?: string;
  cheap?: string;
  strong?: string;
  policy?: string[];
  store?: string;
  format?: string;
  since?: string;
  until?: string;
  workers?: string;
  /** This is false under `--no-cache`. */
  cache?: boolean;
  out?: string;
  json?: boolean;
  details?: boolean;
  /** What `--local` found. */
  found?: string[];
}

/** The flags of the commands that judge policies. */
export interface JudgingFlags extends Flags {
  baseline?: string;
  require?: string[];
}

export function repeatable(flags: string, description: string): Option {
  return new Option(flags, `${description} (repeatable)`).argParser(
    (value: string, earlier: string[] = []) => [...earlier, value],
  );
}

/** The flags that several commands take. Each command names those that it uses, and the rest are refused. */
export const SHARED_OPTIONS = {
  config: new Option("--config <file>", "settings, as YAML or JSON"),
  set: repeatable("--set <key=value>", "one setting"),
  seed: new Option("--seed <n>", "the seed of every random draw"),
  recipe: new Option("--recipe <file>", "generate the corpus from your own archetypes, or from claude-code"),
  labels: repeatable(
    "--labels <file>",
    "CSV of session, needs_strong, and optionally from_turn, to_turn and group",
  ),
  outcomes: new Option(
    "--outcomes <file>",
    "paired outcomes, as labels: a run of --cheap failed where --strong passed",
  ),
  cheap: new Option("--cheap <model>", "the base model"),
  strong: new Option("--strong <model>", "the model to escalate to"),
  policy: repeatable("--policy <name|path>", "a built-in policy, all, or your own module"),
  baseline: new Option(
    "--baseline <policy>",
    "what the paired differences are from: a policy, or as-logged-simulated (default: escalation)",
  ),
  require: repeatable("--require <rule>", "exit 1 unless it holds, as in 'escalation.precision>=0.7'"),
  store: new Option("--store <store>", "engine state: mock, memory or redis://…"),
  format: new Option("--format <name>", "read the logs as this format alone (default: found by content)"),
  since: new Option("--since <date>", "only calls from this UTC day or time"),
  until: new Option("--until <date>", "only calls through this UTC day, or before this time"),
  workers: new Option("--workers <n>", "threads that read logs and run replays (default: every core)"),
  cache: new Option("--no-cache", "read every log afresh, and keep nothing for the next run"),
  out: new Option("--out <dir>", "write the tables here as CSV, and the HTML page if the command has one"),
  details: new Option("--details", "print every table, and the settings in force"),
  json: new Option("--json", "print the tables as JSON"),
};

export type SharedFlag = keyof typeof SHARED_OPTIONS;

export function fractionOf(flag: string, text: string | undefined): number | null {
  if (text === undefined) return null;
  const value = text.trim() === "" ? Number.NaN : Number(text);
  if (value >= 0 && value <= 1) return value;
  throw new InputError(`${flag} ${text}: expected a fraction from 0 to 1`);
}
