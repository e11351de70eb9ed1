import { asCount, asObject, isObject } from "../support/json.js";
import type { CallRecord } from "../trace/call.js";
import type { TextCounts } from "../trace/signals.js";

/** The `sizes` of a generated request. They stand for text that would only be padding, and is never written. */
export type StatedSizes = {
  prompt_tokens: number;
  output_tokens: number;
  /** The padding in the system prompt, in the earlier turns, and since the last reply. */
  padding_bytes: { system: number; earlier: number; latest: number };
  one_hour_cache?: true;
};

const padded = (text: TextCounts, bytes: number): TextCounts => ({
  ...text,
  bytes: text.bytes + bytes,
  chars: text.chars + bytes,
});

/** Puts stated sizes in place of counted ones. A bill outranks both. */
export function applySizes(call: CallRecord, sizes: unknown): void {
  if (!isObject(sizes) || sizes.padding_bytes === undefined || call.usage !== null) return;
  const padding = asObject(sizes.padding_bytes);
  const [system, earlier, latest] = [
    asCount(padding.system),
    asCount(padding.earlier),
    asCount(padding.latest),
  ];
  const { prompt } = call;
  call.promptTokens = asCount(sizes.prompt_tokens);
  call.outputTokens = asCount(sizes.output_tokens);
  call.oneHourCache = sizes.one_hour_cache === true || undefined;
  call.prompt = {
    ...prompt,
    delta: padded(prompt.delta, latest),
    full: padded(prompt.full, system + earlier + latest),
    systemLength: prompt.systemLength + system,
  };
}
