import { sum } from "d3-array";
import { inputRow } from "../analyses/input/summary.js";
import { readLogs } from "../logs/read-logs.js";
import { traceLines } from "../logs/write-trace.js";
import { InputError } from "../support/errors.js";
import { plural } from "../support/format.js";
import { PRIVATE, writeLines } from "../support/write-file.js";
import { combine } from "../tables/findings.js";
import { TraceBuilder } from "../trace/assemble.js";
import type { CallRecord } from "../trace/call.js";
import type { Label } from "../trace/label.js";
import { type Batch, callsIn, packCalls } from "../trace/rows.js";
import type { Flags } from "./flags.js";
import { refuseForeignFile } from "./overwrite.js";
import { print, warn } from "./print.js";
import { withReadOptions } from "./read-options.js";
import { shardOf } from "./shard.js";
import { tuneV8For } from "./v8-flags.js";

const A_TRACE = /^\{"orca_trace":/;

/** The settings are loaded only if there are any, since that takes a tenth of a small ingest. */
async function namesKept(flags: Flags): Promise<{ project_names: boolean; person_names: boolean }> {
  if (flags.config === undefined && flags.set === undefined)
    return { project_names: true, person_names: false };
  const [{ ownSettings }, { resolveConfig }] = await Promise.all([
    import("./own-settings.js"),
    import("../config/resolve.js"),
  ]);
  return resolveConfig("logs", ownSettings(flags));
}

/** Returns the label of each call, by its key. Labels name sessions, so the calls are first merged into sessions. */
async function labelsOf(parts: Batch[], paths: string[]): Promise<[Map<string, Label | null>, string[]]> {
  const [{ applyLabels }, { readLabelFiles }] = await Promise.all([
    import("../labels/file.js"),
    import("../labels/merge.js"),
  ]);
  const files = readLabelFiles(paths);
  const { sessions } = parts
    .reduce((builder, part) => builder.add(callsIn(part)), new TraceBuilder())
    .finish();
  const warnings = [...files.warnings, ...applyLabels(sessions, files.labels, files.name)];
  const labelled = sessions.filter(({ label }) => label !== null);
  return [
    new Map(labelled.flatMap(({ turns, label }) => turns.map(({ request }) => [request.id, label]))),
    warnings,
  ];
}

export async function ingest(
  inputs: string[],
  flags: Flags & { output: string; shard?: string; person?: string },
): Promise<void> {
  const shard = shardOf(inputs, flags);
  const person = flags.person?.trim().normalize();
  if (person === "") throw new InputError("--person: the name is empty");
  await refuseForeignFile(flags.output, A_TRACE);
  const { project_names: keepsProjects, person_names: personNames } = await namesKept(flags);
  tuneV8For("ingest");
  const logs = await withReadOptions(flags, (options) =>
    readLogs(inputs, { ...options, shard, personNames }, true),
  );
  const held = flags.labels && Array.from(logs.parts(), (calls) => packCalls(calls, ArrayBuffer));
  const [labels, labelWarnings = []] = held ? await labelsOf(held, flags.labels ?? []) : [];
  const builder = new TraceBuilder();
  function* parts(): Generator<CallRecord[]> {
    for (const part of held ?? logs.parts()) {
      const calls = Array.isArray(part) ? part : callsIn(part);
      for (const call of calls) {
        if (labels) call.label = labels.get(call.key) ?? null;
        if (!keepsProjects) call.project = undefined;
        if (person) call.person = person;
      }
      if (flags.output !== "-") builder.add(calls);
      yield calls;
    }
  }
  await writeLines(flags.output, traceLines(logs, parts(), shard), PRIVATE);
  const summary = logs.summary();
  const warnings = [...summary.warnings, ...labelWarnings];
  if (flags.output === "-") return warn(warnings);
  const trace = { ...builder.finish(), signals: logs.signals, skippedLines: sum(summary.skipped.values()) };
  // A call with no time makes both ends unknown.
  const input = {
    ...inputRow(trace),
    ...(trace.order.assumedTimes && { first_day: null, last_day: null, days: null }),
  };
  const skipped = input.skipped_lines > 0 ? `, and skipped ${plural(input.skipped_lines, "line")}` : "";
  const gives = shard
    ? `This is shard ${shard.index} of ${shard.count}, which may hold parts of sessions. It`
    : "The trace gives the same results as the logs. It";
  const answer = [
    `Wrote ${plural(input.turns, "turn")} of ${plural(input.sessions, "session")} to ${flags.output}${skipped}.`,
    `${gives} holds no prompt, path or command.${keepsProjects ? " To leave out the projects' short names too, add --set project_names=false." : ""}`,
    ...(person ? [`It names ${person} as the person behind every call.`] : []),
    ...(personNames && !person ? ["It names people as the logs do, since person_names is set."] : []),
    shard
      ? "Next, give the traces of all the shards to one command, such as orca-replay main. Together they give the same results as the logs."
      : `Next, use it in place of the logs: orca-replay main ${flags.output}`,
  ];
  print(combine({ answer, backing: ["input"], tables: { input: [input] }, warnings }), flags);
}
