import { runAdvise } from "../analyses/advise/index.js";
import { inputRow } from "../analyses/input/summary.js";
import { parseIsoTime } from "../logs/time.js";
import { InputError } from "../support/errors.js";
import { combine } from "../tables/findings.js";
import { type Flags, fractionOf } from "./flags.js";
import { load } from "./load.js";
import { deliver } from "./publish.js";

interface AdviseFlags extends Flags {
  target?: string;
  split?: string;
  change?: string[];
  timezone?: string;
}

function splitOf({ split, change }: AdviseFlags): string | number | undefined {
  if (split === undefined) {
    if (change !== undefined)
      throw new InputError("--change names what was changed at --split, so it needs that too");
    return undefined;
  }
  const time = parseIsoTime(split);
  if (Number.isNaN(time))
    throw new InputError(`--split ${split}: expected a date such as 2026-08-14, or an ISO time`);
  return /^\d{4}-\d\d-\d\d$/.test(split) ? split : time;
}

export async function advise(inputs: string[], flags: AdviseFlags): Promise<void> {
  const options = { target: fractionOf("--target", flags.target), split: splitOf(flags), made: flags.change };
  const zone = flags.timezone === undefined ? [] : [`timezone=${JSON.stringify(flags.timezone)}`];
  const set = [...(flags.set ?? []), ...zone];
  const { context, policies, warnings, files } = await load(inputs, { ...flags, set });
  const found = await runAdvise(context, { ...options, policies, combinations: flags.out !== undefined });
  const assumptions = [
    `${context.source === "corpus" ? "The synthetic corpus" : "Your logs"}, seed ${context.settings.seed}, with days in ${context.settings.timezone}.`,
    "Costs are list prices on each turn's date. A subscription or a discount is not counted.",
  ];
  await deliver(
    "advise",
    combine({ assumptions }, found, { warnings, files }, { tables: { input: [inputRow(context.trace)] } }),
    context.settings,
    flags,
  );
}
