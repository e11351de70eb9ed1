import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { BIN } from "../helpers/cli.js";
import { folderWith } from "../helpers/files.js";
import { callsInTrace } from "../helpers/runs.js";
import { answer, startUpstream } from "./upstream.mjs";

export const [HAIKU, OPUS] = ["claude-haiku-4-5", "claude-opus-4-6"];

export const routing = (mode = "auto", percent = 100) =>
  `--cheap ${HAIKU} --set escalation_mode=${mode} --set canary_percent=${percent} --set share_cap=null`.split(
    " ",
  );

export const turn = (more = {}) => ({
  model: OPUS,
  max_tokens: 1000,
  tools: [{ name: "bash", input_schema: { type: "object" } }],
  messages: [{ role: "user", content: "List the secret files." }],
  ...more,
});

export const session = (id, more = {}) => ({ "x-claude-code-session-id": id, ...more });

const ignore = () => {};

/** `serve` as a process, in front of an upstream of the test's own. */
export async function serve(
  flags = routing(),
  { handle = answer, trace = join(folderWith(), "calls.jsonl"), address = (url) => url, env = {} } = {},
) {
  const seen = [];
  const upstream = await startUpstream((received, response) => {
    seen.push(received);
    handle(received, response);
  });
  const args = ["serve", "--upstream", address(upstream.url), "--port", "0", "--trace", trace, ...flags];
  const child = spawn(process.execPath, [BIN, ...args], { env });
  const exited = once(child, "close");
  onTestFinished(() => {
    child.kill("SIGKILL");
    upstream.close();
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const [first] = await Promise.race([once(child.stdout, "data"), exited]);
  const url = /http:[^,]+/.exec(first)?.[0];
  if (!url) throw new Error(output);

  const calls = () => callsInTrace(readFileSync(trace, "utf8"));
  const open = (body, headers = {}, path = "/v1/messages", method = "POST") =>
    request(url, { method, path, headers })
      // A refused body may still be on its way when the test ends and the proxy is killed, which resets the connection.
      .on("error", ignore)
      .on("socket", (socket) => socket.listeners("error").includes(ignore) || socket.on("error", ignore))
      .end(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  return {
    url,
    seen,
    upstream,
    trace,
    child,
    exited,
    calls,
    open,
    output: () => output,
    async send(...request) {
      const [reply] = await once(open(...request), "response");
      return { status: reply.statusCode, headers: reply.headers, bytes: await buffer(reply) };
    },
    /** Gives the calls of the trace. */
    async stop() {
      child.kill("SIGTERM");
      await exited;
      return calls();
    },
  };
}
