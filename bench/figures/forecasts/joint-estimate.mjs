import { group, sum } from "d3-array";
import seedrandom from "seedrandom";
import { baselineOf } from "../../../dist/analyses/advise/baseline.js";
import { possibleChanges } from "../../../dist/changes/index.js";
import { SmallerModels } from "../../../dist/changes/smaller-models.js";
import { estimatedSaving } from "../../../dist/report/advice/estimate.js";

const SETS = 60;

/** Gives the advice page's estimate of a joint saving less its true replay, for sets of three or more changes. */
export async function jointErrors({ context, policies }) {
  const { clientOf, costs, savings } = baselineOf(context, context.trace.turns, []);
  const possible = await possibleChanges(
    context,
    clientOf,
    new SmallerModels(context, clientOf, costs),
    policies,
  );

  const nameOf = (set) => set.map(({ name }) => name).join();
  const known = new Map();
  const savingOf = (set) => known.get(nameOf(set));
  function replay(sets) {
    const unknown = [...new Map(sets.map((set) => [nameOf(set), set]))].filter(([name]) => !known.has(name));
    let index = 0;
    for (const own of savings.sessionCosts(unknown.map(([, changes]) => ({ changes }))))
      known.set(unknown[index++][0], 1 - sum(own) / sum(savings.bill));
  }

  replay(possible.map((change) => [change]));
  const offered = possible.filter((change) => {
    const saving = savingOf([change]);
    return saving > 0 || (saving < 0 && change.risk === "none");
  });
  const families = [...group(offered, ({ family }) => family).values()];

  const random = seedrandom("joint");
  const sets = new Map();
  for (let draw = 0; draw < 100 * SETS && sets.size < SETS; draw++) {
    const set = families.filter(() => random() < 0.5).map((own) => own[Math.floor(random() * own.length)]);
    if (set.length > 2) sets.set(set.map(({ name }) => name).join(), set);
  }
  const pairsIn = (set) =>
    set.flatMap((first, index) => set.slice(index + 1).map((second) => [first, second]));
  replay([...sets.values()].flatMap((set) => [set, ...pairsIn(set)]));

  return [...sets.values()].map((set) => estimatedSaving(set, savingOf) - savingOf(set));
}
