import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { median, range } from "d3-array";
import { answer, replyTo, startUpstream } from "../test/proxy/upstream.mjs";
import { atLeast, atMost, binOf, PROJECT } from "./measure.mjs";

const STREAMS = 200;
const DELTA_BYTES = 1000;
// Each stream's deltas before the first reading of memory, and between the two.
const [EARLY, LATE] = [100, 400];
// Resident memory swings with each collection by more than a leak would add, so what is live after one is read.
const PROBE = `data:text/javascript,process.on("message", () => { gc(); gc(); process.send(process.memoryUsage()); }).channel.unref()`;
const TEXT = readFileSync(join(PROJECT, "corpora", "phrases.yaml"), "utf8");

/** An agent's turn of 100 KB: a task, and tool calls with results of 2 KB. */
function turnOf(stream) {
  const messages = [{ role: "user", content: "Fix the failing test." }];
  for (let step = 0; JSON.stringify(messages).length < 100_000; step++) {
    const id = `toolu_${step}`;
    const content = TEXT.slice(step * 50, step * 50 + 2000);
    messages.push(
      {
        role: "assistant",
        content: [{ type: "tool_use", id, name: "bash", input: { command: `cat ${step}.md` } }],
      },
      { role: "user", content: [{ type: "tool_result", tool_use_id: id, content }] },
    );
  }
  const tools = [{ name: "bash", input_schema: { type: "object" } }];
  return Buffer.from(JSON.stringify({ model: "claude-opus-4-6", max_tokens: 8000, stream, tools, messages }));
}

/** The milliseconds to the reply's last byte. */
async function post(url, session, body) {
  const start = performance.now();
  const headers = { "x-claude-code-session-id": session };
  const [reply] = await once(
    request(`${url}/v1/messages`, { method: "POST", headers }).end(body),
    "response",
  );
  if (reply.statusCode !== 200) throw new Error(`status ${reply.statusCode}`);
  await once(reply.resume(), "end");
  return performance.now() - start;
}

async function withProxy(handle, trace, work) {
  const upstream = await startUpstream(handle);
  const flags = "--port 0 --cheap claude-haiku-4-5 --set escalation_mode=auto --set canary_percent=100".split(
    " ",
  );
  const args = [
    "--expose-gc",
    "--import",
    PROBE,
    binOf(PROJECT),
    "serve",
    "--upstream",
    upstream.url,
    "--trace",
    trace,
    ...flags,
  ];
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "ignore", "ipc"] });
  try {
    await work(/http:[^,]+/.exec(await once(child.stdout, "data"))[0], upstream.url, child);
  } finally {
    child.kill();
    await once(child, "exit");
    upstream.close();
  }
}

async function latency(proxy, upstream) {
  const body = turnOf(false);
  const [direct, through] = [[], []];
  for (const round of range(700)) {
    direct.push(await post(upstream, "direct", body));
    through.push(await post(proxy, `session-${round % 20}`, body));
    // An agent runs a tool between its calls. The proxy writes the trace then.
    await sleep(5);
  }
  const [bare, proxied] = [direct, through].map((times) => median(times.slice(200)));
  atMost(
    5,
    "serve adds to a routed request of 100 KB, ms",
    proxied - bare,
    `${proxied.toFixed(2)} / ${bare.toFixed(2)}`,
  );
}

/** The upstream's side of each stream, left open after its first events. */
const held = [];

function hold(seen, response) {
  const { headers, parts } = replyTo(seen);
  response.writeHead(200, headers).write(parts.slice(0, 2).join(""));
  const delta = parts[2].replace("Hello", "word ".repeat(DELTA_BYTES / 5));
  held.push({ response, delta, rest: parts.slice(3).join("") });
}

async function streams(proxy, _upstream, child) {
  const body = turnOf(true);
  const replies = await Promise.all(
    range(STREAMS).map(async (index) => {
      const headers = { "x-claude-code-session-id": `stream-${index}` };
      return (
        await once(request(`${proxy}/v1/messages`, { method: "POST", headers }).end(body), "response")
      )[0];
    }),
  );
  let arrived = 0;
  for (const reply of replies) reply.on("data", (chunk) => (arrived += chunk.length));
  let sent = 0;
  async function liveAfter(deltas) {
    for (const _ of range(deltas / 10)) {
      for (const { response, delta } of held) {
        response.write(delta.repeat(10));
        sent += delta.length * 10;
      }
      while (arrived < sent) await sleep(5);
    }
    await sleep(200);
    child.send("measure");
    const [{ heapUsed, external }] = await once(child, "message");
    return (heapUsed + external) / 1e6;
  }
  const [early, late] = [await liveAfter(EARLY), await liveAfter(LATE)];
  const metrics = await (await fetch(`${proxy}/metrics`)).text();
  for (const { response, rest } of held) response.end(rest);
  await Promise.all(replies.map((reply) => once(reply, "end")));
  atLeast(STREAMS, "streams held at once", Number(/^orca_requests_in_flight (\d+)/m.exec(metrics)[1]));
  atMost(
    0.02,
    "their live memory's growth, over the text that passed meanwhile",
    (late - early) / ((STREAMS * LATE * DELTA_BYTES) / 1e6),
    `${early.toFixed(1)} MB to ${late.toFixed(1)} MB`,
  );
}

export async function serving(_source, scratch) {
  await withProxy(answer, join(scratch, "latency.jsonl"), latency);
  await withProxy(hold, join(scratch, "streams.jsonl"), streams);
}
