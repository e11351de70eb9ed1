import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { beforeAll, describe, expect, test } from "vitest";
import { drive, hasBrowser, visit } from "../helpers/browser.js";
import { cli } from "../helpers/cli.js";
import { fileWith, folderWith, jsonl, ROOT } from "../helpers/files.js";

function inspect() {
  const within = (inner, outer) =>
    inner.left >= outer.left - 1 &&
    inner.right <= outer.right + 1 &&
    inner.top >= outer.top - 1 &&
    inner.bottom <= outer.bottom + 1;
  const figures = [...document.querySelectorAll("figure > svg")];
  return {
    figures: figures.map((svg) => svg.parentElement.id),
    cutLabels: figures.flatMap((svg) =>
      [...svg.querySelectorAll("text")]
        .filter((text) => !within(text.getBoundingClientRect(), svg.getBoundingClientRect()))
        .map((text) => text.textContent),
    ),
    scrollsSideways: document.documentElement.scrollWidth > window.innerWidth,
    scripts: document.querySelectorAll("script").length,
    text: document.body.textContent,
  };
}

const CLEAN = { errors: [], requests: [], cutLabels: [], scrollsSideways: false, scripts: 0 };

test.skipIf(!hasBrowser).each([1366, 375])("the committed page shows its figures at %i px", async (width) => {
  const page = await visit(join(ROOT, "reports", "report.html"), width, inspect);
  expect(page).toMatchObject(CLEAN);
  expect(page.figures).toEqual(
    expect.arrayContaining([
      "cost-and-coverage",
      "score-by-turn",
      "length-drift",
      "escalation-turns",
      "feature-parts",
      "sweep",
      "prevalence",
      "running-share",
    ]),
  );
});

describe("a report on logs with hostile names", () => {
  const SCRIPT = "<script>alert(1)</script>";
  const MODEL = "<img src=x onerror=alert(2)>|[a](b)";
  const messages = [
    { role: "user", content: "hi" },
    { role: "assistant", content: "hello" },
  ];
  const log = fileWith(jsonl([SCRIPT, "=1+1", "\u001b[2Jwiped"].map((id) => ({ id, messages }))));
  const config = fileWith(
    JSON.stringify({ cheap: MODEL, models: { [MODEL]: { input: 1, output: 2 } } }),
    "c.json",
  );
  const out = folderWith();
  const args = ["report", log, "--config", config, "--out", out];
  const read = (name) => readFileSync(join(out, name), "utf8");
  beforeAll(async () => expect((await cli(args)).code).toBe(0));

  test.skipIf(!hasBrowser)("keeps them as text in the page", async () => {
    const page = await visit(join(out, "report.html"), 1366, inspect);
    expect(page).toMatchObject(CLEAN);
    expect(page.text).toContain(MODEL);
    expect(page.text).toContain(SCRIPT);
  });

  test.skipIf(!hasBrowser)("follows a dark theme, and only dims a figure", async () => {
    const use = (page) =>
      page.evaluate(() => ({
        background: getComputedStyle(document.body).backgroundColor,
        figure: getComputedStyle(document.querySelector("figure svg")).filter,
      }));
    expect(await drive(join(out, "report.html"), 1366, use, { colorScheme: "dark" })).toMatchObject({
      background: "rgb(26, 26, 26)",
      figure: "brightness(0.9)",
    });
  });

  test("keeps them as text in the Markdown, the CSV and the terminal", async () => {
    expect(read("report.md")).toContain("&lt;img src=x onerror=alert(2)&gt;\\|\\[a\\](b)");
    expect(read("report.md")).not.toMatch(/<script|<img/);
    expect(parse(read("costliest.csv"), { columns: true }).map((row) => row.session)).toContain("'=1+1");
    expect((await cli(["main", log, "--details"])).stdout).toContain("\\u001b[2Jwiped");
  });

  test("says why it leaves a figure out", () => {
    expect(read("report.md")).toContain("The share of hard sessions: it needs labels");
  });

  test("--check passes in another zone and locale and for another version, and fails on a change", async () => {
    writeFileSync(
      join(out, "run.json"),
      read("run.json").replace(/"orca_replay": "[^"]*"/, '"orca_replay": "9.9.9"'),
    );
    const env = { TZ: "Pacific/Kiritimati", LC_ALL: "de_DE.UTF-8" };
    expect((await cli([...args, "--check"], { env })).code).toBe(0);
    appendFileSync(join(out, "policies.csv"), "\n");
    expect(await cli([...args, "--check"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("policies.csv differs"),
    });
  });
});
