import { isObject } from "../support/json.js";
import { lastPartOf, withoutPaths } from "../support/private-paths.js";
import type { Findings } from "../tables/findings.js";

const A_FILE = "[a file]";

function everyText<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === "string") return change(value) as Value;
  if (Array.isArray(value)) return value.map((item) => everyText(item, change)) as Value;
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [change(key), everyText(item, change)]);
  return Object.fromEntries(entries) as Value;
}

/**
 * Replaces each of these paths, and any path under one. A bare word such as "logs" counts as a path only if more of a
 * path follows.
 */
function hide(text: string, paths: readonly string[]): string {
  return paths.reduce((rest, path) => {
    const [first = "", ...later] = rest.split(path);
    const isBare = /^(?:[^\\/.]*|\.+)$/.test(path);
    const parts = later.map((part) => {
      const under = /^[\\/]\S*?(?=[:,.)]*(?:\s|$)|:\d)/.exec(part)?.[0] ?? "";
      return isBare && under === "" ? path + part : A_FILE + part.slice(under.length);
    });
    return first + parts.join("");
  }, text);
}

/** Prepares the findings and the settings for files that may be given to other people. */
export function forSharing<
  Config extends { policy: string[]; price_list: string | null; corpus: { recipe: string | null } },
>(findings: Findings, config: Config): [Findings, Config] {
  const settingsPaths = [...config.policy, config.price_list ?? "", config.corpus.recipe ?? ""].filter(
    (path) => /[\\/]/.test(path),
  );
  const files = findings.files.toSorted((a, b) => b.length - a.length);
  const seen = new Map<string, string>();
  const shared = (text: string): string => {
    const known = seen.get(text);
    if (known !== undefined) return known;
    const own = withoutPaths(
      settingsPaths.reduce((rest, path) => rest.replaceAll(path, () => lastPartOf(path) ?? A_FILE), text),
    );
    seen.set(text, own);
    return own;
  };
  const warnings = findings.warnings.map((warning) => hide(warning, files));
  const { answer, backing, assumptions, tables, notes, answered } = findings;
  return everyText(
    [{ answer, backing, assumptions, tables, notes, answered, warnings, files: [] }, config],
    shared,
  );
}
