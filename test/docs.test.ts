import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { program } from "../src/cli/program.js";
import { flatten } from "../src/config/layers.js";
import { resolveConfig } from "../src/config/resolve.js";
import { readRecipe } from "../src/study/corpus/recipe.js";
import { readExperiment } from "../src/study/experiment/file.js";
import { fileWith, ROOT } from "./helpers/files.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const PAGES = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .replace(/\]\(.*\)/, "")
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-")
      .toLowerCase(),
  );

it.each(PAGES)("%s has no broken link", (page) => {
  const broken = [...read(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

it("shows the examples that the tests run", () => {
  expect(read("docs/library.md")).toContain(read("examples/gateway.mjs"));
  expect(read("docs/policies.md")).toContain(read("examples/two-failures.mjs"));
});

it("names every command and flag", () => {
  const names = program.commands.flatMap((command) => [
    `\`${command.name()}`,
    ...command.options.map((option) => option.long),
  ]);
  expect(names.filter((name) => !read("docs/commands.md").includes(name))).toEqual([]);
});

it("names every setting", () => {
  const manual = ["config", "policies", "engine", "formats", "corpus"]
    .map((page) => read(`docs/${page}.md`))
    .join();
  const parts = flatten(resolveConfig("logs", {})).flatMap(([key]) => key.split("."));
  expect(parts.filter((part) => !new RegExp(`[\`.]${part}[\`.]`).test(manual))).toEqual([]);
});

it("names the agents' versions that are tested", () => {
  const { dependencies } = JSON.parse(read("test/agents/pinned/package.json"));
  expect(
    Object.values(dependencies).filter((version) => !read("docs/agents.md").includes(`| ${version} |`)),
  ).toEqual([]);
});

it("shows a recipe and an experiment that can be read", () => {
  const yamlIn = (page) => fileWith(/```yaml\n(.*?)```/s.exec(read(page))[1], "shown.yaml");
  expect(readRecipe(yamlIn("docs/corpus.md")).archetypes).toHaveLength(2);
  expect(readExperiment(yamlIn("docs/experiments.md"), ["grid"]).claims).toHaveLength(1);
});
