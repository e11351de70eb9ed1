// Writes docs/measurements.md from the public sets. With --check it writes nothing, and names what moved.
// Usage: npm run figures -- [DATA_DIR] [--check] [--section HEADING]…
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { cacheSection } from "./figures/cache.mjs";
import { contentSection } from "./figures/content.mjs";
import { dataSection } from "./figures/data.mjs";
import { differences, sectionsOf } from "./figures/differences.mjs";
import { forecastsSection } from "./figures/forecasts/index.mjs";
import { intervalsSection } from "./figures/intervals.mjs";
import { pairedSection } from "./figures/paired.mjs";
import { policiesSection } from "./figures/policies.mjs";
import { recipesSection } from "./figures/recipes.mjs";
import { rolloutSection } from "./figures/rollout.mjs";

const SECTIONS = {
  "The data": dataSection,
  Policies: policiesSection,
  "The cache simulator": cacheSection,
  "The bill by content": contentSection,
  "Fitted recipes": recipesSection,
  "Paired runs": pairedSection,
  Intervals: intervalsSection,
  Forecasts: forecastsSection,
  Rollout: rolloutSection,
};

const OPENING = `# Measurements

This page shows how well orca-replay does on public data, including where it does badly. One command writes all of it.

\`\`\`sh
npm run figures -- DATA_DIR           # writes this page
npm run figures -- DATA_DIR --check   # exits 1, and names each line or cell that moved
\`\`\`

\`--section Policies\` runs one section. Brackets hold [95% intervals](#intervals). A billed cost is the logged tokens at list prices.
`;

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const PAGE = inProject("docs/measurements.md");

function refuse(message) {
  console.error(`${message}\nusage: npm run figures -- [DATA_DIR] [--check] [--section HEADING]`);
  process.exit(2);
}

const headings = Object.keys(SECTIONS);
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { check: { type: "boolean" }, section: { type: "string", multiple: true, default: headings } },
});
const [data = process.env.ORCA_TEST_DATA ?? inProject("../shared/data"), extra] = positionals;
const unknown = values.section.find((heading) => !headings.includes(heading));
if (extra !== undefined) refuse("Give one folder.");
if (unknown !== undefined) refuse(`No section is named ${unknown}. There are: ${headings.join(", ")}.`);
if (!existsSync(join(data, "paired"))) refuse(`${data} does not hold the public sets.`);

// A file cache from an earlier build could hide a change to a reader.
const scratch = mkdtempSync(join(tmpdir(), "orca-figures-"));
process.env.XDG_CACHE_HOME = scratch;
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

const fresh = new Map();
for (const heading of values.section) {
  const start = performance.now();
  fresh.set(heading, await SECTIONS[heading](data));
  console.error(`${heading}: ${Math.round((performance.now() - start) / 1000)} s`);
}

const written = existsSync(PAGE) ? readFileSync(PAGE, "utf8") : "";
const bodyOf = (heading) => fresh.get(heading) ?? sectionsOf(written).get(heading)?.lines.join("\n").trim();
const page = [OPENING, ...headings.map((heading) => `## ${heading}\n\n${bodyOf(heading) ?? ""}\n`)].join(
  "\n",
);

if (!values.check) writeFileSync(PAGE, page);
else if (page === written) console.log("docs/measurements.md is up to date.");
else {
  for (const difference of differences(written, page)) console.error(difference);
  console.error("docs/measurements.md is out of date. Run this again without --check to write it.");
  process.exitCode = 1;
}
