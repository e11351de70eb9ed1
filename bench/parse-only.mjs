// Reads and parses Claude Code logs as `ingest` does, on one thread, and keeps nothing: node parse-only.mjs FOLDER
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileChunks } from "../dist/logs/files/chunks.js";
import { parseRecord } from "../dist/logs/files/parse.js";
import { LineSplitter } from "../dist/logs/files/split.js";
import { claudeCode } from "../dist/logs/formats/claude-code.js";
import { BadRecord } from "../dist/support/errors.js";

function parse(bytes, line) {
  try {
    parseRecord(bytes, line, claudeCode.unread);
  } catch (error) {
    if (!(error instanceof BadRecord)) throw error;
  }
}

const [folder] = process.argv.slice(2);
for (const name of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".jsonl"))) {
  const lines = new LineSplitter(parse);
  for (const chunk of fileChunks(join(folder, name))) lines.push(chunk);
  lines.end();
}
