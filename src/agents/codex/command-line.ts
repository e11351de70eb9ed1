import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { asObject, asText, isObject, parseEmbedded } from "../../support/json.js";
import {
  type CommandLine,
  logsByAge,
  optionsIn,
  SESSION_ID,
  unknownSession,
  usesOf,
} from "../command-line.js";
import { firstLineOf } from "./first-line.js";
import { codex } from "./index.js";

/** A log's first line holds the agent's instructions, which are far shorter than this. */
const HEADER_BYTES = 1 << 18;
/** A session that begins later than this after the start is taken to be of another run. */
const BEGINS_WITHIN_MS = 60_000;
/** Of two sessions that begin this close together in one folder, either could be the run's. */
const TOO_CLOSE_MS = 10_000;

const real = (path: string): string => (existsSync(path) ? realpathSync(path) : resolve(path));
const folderOf = (args: string[]): string => real(usesOf(args, "--cd", "-C").at(-1)?.value ?? ".");

function headerOf(path: string) {
  const line = firstLineOf(path, HEADER_BYTES);
  const { id, timestamp, cwd, source } = asObject(asObject(parseEmbedded(line)).payload);
  return { id: asText(id), began: Date.parse(asText(timestamp)), cwd: asText(cwd), source };
}

/** Gives the sessions written to since a time, the latest first, and no subagent. */
function* sessionsIn(folder: string | null, since: number) {
  for (const { path, written } of logsByAge(codex.logPlaces()[0]?.path ?? "", true)) {
    if (written < since) return;
    const header = headerOf(path);
    if (header.id && !isObject(header.source) && (folder === null || real(header.cwd) === folder))
      yield header;
  }
}

const opening = (args: string[]): string | undefined =>
  optionsIn(args).find((arg) => arg === "resume" || arg === "fork");

function resumedBy(args: string[]): string | null {
  const command = opening(args);
  if (command === undefined) return null;
  const options = optionsIn(args);
  if (!options.includes("--last")) {
    const id = args.slice(args.indexOf(command)).find((arg) => SESSION_ID.test(arg));
    if (id === undefined) throw unknownSession("--last");
    return id.toLowerCase();
  }
  const takesAny = options.some((arg) => ["exec", "e", "--include-non-interactive"].includes(arg));
  for (const { id, source } of sessionsIn(options.includes("--all") ? null : folderOf(args), 0))
    if (takesAny || source !== "exec") return id;
  return "";
}

export const codexLine: CommandLine = {
  intentOf: (args) => ({
    resumes: resumedBy(args),
    forks: opening(args) === "fork",
    namesModel: usesOf(args, "--model", "-m").length > 0,
  }),

  // The arm's flags follow the user's last -c, so that both are of one subcommand and the arm's win.
  extended(args, { flags }) {
    const place = usesOf(args, "--config", "-c").at(-1)?.to ?? 0;
    return { args: [...args.slice(0, place), ...flags, ...args.slice(place)], session: null };
  },

  begunBy(args, startedAt) {
    // A file's time comes from a coarser clock than ours.
    const [first, second] = [...sessionsIn(folderOf(args), startedAt - 2000)]
      .filter(({ began }) => began >= startedAt)
      .sort((a, b) => a.began - b.began);
    if (first === undefined || first.began > startedAt + BEGINS_WITHIN_MS) return null;
    return second !== undefined && second.began - first.began < TOO_CLOSE_MS ? null : first.id;
  },
};
