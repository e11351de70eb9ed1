import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { range } from "d3-array";
import { beforeAll, describe, expect, it } from "vitest";
import { advicePage } from "../../dist/report/advice/index.js";
import { changesSection } from "../../src/report/advice/changes.js";
import { estimatedSaving } from "../../src/report/advice/estimate.js";
import { pastesOf } from "../../src/report/advice/paste.js";
import { combine, withSnippet } from "../../src/tables/findings.js";
import { SEGMENT_KINDS } from "../../src/trace/segments.js";
import { drive, hasBrowser } from "../helpers/browser.js";
import { cli } from "../helpers/cli.js";
import { fileWith, folderWith, jsonl, SAMPLES } from "../helpers/files.js";

const HOSTILE = `</script><img src=x onerror="alert(1)"><!--${"w".repeat(30)}`;
const QUIET = { errors: [], requests: [] };

// The whole of the logs saves another amount, which the page must not show.
const saving = (usd) => ({
  saving_usd: 777,
  saving: 0.777,
  recent_saving: usd / 100,
  recent_saving_low: (usd - 2) / 100,
  recent_saving_high: (usd + 3) / 100,
});

const change = (name, family, risk, usd, how) => ({
  change: name,
  family,
  risk,
  ...saving(usd),
  how,
  assumes: "little",
  recommended: false,
  break_even_usage: null,
  evidence: null,
  break_even_turns: null,
  compactions: null,
  status: null,
  held_by: null,
});

const turn = (session, number, extra = {}) => ({
  session,
  turn: number,
  idle_seconds: 4,
  model: HOSTILE,
  prompt_tokens: 1000 * number,
  cached_tokens: 900 * number,
  cost_usd: 0.25,
  miss: null,
  miss_usd: 0,
  ...extra,
});

const session = (name) => ({
  session: name,
  project: HOSTILE,
  agent: "main",
  day: null,
  cost_usd: 1,
  turns: 3,
});

// No joint saving is the sum of its parts.
const FINDINGS = combine({
  answer: [`The logs of ${HOSTILE} cost $100.00.`],
  warnings: [HOSTILE],
  tables: {
    spend: ["client", "model", "project"].map((dimension) => ({
      dimension,
      value: HOSTILE,
      cost_usd: 100,
      share: 1,
    })),
    spend_by_day: ["2026-01-01", "2026-01-03"].map((day) => ({
      day,
      dimension: "model",
      value: HOSTILE,
      cost_usd: 50,
    })),
    changes: [
      change("cache-1h", "cache", "none", -4, "# Claude Code\nLONG=1"),
      change("compact-at-200000", "compaction", "context", 10, "# Claude Code\nWINDOW=200000"),
      change("compact-at-100000", "compaction", "context", 20, "# Claude Code\nWINDOW=100000"),
      change("compact-at-50000", "compaction", "context", -7, "# Claude Code\nWINDOW=50000"),
      change("subagents-on-cheap", "subagents", "subagent-model", 5, '# Codex, in config.toml\nsmall = "a"'),
      change("all-on-middle", "model", "model", 30, `# Claude Code\nMODEL=${HOSTILE}`),
      change("all-on-cheap", "model", "model", 60, "# Claude Code\nMODEL=small"),
    ],
    period: [{ since: "2026-01-01", until: "2026-01-15", bill_usd: 50, bill_per_month: 100 }],
    combinations: Object.entries({
      "": 0,
      "cache-1h": -4,
      "compact-at-200000": 10,
      "compact-at-100000": 20,
      "subagents-on-cheap": 5,
      "all-on-cheap": 60,
      "compact-at-100000 + all-on-cheap": 68,
      "subagents-on-cheap + all-on-cheap": 60,
      "compact-at-100000 + subagents-on-cheap": 23,
      "compact-at-100000 + subagents-on-cheap + all-on-middle": 41,
    }).map(([changes, usd]) => ({ changes, ...saving(usd) })),
    costliest_sessions: [session(HOSTILE), session("second")],
    session_turns: [
      turn(HOSTILE, 1),
      turn(HOSTILE, 2),
      turn(HOSTILE, 3, { idle_seconds: 600, cached_tokens: 0, miss: "expiry", miss_usd: 0.2 }),
      turn("second", 1, { model: "other" }),
    ],
  },
});

const pageOf = async (findings) => fileWith(await advicePage(findings), "advice.html");

async function advised(input) {
  const out = folderWith();
  const { code, stderr } = await cli(["advise", input, "--out", out]);
  expect(code, stderr).toBe(0);
  return join(out, "advice.html");
}

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

const overflowOf = (page) => page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth);

it("gives the same bytes for the same input, and lets only its own script run", async () => {
  const [first, second] = (await Promise.all([advised(SAMPLES), advised(SAMPLES)])).map((file) =>
    readFileSync(file, "utf8"),
  );
  expect(first).toBe(second);
  expect(first).toMatch(
    /content="default-src 'none'; script-src 'sha256-[^' ]+'; style-src 'sha256-[^' ]+';/,
  );
}, 60_000);

it("gives one text for each place, with each key once", () => {
  const lines = [
    "# Your client: set the model to b",
    "# Codex, in config.toml; mind [agents]",
    'agents."x=1" = "a"',
    'tier = "old"',
    "# pi, merged into models.json",
    '{"providers":{"a":{"window":1,"deny":["x"]}}}',
    "# Codex, in config.toml",
    'agents."x=2" = "b"',
    'tier = "new"',
    "# pi, merged into models.json",
    '{"providers":{"a":{"url":"u","deny":["x","y"]}}}',
    "# Your client: set the model to b",
  ];
  expect(pastesOf(lines)).toEqual([
    {
      where: "Codex, in config.toml; mind [agents]",
      lines: ['agents."x=1" = "a"', 'tier = "new"', 'agents."x=2" = "b"'],
    },
    {
      where: "pi, merged into models.json",
      lines: ['{"providers":{"a":{"window":1,"deny":["x","y"],"url":"u"}}}'],
    },
    { where: "Your client: set the model to b", lines: [] },
  ]);
});

it.each([
  ["independent changes multiply", { a: 0.5, b: 0.2, c: 0.1, ab: 0.6, ac: 0.55, bc: 0.28 }, 0.64],
  ["changes that do the same save it once", { a: 0.3, b: 0.3, c: 0.3, ab: 0.3, ac: 0.3, bc: 0.3 }, 0.3],
  [
    "a loss that two changes each remove is no gain",
    { a: 0.5, b: 0.2, c: -0.1, ab: 0.6, ac: 0.5, bc: 0.2 },
    0.6,
  ],
  ["a change can leave nothing to pay", { a: 1, b: 0.2, c: 0.1, ab: 1, ac: 1, bc: 0.28 }, 1],
])("estimates a joint saving where %s", (_, savings, expected) => {
  expect(estimatedSaving(["a", "b", "c"], (part) => savings[part.join("")])).toBeCloseTo(expected, 6);
});

describe.skipIf(!hasBrowser)("the advice page, in a browser", { timeout: 60_000 }, () => {
  let file = "";
  beforeAll(async () => {
    file = await pageOf(FINDINGS);
  });

  it("looks up the joint saving of what the keyboard chooses, and shows losses as losses", async () => {
    const use = async (page) => {
      const joint = () => page.innerText("#joint");
      await page.focus("[name=cache]");
      await press(page, "Space");
      expect(await joint()).toContain("loses $4.00");
      await press(page, "Space", "Tab", "ArrowRight");
      expect(await joint()).toContain("saves $10.00");
      await press(page, "End", "Tab", "Space");
      expect(await joint()).toContain("saves $23.00");
      await press(page, "Tab", "ArrowDown");
      expect(await joint()).toMatch(/saves \$41\.00.*95% interval 39\.0% to 44\.0%/s);
      expect(await page.locator("#lines code").allInnerTexts()).toEqual([
        `WINDOW=100000\nMODEL=${HOSTILE}`,
        'small = "a"',
      ]);
      expect(await page.innerText("#joint-risks")).toContain("may solve fewer tasks");
      expect(await page.innerText(".unoffered")).toMatch(/50,000 tokens\s+loses \$7\.00/);
      await press(page, "Tab", "Enter");
      await page.getByText("Copied").waitFor();
      expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
        `WINDOW=100000\nMODEL=${HOSTILE}`,
      );
      // The small model leaves 40%, compaction leaves 80% of that, and the subagents are already on it.
      await page.check("[value=all-on-cheap]");
      expect(await joint()).toMatch(
        /^Estimated.*saves \$68\.00 a month.*2026-01-01 to 2026-01-15.*no interval/s,
      );
    };
    expect(await drive(file, 1200, use, { permissions: ["clipboard-read", "clipboard-write"] })).toEqual(
      QUIET,
    );
  });

  it("keeps the lines of a setting apart, in the answer and on the clipboard", async () => {
    const lines = ["# Claude Code", "export A=1", `export B='${HOSTILE}'`];
    const changes = [change("cache-1h", "cache", "none", -4, lines.join("\n"))];
    const answer = [withSnippet("Set this.", lines)];
    const several = await pageOf({ ...FINDINGS, answer, tables: { ...FINDINGS.tables, changes } });
    const use = async (page) => {
      expect(await page.innerText(".snippet code")).toBe(lines.slice(1).join("\n"));
      await page.click(".snippet button");
      await page.locator(".snippet").getByText("Copied").waitFor();
      expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(lines.slice(1).join("\n"));
      await page.evaluate(() => navigator.clipboard.writeText(""));
      await page.check("[name=cache]");
      await page.click("#lines button");
      await page.locator("#lines").getByText("Copied").waitFor();
      expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(lines.slice(1).join("\n"));
    };
    const permissions = ["clipboard-read", "clipboard-write"];
    expect(await drive(several, 1200, use, { permissions })).toEqual(QUIET);
  });

  it("steps through dimensions, sessions and turns by keyboard", async () => {
    const use = async (page) => {
      await press(page, "Tab", "Tab", "ArrowRight");
      expect(await page.locator("[data-dimension]:visible").getAttribute("data-dimension")).toBe("project");
      await page.focus("#turn");
      await press(page, "ArrowRight");
      expect(await page.innerText("#turn-facts")).toMatch(/2,000 tokens.*90\.0%.*\$0\.2500/s);
      await press(page, "Tab", "Tab", "Enter");
      expect(await page.innerText("#turn-name")).toBe("Turn 3 of 3");
      expect(await page.innerText("#turn-miss")).toMatch(/^Cache expired.*\$0\.2000/);
      await page.focus("[name=session]");
      await press(page, "ArrowDown");
      expect(await page.innerText("#turn-facts")).toContain("other");
    };
    expect(await drive(file, 1200, use)).toEqual(QUIET);
  });

  it("shows names as text, in the dark, at a phone's width", async () => {
    const use = async (page) => {
      for (const part of ["#answer", "#spend", "#session-list", "#session-name", "#models", "#turn-facts"])
        expect(await page.innerText(part)).toContain(HOSTILE);
      const drawn = await page.$eval(
        "#prompts",
        (plot) => plot.firstChild.getBBox().width / plot.clientWidth,
      );
      expect(drawn).toBeCloseTo(1);
      expect(await page.locator("img").count()).toBe(0);
      expect(await overflowOf(page)).toBe(0);
      expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe(
        "rgb(15, 19, 25)",
      );
    };
    expect(await drive(file, 360, use, { colorScheme: "dark" })).toEqual(QUIET);
  });

  it("folds warnings by cause, and says once what the bill lacks", async () => {
    const said =
      "The real bill is higher by an estimated $7.00: $5.00 for 2 unlogged subagents and $2.00 for output.";
    const missing = combine(FINDINGS, {
      answer: [said],
      answered: [said],
      warnings: [
        said,
        "The logs mention 2 subagents whose calls no file holds, so the bill is too low. Give the whole folder.",
        "The final usage of 3 calls was never logged, so output tokens are missing and the bill is too low.",
        'No price for the logged model "a": 1 turn left out.',
        'No price for the logged model "b": 2 turns left out.',
      ],
      tables: {
        missing_bill: [
          { cause: "subagents", estimate_usd: 5, basis: "2 subagents" },
          { cause: "output", estimate_usd: 2, basis: "some output" },
          { cause: "own_total", estimate_usd: 6, basis: "its own total" },
        ],
      },
    });
    const use = async (page) => {
      expect(await page.innerText(".tile")).toMatch(/\$100\.00.*estimated \$7\.00 more/s);
      expect(await page.locator("details.warning").allInnerTexts()).toEqual([
        "Prices are missing or in doubt 2 warnings",
        "The logs lack part of the bill 1 warning",
        "Other 1 warning",
      ]);
      expect(await page.locator("details.warning ul").nth(1).textContent()).toBe("Give the whole folder.");
    };
    expect(await drive(await pageOf(missing), 1200, use)).toEqual(QUIET);
  });

  it("selects a miss from a click near it, and keeps it when the pointer moves on", async () => {
    const turns = range(1, 2001).map((n) => turn(HOSTILE, n, n === 1000 ? { miss: "expiry" } : {}));
    const long = await pageOf(combine(FINDINGS, { tables: { session_turns: turns } }));
    const use = async (page) => {
      const plot = page.locator("#prompts");
      const { width } = await plot.boundingBox();
      await plot.click({ position: { x: width / 2 + 8, y: 50 } });
      await plot.hover({ position: { x: 5, y: 50 } });
      expect(await page.innerText("#turn-name")).toBe("Turn 1,000 of 2,000");
      await plot.click({ position: { x: width / 4, y: 50 } });
      expect(await page.innerText("#turn-name")).toMatch(/^Turn (49|50)\d of/);
    };
    expect(await drive(long, 1200, use)).toEqual(QUIET);
  });

  it("keeps the joint saving in view on a phone, and a slider's labels apart", async () => {
    const sizes = [1_000_000, 400_000, 200_000, 150_000, 100_000, 50_000];
    const changes = [
      ...sizes.map((size) => change(`fold-at-${size}`, "folding", "context", 10.5, "# Here\nA=1")),
      ...range(20).map((n) => change(`switch-${n}x`, `family_${n}`, "none", 1, "# Here\nB=1")),
    ];
    const combinations = changes.map((row) => ({ changes: row.change, ...saving(100 * row.recent_saving) }));
    const use = async (page) => {
      expect(
        await page.$$eval(".stop", (all) => all.map((one) => one.scrollWidth > one.clientWidth)),
      ).toEqual(Array(7).fill(false));
      await page.click("[data-change=fold-at-50000]");
      expect(await page.innerText("#joint-risks")).toContain("Fold at 50,000 tokens");
      for (const family of ["family_19", "family_0"]) {
        await page.check(`[name=${family}]`);
        const { y, height } = await page.locator("#joint-saving").boundingBox();
        expect([y >= 0, y + height <= 800]).toEqual([true, true]);
      }
    };
    const many = await pageOf(combine(FINDINGS, { tables: { changes, combinations } }));
    expect(await drive(many, 360, use)).toEqual(QUIET);
  });

  it("opens with the bill by content, stacks a prompt by it, and leads from a project to its sessions", async () => {
    const part = (dimension, value, usd) => ({ dimension, value, cost_usd: usd, share: usd / 100 });
    const held = (content, tokens) => ({ session: "second", turn: 1, content, tokens });
    const tables = {
      spend: [
        part("project", HOSTILE, 60),
        part("project", "small", 40),
        part("content", "unexplained", 30),
        part("content", "shell", 20),
        part("content", "read", 50),
      ],
      costliest_sessions: [session(HOSTILE), { ...session("second"), project: "small" }],
      session_content: [held("read", 750), held("shell", 250)],
      mcp_servers: [{ server: HOSTILE, sessions_loaded: 2, calls: 0, cost_usd: null }],
    };
    const heights = (page) =>
      page.$$eval("#prompts [class^=s]", (all) =>
        all.map((one) => [one.classList[0], one.getBBox().height / 198]),
      );
    const use = async (page) => {
      expect(await page.innerText("main > :first-child")).toMatch(
        /File reads\s+\$50\.00\s+50\.0%\s+Shell commands\s+\$20\.00.*Unexplained/s,
      );
      expect(await page.locator("#content rect").last().getAttribute("x")).toBe("70.00%");
      await page.click("#spend a:text('small')");
      expect(await page.locator("[name=session]:visible").count()).toBe(1);
      expect(await page.innerText("#session-name")).toBe("Session second");
      expect(await page.innerText("#turn-content")).toBe("File reads 75.0% · Shell commands 25.0%");
      expect(await heights(page)).toEqual([
        ["s1", 1],
        ["s0", 0.75],
      ]);
      await page.check("[name=stack][value=cache]");
      expect((await heights(page))[1][1]).toBeCloseTo(0.9);
      await page.selectOption("#project", "");
      expect(await page.locator("[name=session]:visible").count()).toBe(2);
      expect(await page.locator("details.card td").first().textContent()).toBe(HOSTILE);
    };
    expect(await drive(await pageOf(combine(FINDINGS, { tables })), 1200, use)).toEqual(QUIET);
  });

  it("has the answer and every dimension without JavaScript", async () => {
    const use = async (page) => {
      expect(await page.innerText("#answer")).toContain("cost $100.00");
      expect(await page.locator("[data-dimension]:visible").count()).toBe(3);
    };
    expect(await drive(file, 1200, use, { javaScriptEnabled: false })).toEqual(QUIET);
  });

  it("stays under 3 MB with 25,000 missed calls in 12 sessions, over 900 days and 500 projects", async () => {
    const calls = range(25_000);
    const large = await pageOf(
      combine(FINDINGS, {
        tables: {
          spend: [
            ...range(500).map((n) => ({
              dimension: "project",
              value: `project-${n}`,
              cost_usd: 1,
              share: 0.002,
            })),
            ...SEGMENT_KINDS.map((value) => ({ dimension: "content", value, cost_usd: 1, share: 1 / 13 })),
          ],
          session_content: calls.flatMap((n) =>
            SEGMENT_KINDS.map((content, kind) => ({
              session: `s${n % 12}`,
              turn: 1 + Math.floor(n / 12),
              content,
              tokens: (kind < 8 ? 10_000 : 2000) + n,
            })),
          ),
          spend_by_day: calls.map((n) => ({
            day: new Date(Date.UTC(2024, 0, 1 + Math.floor(n / 27.8))).toISOString().slice(0, 10),
            dimension: "project",
            value: `project-${n % 500}`,
            cost_usd: 0.02,
          })),
          costliest_sessions: range(12).map((n) => session(`s${n}`)),
          session_turns: calls.map((n) =>
            turn(`s${n % 12}`, 1 + Math.floor(n / 12), {
              cost_usd: n / 7,
              miss: "prefix_change",
              miss_usd: n / 9,
            }),
          ),
        },
      }),
    );
    expect(statSync(large).size).toBeLessThan(3_000_000);
    const use = async (page) => {
      expect(await page.innerText("#turn-name")).toBe("Turn 1 of 2,084");
      expect(await page.innerText("#spend")).toMatch(/488 more\s+\$488\.00/);
    };
    expect(await drive(large, 360, use)).toEqual(QUIET);
  });

  const messages = [
    { role: "user", content: "a private prompt" },
    { role: "assistant", content: "a private reply" },
  ];
  it.each([
    [
      "one session with no times or usage",
      { messages },
      ["content", "answer", "spend", "changes", "sessions"],
    ],
    [
      "nothing priced",
      { model: "unheard-of", messages, usage: { prompt_tokens: 9, completion_tokens: 3 } },
      ["answer"],
    ],
  ])("gives what can be known of %s, and no prompt", async (_, record, sections) => {
    const thin = await advised(fileWith(jsonl([record])));
    expect(readFileSync(thin, "utf8")).not.toContain("private");
    const use = async (page) => {
      expect(await page.$$eval("section", (all) => all.map(({ id }) => id))).toEqual(sections);
      expect(await page.innerText("body")).not.toMatch(/NaN|undefined|Infinity/);
      expect(await overflowOf(page)).toBe(0);
    };
    expect(await drive(thin, 360, use)).toEqual(QUIET);
  });
});

it("lists a family's choices from mild to bold, though the changes are ranked by dollars", () => {
  const changes = [
    change("effort-low", "effort", "effort", 9, ""),
    change("effort-medium", "effort", "effort", 4, ""),
  ];
  const section = changesSection({
    changes,
    settings: changes.toReversed(),
    combinations: changes.map((row) => ({ ...row, changes: row.change })),
    period: [{ since: null, until: null, bill_usd: 100, bill_per_month: null, chosen_by: "all the logs" }],
  });
  expect(section.match(/effort to \w+/g)).toEqual(["effort to medium", "effort to low"]);
});
