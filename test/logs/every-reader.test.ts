import { basename } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { LOG_FORMATS } from "../../src/trace/call.js";
import { folderWith } from "../helpers/files.js";
import { read } from "../helpers/runs.js";
import { type Builder, scripts } from "./script.js";

const BUILDERS = Object.entries(
  import.meta.glob<Builder>("./builders/*.ts", { eager: true, import: "default" }),
).map(([path, builder]) => ({ name: basename(path, ".ts"), ...builder }));

/** All but the ids, which may be hashes of the whole log. */
const signalsOf = ({ request: { id, session, idSource, ...request }, reply, epoch, longWrites }) => ({
  request,
  reply,
  epoch,
  longWrites,
});

it("has a builder for every format", () => {
  expect(new Set(BUILDERS.map(({ format }) => format))).toEqual(new Set(LOG_FORMATS));
});

describe.each(BUILDERS)("$name", { timeout: 30_000 }, ({ format, holds, files }) => {
  const written = (script) => folderWith(files(script));
  const forEveryScript = (check) =>
    fc.assert(fc.asyncProperty(scripts(holds), check), { seed: 1, numRuns: 25 });

  it("gives turns 1 to N the same signals when the log is cut after turn N", () =>
    forEveryScript(async (script) => {
      const whole = (await read(written(script))).turns.map(signalsOf);
      for (let n = 1; n < script.turns.length; n++) {
        const cut = await read(written({ ...script, turns: script.turns.slice(0, n) }));
        expect(cut.turns.map(signalsOf)).toEqual(whole.slice(0, n));
      }
    }));

  it("gives back the turns, usage and times as written", () =>
    forEveryScript(async (script) => {
      const { sessions, turns, skipped } = await read(written(script));
      expect([sessions.map((session) => session.format), skipped]).toEqual([[format], 0]);
      expect(
        turns.map(({ model, usage, timed, request }) => ({
          model,
          usage,
          time: timed ? request.time : null,
          // mini-swe-agent answers a reply that calls nothing with an error, which counts as a result.
          results: script.turns[request.turn - 2]?.calls.length ? request.toolResults.length : 0,
        })),
      ).toEqual(
        script.turns.map(({ usage, startedAt, results }) => ({
          model: script.model,
          usage: holds.usage ? usage : null,
          time: holds.times ? startedAt : null,
          results: results.length,
        })),
      );
    }));

  it("counts a log that is read twice once", () =>
    forEveryScript(async (script) => {
      const once = await read(written(script));
      const twice = await read(written(script), written(script));
      expect(twice.sessions).toEqual(once.sessions);
    }));
});
