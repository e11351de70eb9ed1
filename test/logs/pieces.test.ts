import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { findFiles } from "../../src/logs/files/find.js";
import { readPiece, unread } from "../../src/logs/files/piece.js";
import { readFile } from "../../src/logs/files/read-file.js";
import { spilledParts } from "../../src/logs/spill/parts.js";
import { planSpill } from "../../src/logs/spill/plan.js";
import { spillOf } from "../../src/logs/spill/spill.js";
import { TokenCounter } from "../../src/signals/tokens.js";
import { encodeCall } from "../../src/trace/encode-call.js";
import { encodeEnd, encodeHeader } from "../../src/trace/file.js";
import { cli } from "../helpers/cli.js";
import { DATA, fileWith, folderWith, hasData, jsonl, SAMPLES } from "../helpers/files.js";
import { calls, times } from "../helpers/runs.js";

const tokens = new TokenCounter();

/** What one thread gives, what pieces give that were all read ahead, and how many bytes were stepped over. */
async function bothWays(path, bytes) {
  const file = { path, bytes: statSync(path).size, named: true };
  const heard = { all: 0, ahead: 0 };
  async function* of(job) {
    for (let index = 0; index < job.pieces; index++) {
      const piece = readPiece(job, index, tokens);
      yield structuredClone(piece);
      if (heard.all === piece.ahead?.to) heard.ahead += piece.ahead.to - piece.from;
    }
  }
  const outcome = (reading) =>
    reading.then(
      (result) => ({ ...result, warnings: [...result.warnings], skippedByKey: [...result.skippedByKey] }),
      (error) => error.message,
    );
  const whole = await outcome(readFile(file, () => {}));
  const onBytes = (more) => {
    heard.all += more;
  };
  const pieces = await outcome(
    readFile(file, onBytes, undefined, { bytesFor: () => bytes, headBytes: bytes, of }),
  );
  expect(pieces, path).toEqual(whole);
  return { whole, shareAhead: heard.ahead / file.bytes };
}

const HEADER = encodeHeader({ signals: ["text", "tools", "reply"] });
const turnLines = (sessions) =>
  Array.from({ length: sessions }, (_, session) => calls(`s${session}`, times(10)).map(encodeCall)).flat();
const traceText = (lines, count = lines.length) => `${[HEADER, ...lines, encodeEnd(count)].join("\n")}\n`;
const linesOf = (name) => readFileSync(join(SAMPLES, name), "utf8").trimEnd().split("\n");

describe("a file that is read in pieces", { timeout: 60_000 }, () => {
  it("has most of a trace read ahead", async () => {
    const { whole, shareAhead } = await bothWays(fileWith(traceText(turnLines(20))), 4000);
    expect(whole.calls).toHaveLength(200);
    expect(shareAhead).toBeGreaterThan(0.7);
  });

  it("keeps the order of calls that went to disk from both sides", async () => {
    const lines = calls("s", times(300)).map(encodeCall);
    const path = fileWith(traceText(lines));
    const plan = { ...planSpill(100), folder: folderWith() };
    async function* of(job) {
      for (let index = 0; index < job.pieces; index++)
        yield index % 3 === 1 ? unread(job, index) : readPiece(job, index, tokens, spillOf(plan));
    }
    const pieces = { bytesFor: () => 4000, headBytes: 4000, of };
    const result = await readFile(findFiles([path])[0], () => {}, spillOf(plan), pieces);
    spillOf(plan).take(result);
    spillOf(plan).flush();
    const back = [];
    for await (const part of spilledParts(plan.folder, [result]))
      back.push(...part.flatMap((own) => own.calls));
    expect(result.spilled.length).toBeGreaterThan(5);
    expect(back.map(encodeCall)).toEqual(lines);
  });

  it("still counts a trace's calls against its end line", async () => {
    const { whole } = await bothWays(fileWith(traceText(turnLines(20), 201)), 4000);
    expect(whole).toMatch(/:202: .*it has 200 calls, and its end line counts 201/);
  });

  it("still refuses calls after an end line", async () => {
    const { whole } = await bothWays(fileWith(traceText(turnLines(3)) + turnLines(9).join("\n")), 2000);
    expect(whole).toMatch(/:33: .*records follow its end line/);
  });

  it("follows a chain of responses, and counts repeated bodies, from piece to piece", async () => {
    const link = (n) => ({
      request: {
        model: "gpt-5",
        previous_response_id: n > 0 ? `r${n - 1}` : undefined,
        input: n > 0 ? [{ type: "function_call_output", call_id: `c${n - 1}`, output: "ok" }] : "Fix it.",
      },
      response: {
        id: `r${n}`,
        output: [
          { type: "function_call", call_id: `c${n}`, name: "bash", arguments: '{"command":"pytest"}' },
        ],
        usage: { input_tokens: 10 + n, output_tokens: 5 },
      },
    });
    const bare = { model: "gpt-5", messages: [{ role: "user", content: "Again." }] };
    const records = Array.from({ length: 100 }, (_, n) => [link(n), bare]).flat();
    const { whole, shareAhead } = await bothWays(fileWith(jsonl(records)), 3000);
    expect(shareAhead).toBeGreaterThan(0.7);
    expect(new Set(whole.calls.map(({ key }) => key)).size).toBe(200);
    expect(whole.calls[198].prompt).toMatchObject({ messages: 199, toolResults: [{ kind: "test" }] });
  });

  it("gives one thread's result whatever comes between the lines", async () => {
    const logs = [
      [JSON.stringify({ orca_trace: 2, signals: [], open_ended: true }), ...turnLines(6)],
      ...["litellm", "conversations", "requests-chat", "requests-responses", "requests-anthropic"].map(
        (name) => linesOf(`${name}.jsonl`).slice(0, 12),
      ),
    ];
    const intruders = [
      ...["", "plain text", '{"torn": "li', '{"of": "no format"}', "{", "}", '  "a": 1', "[", "\r"],
      ...[HEADER, encodeEnd(3), '{"orca_warning":"w"}', '{"call":"c","session":"s"}'],
      '{"messages":[{"role":"user","content":"q"},{"role":"assistant","content":"a"}]}',
      '{"messages":[{"role":"user","content":"q"}]}',
      `{"deep":${"[".repeat(300)}${"]".repeat(300)}}`,
      ...logs.map((log) => log[1]),
    ];
    const edits = fc.array(fc.tuple(fc.nat(), fc.constantFrom(...intruders)), { maxLength: 30 });
    const property = fc.asyncProperty(
      fc.constantFrom(...logs),
      edits,
      fc.integer({ min: 3, max: 30 }),
      async (log, added, pieces) => {
        const lines = [...log, ...log.slice(1)];
        for (const [place, line] of added) lines.splice(1 + (place % lines.length), 0, line);
        const text = lines.join("\n");
        await bothWays(fileWith(text), Math.ceil(text.length / pieces));
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  it.skipIf(!hasData)("gives one thread's result for real logs", async () => {
    const folders = ["litellm", "otel", "langfuse", "tau-airline.jsonl", "../cases"];
    for (const { path, bytes } of findFiles(folders.map((name) => join(DATA, name))))
      await bothWays(path, Math.ceil(bytes / 7));
  });

  it("gives the same bytes in any number of threads", async () => {
    const lines = turnLines(4000);
    lines.splice(25_000, 0, "a line of noise");
    const path = fileWith(traceText(lines, 40_000));
    const [one, three] = await Promise.all(
      ["1", "3"].map((n) => cli(["ingest", path, "-o", "-", "--workers", n])),
    );
    expect(one.stderr).toContain(":25002: skipped");
    expect(three.stderr).toBe(one.stderr);
    expect(three.stdout === one.stdout).toBe(true);
  });
});
