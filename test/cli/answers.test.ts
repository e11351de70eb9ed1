import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, expectRefusal, json } from "../helpers/cli.js";
import { folderWith, ROOT, SAMPLES } from "../helpers/files.js";

const LABELLED = [SAMPLES, "--labels", join(ROOT, "corpora", "labels.csv")];
const words = (text) => text.split(/\s+/).join(" ");

test.each([
  ["main", ...LABELLED],
  ["sweep", ...LABELLED],
  ["prevalence", ...LABELLED],
  ["adversarial", ...LABELLED],
  ["calibrate", ...LABELLED],
  ["tune", ...LABELLED],
  ["explain", "leap-codex", ...LABELLED],
  ["report", ...LABELLED, "--out", folderWith()],
  ["ingest", SAMPLES, "-o", join(folderWith(), "trace.jsonl")],
])("%s answers first, in three to six sentences", async (...args) => {
  const [{ answer }, { stdout }] = await Promise.all([json(args), cli(args)]);
  expect(answer.length).toBeGreaterThanOrEqual(3);
  expect(answer.length).toBeLessThanOrEqual(6);
  expect(words(stdout).slice(0, answer.join(" ").length)).toBe(answer.join(" "));
  expect(answer.join()).not.toMatch(/NaN|undefined|null/);
});

test("main opens with its verdict, and the warning that moves the result most comes first", async () => {
  const [main, sweep] = await Promise.all([cli(["main", ...LABELLED]), cli(["sweep", ...LABELLED])]);
  expect(main.stdout).toMatch(/^Do not ship the escalation policy on this evidence\.\n/);
  expect(sweep.stderr).toMatch(/^warning: .*upper bound.*\nwarning: No time.*\nwarning: No usage/);
});

test("main is short, and --details prints the rest", async () => {
  const [brief, whole] = await Promise.all([
    cli(["main", ...LABELLED]),
    cli(["main", ...LABELLED, "--details"]),
  ]);
  expect(brief.stdout.split("\n").length).toBeLessThan(42);
  expect([brief, whole].map(({ stdout }) => stdout.includes("Paired differences"))).toEqual([false, true]);
});

test("the answer names forced turns and a change of provider, and only where there are any", async () => {
  const answerWith = async (...flags) => (await json(["main", SAMPLES, ...flags])).answer.join();
  expect(
    await answerWith(
      "--cheap",
      "gpt-5-mini",
      "--strong",
      "claude-opus-4-6",
      "--set",
      "models.gpt-5-mini.window=300",
    ),
  ).toMatch(/did not fit.*different providers/);
  expect(await answerWith("--cheap", "claude-haiku-4-5", "--strong", "claude-opus-4-6")).not.toMatch(
    /did not fit|providers/,
  );
});

test("sweep draws several policies with the random line and the bound, also as a PDF", async () => {
  const out = folderWith();
  const policies = ["progress", "after-turn", "cascade"];
  const { tables } = await json([
    "sweep",
    ...LABELLED,
    ...policies.flatMap((name) => ["--policy", name]),
    "--out",
    out,
  ]);
  expect([...new Set(tables.curves.map(({ policy }) => policy))]).toEqual([...policies, "random", "oracle"]);
  expect(tables.sweep_summary.map(({ policy }) => policy)).toEqual(["progress", "after-turn"]);
  expect(readdirSync(out)).toContain("curves.svg");
  expect(readFileSync(join(out, "curves.pdf"), "latin1")).toMatch(/^%PDF/);
});

test("tune gives --param only to the policies that have it", async () => {
  const search = ["tune", ...LABELLED, "--param", "progress.excess_bytes", "--values", "1e9"];
  const { tables } = await json([...search, "--policy", "stall", "--policy", "progress"]);
  const { tables: alone } = await json(["tune", ...LABELLED, "--policy", "stall"]);
  expect(tables.tuning[0]).toEqual(alone.tuning[0]);
  await expectRefusal([...search, "--policy", "stall"], /no setting of stall/);
});
