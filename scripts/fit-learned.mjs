// Fits the weights that `learned` ships with. Build first; docs/measurements.md credits the three sets.
//   node scripts/fit-learned.mjs LOGS LABELS [LOGS LABELS …] > src/routing/policies/learned-weights.ts

import { examplesOf, fitLearned } from "../dist/analyses/tune/learned.js";
import { resolveConfig } from "../dist/config/resolve.js";
import { readInputs } from "../dist/run/inputs.js";

const paths = process.argv.slice(2);
if (paths.length === 0 || paths.length % 2 === 1) {
  console.error("usage: fit-learned.mjs LOGS LABELS [LOGS LABELS …]");
  process.exit(2);
}

const { seed, flag_after_turns } = resolveConfig("logs", {});
const examples = [];
for (let index = 0; index < paths.length; index += 2) {
  const { trace } = await readInputs([paths[index]], { labels: [paths[index + 1]] });
  // Sets can share tasks, and a task must stay in one fold.
  for (const { id, label } of trace.sessions) if (label) label.group ??= id;
  // Balanced within each set, or the fit would learn which set fails most.
  for (const example of examplesOf(trace.sessions, flag_after_turns))
    examples.push({ ...example, source: paths[index] });
}

const literal = JSON.stringify(await fitLearned(examples, seed), null, 2)
  .replaceAll('"', "")
  .replace(/(?<=[\d}])\n/g, ",\n");
console.log(`// Written by scripts/fit-learned.mjs.\n\nexport const SHIPPED = ${literal};`);
