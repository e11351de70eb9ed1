import { Command, Option } from "commander";
import { withoutPassword } from "../support/printable.js";
import { VERSION } from "../support/version.js";
import { repeatable, SHARED_OPTIONS, type SharedFlag } from "./flags.js";
import { offerLocal } from "./local.js";

// Each command is imported when it runs, so that --help loads nothing heavy.

export const program: Command = new Command("orca-replay")
  .description(
    "Replay LLM sessions through routing policies, priced with prompt caching.\n" +
      "An input is a log file, a folder or - for standard input. Where it is optional, the default is the synthetic corpus.",
  )
  .version(VERSION)
  .configureOutput({ outputError: (message, write) => write(withoutPassword(message)) })
  .hook("preAction", async (_, action) => (await import("./check-outputs.js")).checkOutputs(action.opts()))
  .exitOverride();

const SETTINGS: SharedFlag[] = ["config", "set", "seed", "cheap", "strong"];
const READING: SharedFlag[] = ["format", "since", "until", "workers", "cache"];
const PRINTING: SharedFlag[] = ["details", "json"];
const ANALYSIS: SharedFlag[] = [...SETTINGS, ...READING, ...PRINTING, "out"];
const REPLAY: SharedFlag[] = [...ANALYSIS, "policy", "store"];

function command(usage: string, flags: SharedFlag[], description: string): Command {
  const added = program.command(usage).description(description);
  const where = `$& for ${added.name()}; its --help lists those that it takes`;
  added.configureOutput({
    outputError: (message, write) => write(withoutPassword(message).replace(/unknown option '.*'/, where)),
  });
  for (const flag of flags) added.addOption(SHARED_OPTIONS[flag]);
  offerLocal(added);
  return added;
}

command(
  "main [inputs...]",
  [...REPLAY, "recipe", "labels", "outcomes", "baseline", "require"],
  "compare routing policies by cost, coverage and latency",
)
  .option("--review <file>", "write the sessions that would have escalated, as a labels file to fill in")
  .option("--turns <file>", "write a row for each turn and policy, as .parquet or .csv")
  .action(async (inputs, flags) => (await import("./main.js")).main(inputs, flags));

command(
  "sweep [inputs...]",
  [...REPLAY, "recipe", "labels", "outcomes"],
  "replay at each value of a setting, or on a grid of several",
)
  .addOption(repeatable("--param <key>", "any numeric setting (default: the policy's threshold)"))
  .addOption(
    repeatable("--values <list>", "A,B,C or FROM:TO:STEP (default for delta_threshold: 0.35:0.75:0.05)"),
  )
  .option("--seeds <n>", "repeat each point on this many seeds (default: 1)")
  .action(async (inputs, flags) => (await import("./sweep.js")).sweep(inputs, flags));

command(
  "prevalence [inputs...]",
  [...REPLAY, "recipe", "labels"],
  "reweight the costs to other shares of hard sessions",
)
  .option("--at <list>", "shares of hard sessions, as fractions: 0.05,0.5")
  .action(async (inputs, flags) => (await import("./prevalence.js")).prevalence(inputs, flags));

command(
  "adversarial [inputs...]",
  [...ANALYSIS, "recipe", "labels", "store"],
  "test the share caps, with every request asking for the strong model",
).action(async (inputs, flags) => (await import("./adversarial.js")).adversarial(inputs, flags));

command(
  "tune [inputs...]",
  [...REPLAY, "recipe", "labels", "outcomes"],
  "find a policy's best settings, and judge them on held-out sessions",
)
  .option("--budget <fraction>", "the most to spend, as a fraction of the always-strong cost")
  .option("--strong-share <fraction>", "the most turns to serve strong, as a fraction")
  .option("--folds <n>", "how many parts to hold out in turn", "5")
  .addOption(repeatable("--param <key>", "a setting to search, in place of the policy's own grid"))
  .addOption(repeatable("--values <list>", "its values: A,B,C or FROM:TO:STEP"))
  .option("-o, --output <file>", "write the winner as a config (also tuned.yaml in --out)")
  .action(async (inputs, flags) => (await import("./tune.js")).tune(inputs, flags));

command(
  "report [inputs...]",
  [...REPLAY, "recipe", "labels", "baseline", "require"],
  "write the study's experiments as one report, in reports/ or, for inputs, orca-report/",
)
  .option(
    "--experiment <file>",
    "run this experiment instead, into reports/NAME, and exit 1 if a claim fails",
  )
  .option("--check", "write nothing, and exit 1 if the files in --out differ, naming the cells that moved")
  .action(async (inputs, flags) => (await import("./report.js")).report(inputs, flags));

command(
  "corpus",
  [...ANALYSIS, "recipe"],
  "write the synthetic corpus as a request log, or fit a recipe to your logs",
)
  .addOption(
    new Option(
      "-o, --output <file>",
      "where to write it (default: standard output, or corpus.jsonl in --out)",
    ).conflicts(["out", "like"]),
  )
  .option("--like <logs...>", "fit a recipe to these logs, and set its traffic beside theirs")
  .option("--recipe-out <file>", "write that recipe, which holds no text of the logs")
  .action(async (flags) => (await import("./corpus.js")).corpus(flags));

command(
  "advise [inputs...]",
  [...REPLAY, "labels"],
  "show where the money goes, and which settings to change",
)
  .option("--target <fraction>", "find the least risky set of changes that saves this much")
  .option("--split <date>", "check a change afterwards: the sessions before this day against the rest")
  .addOption(repeatable("--change <name>", "what was changed at --split (default: as the logs show)"))
  .option("--timezone <zone>", "of the days, such as Europe/Paris (default: UTC)")
  .action(async (inputs, flags) => (await import("./advise.js")).advise(inputs, flags));

command(
  "explain <session> [inputs...]",
  [...REPLAY, "recipe", "labels", "outcomes"],
  "show why one session cost what it did; the start of its id is enough",
).action(async (session, inputs, flags) => (await import("./explain.js")).explain(session, inputs, flags));

command("calibrate <inputs...>", [...ANALYSIS, "labels"], "check the cache simulator against what was billed")
  .option("--fit <file>", "fit the shared prefix and hit rate to these logs, and write them as a config")
  .action(async (inputs, flags) => (await import("./calibrate.js")).calibrate(inputs, flags));

command(
  "ingest <inputs...>",
  ["config", "set", "labels", ...READING, ...PRINTING],
  "write a trace: the logs as numbers, with no prompt text",
)
  .requiredOption("-o, --output <file>", "the trace file; .gz is zipped, and - is standard output")
  .option("--person <name>", "whose logs these are; the trace holds the name as you type it")
  .option("--shard <i/n>", "read only part I of N of the files; the N traces together give one run's result")
  .action(async (inputs, flags) => (await import("./ingest.js")).ingest(inputs, flags));

command(
  "compare <outcomes> [logs...]",
  REPLAY,
  "compare what models or settings solved and cost on the same tasks",
)
  .option("--baseline <arm>", "set each other arm of the outcomes against this one")
  .option("--margin <fraction>", "the loss in solve rate that you would accept (default: 0.05)")
  .option("--fit <file>", "fit each model's usage on the same tasks to the logs, and write it as a config")
  .action(async (outcomes, logs, flags) => (await import("./compare.js")).compare(outcomes, logs, flags));

command("tasks <repo> [logs...]", [], "make tasks for a pilot from your commits and logged sessions")
  .requiredOption("--check <command>", "a shell command that exits 0 if the tests pass")
  .requiredOption("-o, --output <file>", "the tasks file, which is private")
  .option("--setup <command>", "a shell command that prepares a new clone, such as npm ci")
  .option("--limit <n>", "stop at this many tasks", "30")
  .option("--commits <n>", "how many of the latest commits to try", "200")
  .option("--repeats <n>", "how many times to run the check each way", "2")
  .option("--timeout <seconds>", "the longest that a set-up or a check may run", "600")
  .action(async (repo, logs, flags) => (await import("./tasks.js")).tasks(repo, logs, flags));

command(
  "pilot <tasks>",
  [...SETTINGS, ...PRINTING, "out"],
  "run your tasks under each arm, within a budget, and compare the arms",
)
  .requiredOption("--agent <name>", "claude-code or codex, which must be on PATH")
  .option("--model <model>", "the baseline's model (default: the agent's usual one)")
  .addOption(repeatable("--arm <name>", "a change, several joined by +, a policy, or an arm of the config"))
  .option("--budget <usd>", "the most to spend under this --out; without it, only the plan is printed")
  .option("--run-budget <usd>", "the share of one run (default: from the budget and the model's prices)")
  .option("--trials <n>", "runs of each task under each arm", "1")
  .option("--parallel <n>", "runs at once", "2")
  .option("--timeout <minutes>", "the longest that a set-up, an agent or a check may take", "30")
  .option("--upstream <url>", "the provider of a routing arm (default: the one in the agent's settings)")
  .option("--margin <fraction>", "the loss in solve rate that you would accept (default: 0.05)")
  .addOption(
    new Option("--harbor <dir>", "run nothing, and write a Harbor job here").conflicts(["budget", "out"]),
  )
  .action(async (tasks, flags) => (await import("./pilot.js")).pilot(tasks, flags));

command(
  "trial",
  ["config", "set"],
  "start your agent as usual, under an arm drawn at random, for rollout to judge",
)
  .argument("<command...>", "after --: claude or codex, with its own arguments")
  .addOption(repeatable("--arm <name>", "a change to try; baseline is the control unless two are named"))
  .action(async (agent, flags) => (await import("./trial.js")).trial(agent, flags));

command(
  "serve",
  [...SETTINGS, "policy"],
  "run a proxy that routes a share of live sessions, and traces them all",
)
  .requiredOption("--upstream <url>", "the provider or gateway that every request goes to")
  .option("--host <address>", "where to listen", "127.0.0.1")
  .option("--port <n>", "0 picks a free port", "8787")
  .option("--trace <file>", "append each call's usage and arm to this trace")
  .option("--store <store>", "the router's state: memory or redis://…")
  .action(async (flags) => (await import("./serve.js")).serve(flags));

command("rollout <traces...>", REPLAY, "judge what serve or trial recorded: go on, stop or wait")
  .addOption(repeatable("--labels <file>", "CSV of session, and passed or needs_strong"))
  .action(async (traces, flags) => (await import("./rollout.js")).rollout(traces, flags));
