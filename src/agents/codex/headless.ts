import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { DAY_MS } from "../../support/durations.js";
import { causeOf, InputError } from "../../support/errors.js";
import { isoDay } from "../../support/format.js";
import { asObject, asText, type JsonObject } from "../../support/json.js";
import { readText } from "../../support/read-text.js";
import { home, namesIn, variable } from "../folders.js";
import type { Headless } from "../headless.js";
import { configIn } from "../setting.js";
import { firstLineOf } from "./first-line.js";
import { codex } from "./index.js";

/** A log names the folder that its thread works in within this many bytes of its start. */
const HEAD_BYTES = 16_384;

const codexHome = (): string => variable("CODEX_HOME") ?? home(".codex");

function userConfig(): JsonObject {
  const path = join(codexHome(), "config.toml");
  const text = existsSync(path) ? readText(path) : "";
  try {
    return parse(text);
  } catch (error) {
    // The later lines of the message quote the file, which may hold a key.
    throw new InputError(`${path}: ${causeOf(error).split("\n")[0]}`);
  }
}

export const codexHeadless: Headless = {
  args: ({ folder }, { model, settings }) => [
    ...["exec", "--json", "-m", model, "-s", "workspace-write", "-c", 'approval_policy="never"'],
    // Codex would otherwise write its trust of the folder to the user's config.toml.
    ...["-c", `projects={${JSON.stringify(folder)}={trust_level="trusted"}}`],
    ...(codex.launcher?.flagsFor(settings) ?? []),
  ],

  logsOf({ id, began }) {
    // The folders are named by the local day, which is within a day of UTC's.
    const days: string[] = [];
    for (let time = began - DAY_MS; time < Date.now() + 2 * DAY_MS; time += DAY_MS)
      days.push(join(codexHome(), "sessions", ...isoDay(time).split("-")));
    return days
      .flatMap((day) => namesIn(day).map((name) => join(day, name)))
      .filter((path) => {
        const stats = statSync(path, { throwIfNoEntry: false });
        return stats?.isFile() && stats.mtimeMs >= began - 2000 && firstLineOf(path, HEAD_BYTES).includes(id);
      });
  },

  provider() {
    const config = userConfig();
    const name = asText(config.model_provider);
    const url = asText(asObject(asObject(config.model_providers)[name]).base_url);
    if (url !== "") {
      const version = /\/v1\/?$/.test(url) ? "/v1" : "";
      const setting = configIn("~/.codex/config.toml");
      return {
        url,
        settingsAt: (proxy) => [setting(["model_providers", name, "base_url"], proxy + version)],
      };
    }
    if (!["", "openai"].includes(name) || !process.env.OPENAI_API_KEY)
      throw new InputError(
        "a routing arm needs OPENAI_API_KEY, or a model_provider with a base_url in Codex's config.toml",
      );
    return { url: asText(config.openai_base_url) || process.env.OPENAI_BASE_URL || undefined };
  },

  unsafeFlags: /dangerously|danger-full-access|^--yolo$/,
  confinement: "Codex runs them in its workspace-write sandbox.",
};
