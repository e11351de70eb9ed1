import { sum } from "d3-array";
import { asObject, type JsonObject, parseEmbedded } from "../../support/json.js";
import { promptTokensOf, type Usage } from "../../trace/usage.js";
import { countOf } from "./conventions.js";

const READ = /^(?:input_(?:\w+_)?)?cache(?:d|_read)(?:_input|_content)?(?:_tokens|_token_count)?$/;
const WRITE = /^(?:input_)?cache_(?:creation|write)(?:_input)?(?:_tokens)?$/;
const TIMED_WRITE = /^input_(?:cache_creation|ephemeral)_(?:5m|1h)/;
const INPUT = /^(?:input|input_tokens|prompt_tokens)$/;
const OUTPUT = /^(?:output|output_tokens|completion_tokens)$/;

/** Older exports have `usage`, which may count characters or images, or only the columns. */
function detailsOf(observation: JsonObject): JsonObject {
  const details = asObject(parseEmbedded(observation.usageDetails ?? observation.usage_details));
  if (Object.keys(details).length > 0) return details;
  const { input, output, total, unit } = asObject(observation.usage);
  if ((unit ?? "TOKENS") !== "TOKENS") return {};
  return {
    input: input ?? observation.inputUsage ?? observation.promptTokens,
    output: output ?? observation.outputUsage ?? observation.completionTokens,
    total,
  };
}

/** Each key is a bucket of its own, but for OpenInference's dotted keys, which are parts of `input` and `output`. */
export function langfuseUsage(observation: JsonObject): { usage: Usage; agreesWithTotal: boolean } {
  const details = detailsOf(observation);
  const keys = Object.keys(details);
  const add = (names: string[]): number => sum(names, (name) => countOf(details[name]));
  const named = (name: RegExp): string[] => keys.filter((key) => name.test(key));
  // Some integrations log one count under two names.
  const one = (name: RegExp): number => Math.max(0, ...named(name).map((key) => countOf(details[key])));
  const others = (side: RegExp): number =>
    add(
      named(side).filter((key) => ![READ, WRITE, TIMED_WRITE, INPUT, OUTPUT].some((name) => name.test(key))),
    );

  const [input, output, total] = [one(INPUT), one(OUTPUT), one(/^total(?:_tokens)?$/)];
  const [read, written] = [one(READ), Math.max(one(WRITE), add(named(TIMED_WRITE)))];
  const cacheRead = read || one(/^prompt_details\.cache_read$/);
  const cacheWrite = written || one(/^prompt_details\.cache_write$/);
  // Older integrations did not take the details out of `input` and `output`, as their total shows.
  const overlaps = total === input + output && read + written <= input;
  const cachedInInput = cacheRead + cacheWrite - (overlaps ? 0 : read + written);
  const usage = {
    input: (cachedInInput > input ? input : input - cachedInInput) + (overlaps ? 0 : others(/^input_\w+$/)),
    cacheRead,
    cacheWrite,
    cacheWrite1h: Math.min(cacheWrite, one(/^input_\w+_1h/)),
    output: output + (overlaps ? 0 : others(/^(?:output_\w+|reasoning(?:_tokens)?)$/)),
  };
  // Thinking under these names is inside `output` or apart from it, and only the total tells which.
  const thinking = one(/^(?:thoughts_token_count|completion_details\.reasoning)$/);
  const apart = thinking > 0 && total === promptTokensOf(usage) + usage.output + thinking;
  // A dotted key is also in a total that Langfuse added up itself.
  if (apart && ("thoughts_token_count" in details || thinking > output)) usage.output += thinking;
  // Where no total was sent, Langfuse adds up every key.
  const sums = [0, promptTokensOf(usage) + usage.output, sum(keys, (key) => Number(details[key])) - total];
  return { usage, agreesWithTotal: sums.includes(total) };
}
