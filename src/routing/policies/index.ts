import { InputError } from "../../support/errors.js";
import * as builtIn from "./built-in.js";
import type { PolicyDefinition } from "./definition.js";
import { cheapUnpinned, strongUnpinned } from "./fixed.js";
import { modulePolicy, ownPolicy } from "./own.js";
import type { PolicyFactory } from "./types.js";

/** These are the policies that `--policy all` runs. */
export const POLICIES: readonly PolicyDefinition[] = Object.values(builtIn);

const BUILT_IN = [...POLICIES, cheapUnpinned, strongUnpinned];
const RESERVED_NAMES = ["all", "as-logged", "as-logged-simulated", ...BUILT_IN.map(({ name }) => name)];

export const findBuiltIn = (name: string): PolicyDefinition | undefined =>
  BUILT_IN.find((known) => known.name === name);

/** A name with a dot or a slash is the path of a user's module. */
export const isPolicyPath = (name: string): boolean => /[./\\]/.test(name);

function builtInPolicy(name: string): PolicyDefinition {
  const policy = findBuiltIn(name);
  if (policy !== undefined) return policy;
  const names = POLICIES.map((known) => known.name).join(", ");
  throw new InputError(`unknown policy "${name}"; use all, a path such as ./mine.mjs, or one of ${names}`);
}

/** Resolves built-in names, module paths and named factories. `all` depends on the input, so the caller expands it. */
export async function namedPolicies(
  names: readonly string[],
  options: object,
  factories: Record<string, PolicyFactory> = {},
): Promise<PolicyDefinition[]> {
  const policies = Object.entries(factories).map(([name, factory]) => {
    if (RESERVED_NAMES.includes(name))
      throw new InputError(`policy "${name}": that name is a built-in one's`);
    return ownPolicy(name, factory);
  });
  for (const name of new Set(names)) {
    if (name === "all") continue;
    const taken = [...RESERVED_NAMES, ...policies.map((policy) => policy.name)];
    policies.push(isPolicyPath(name) ? await modulePolicy(name, options, taken) : builtInPolicy(name));
  }
  return policies;
}
