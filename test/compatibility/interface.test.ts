import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { parse as parseCsv } from "csv-parse/sync";
import * as library from "orca-replay";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { cli, json, tables } from "../helpers/cli.js";
import { fileWith, folderWith, ROOT, SAMPLES } from "../helpers/files.js";

// Users' scripts rely on all that the list names. If a test here fails, mend the product and leave the list alone.
const stored = (name) => join(ROOT, "test", "compatibility", name);
const released = parse(readFileSync(stored("interface-v1.yaml"), "utf8"));

const PATHS = {
  LOGS: SAMPLES,
  LABELS: join(ROOT, "corpora", "labels.csv"),
  CONFIG: stored("config-v1.yaml"),
};

// That release took these flags and did nothing with them, so they are now refused.
const UNUSED_FLAGS = {
  adversarial: ["--policy"],
  calibrate: ["--policy", "--store"],
  corpus: ["--labels", "--policy", "--store"],
  ingest: ["--seed", "--cheap", "--strong", "--policy", "--store", "--out"],
};

const missing = (wanted, found) => wanted.filter((name) => !found.includes(name));

function expectColumns(table, columns) {
  expect.soft(missing(released.tables[table], columns), `columns missing from ${table}`).toEqual([]);
}

function expectFiles(folder, names) {
  for (const name of names) {
    const path = join(folder, name);
    const written = existsSync(path) && statSync(path).size > 0;
    expect.soft(written, `${name} is written`).toBe(true);
    if (written && name.endsWith(".csv"))
      expectColumns(basename(name, ".csv"), parseCsv(readFileSync(path), { bom: true, to: 1 })[0]);
  }
}

it.each(released.exports)("exports %s", (name) => {
  expect(library).toHaveProperty(name, expect.any(Function));
});

it.each(Object.entries(released.commands))("%s has its flags", async (command, own) => {
  const { code, stdout } = await cli([command, "--help"]);
  expect(code).toBe(0);
  // An unknown command gets the general help.
  expect(stdout).toContain(`Usage: orca-replay ${command} `);
  const listed = (stdout.match(/^ {2}(-\w, )?--[\w-]+/gm) ?? []).flatMap((flags) => flags.trim().split(", "));
  expect(missing([...released.shared_flags, ...own], listed)).toEqual(UNUSED_FLAGS[command] ?? []);
});

it("prints its version", async () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  for (const flag of ["-V", "--version"]) expect((await cli([flag])).stdout).toBe(`${version}\n`);
});

it.each(released.runs)("runs $command", async ({ command, tables: names, files, writes_csv = true }) => {
  const cwd = folderWith();
  const args = command.split(" ").map((word) => PATHS[word] ?? word);
  const results = await json(writes_csv ? [...args, "--out", "out"] : args, { cwd });
  expect(results.warnings).toBeInstanceOf(Array);
  for (const name of names) expectColumns(name, Object.keys(results.tables[name]?.[0] ?? {}));
  expectFiles(cwd, [...files, ...(writes_csv ? names.map((name) => `out/${name}.csv`) : [])]);
});

it("writes the corpus", async () => {
  const cwd = folderWith();
  const { code, stderr } = await cli(["corpus", "--output", "corpus.jsonl"], { cwd });
  expect(code, stderr).toBe(0);
  expectFiles(cwd, ["corpus.jsonl"]);
});

it("fails report --check on a folder that holds no report", async () => {
  const { code, stderr } = await cli(["report", stored("trace-v1.jsonl"), "--check", "--out", folderWith()]);
  expect(stderr).toContain("check failed");
  expect(code).toBe(1);
});

// That report is slow to make, and CI checks that the committed one is current.
it("has every file and column of the corpus's report", () => {
  expectFiles(join(ROOT, "reports"), released.corpus_report);
});

it("runs every policy by its name", async () => {
  const flags = released.policies.flatMap((name) => ["--policy", name]);
  const { policies } = await tables(["main", stored("trace-v1.jsonl"), ...flags]);
  const names = policies.map(({ policy }) => policy);
  expect(missing(released.policies, names)).toEqual([]);
});

it("takes every config key", async () => {
  const [config, out] = [fileWith(JSON.stringify(released.config), "config.json"), folderWith()];
  await json(["calibrate", stored("trace-v1.jsonl"), "--config", config, "--out", out]);
  const { version: _, ...settings } = released.config;
  expect(JSON.parse(readFileSync(join(out, "run.json"), "utf8")).config).toMatchObject(settings);
});
