import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeTrace } from "./inputs.mjs";
import { atMost, peakMegabytes, seconds } from "./measure.mjs";

// Short sessions are the hard case, since what is kept is kept for each session.
const TURNS_EACH = 20;

export async function memory(source, scratch, { turns = "10000000" }) {
  const sessions = Math.ceil(Number(turns) / TURNS_EACH);
  const trace = await writeTrace(source, join(scratch, "trace.jsonl"), sessions, TURNS_EACH);
  const labels = join(scratch, "labels.csv");
  const rowOf = (_, session) =>
    session % 3 === 0 ? `session-${session},true,${1 + (session % TURNS_EACH)}` : `session-${session},false,`;
  writeFileSync(
    labels,
    `session,needs_strong,from_turn\n${Array.from({ length: sessions }, rowOf).join("\n")}\n`,
  );
  const commands = [["sweep"], ["main"], ["advise"], ["explain", "session-0"]].values();
  const runTheRest = async () => {
    for (const command of commands) {
      const start = performance.now();
      const peak = await peakMegabytes(...command, trace, "--labels", labels);
      const detail = `${sessions * TURNS_EACH} turns, ${seconds((performance.now() - start) / 1000)}`;
      atMost(1000, `peak memory of ${command[0]}, with labels, MB`, peak, detail);
    }
  };
  // Two at a time: a replay uses one core, and each takes minutes.
  await Promise.all([runTheRest(), runTheRest()]);
}
