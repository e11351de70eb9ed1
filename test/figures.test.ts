import { expect, it } from "vitest";
import { differences } from "../bench/figures/differences.mjs";

const PAGE = `# Measurements

## Policies

On these sets, the one policy beats chance on 2 of 3 sets that it has not seen.

| Set | Error | Turns |
| --- | ---: | ---: |
| codex | +1.0% | 20 |
| pi | −4.1% | 30 |

## Rollout

It takes 600 sessions.
`;

it("finds nothing in a page that has not moved", () => {
  expect(differences(PAGE, PAGE)).toEqual([]);
});

it("names the section, line, row and column of each cell that moved", () => {
  expect(differences(PAGE, PAGE.replace("−4.1% | 30", "−4.2% | 31"))).toEqual([
    'Policies, line 10: row "pi", column "Error" was "−4.1%", and is now "−4.2%"',
    'Policies, line 10: row "pi", column "Turns" was "30", and is now "31"',
  ]);
});

it("quotes the words around a figure that moved in a sentence", () => {
  expect(differences(PAGE, PAGE.replace("2 of 3", "1 of 3"))).toEqual([
    'Policies, line 5: the text was "policy beats chance on 2 of 3 sets that", and is now "policy beats chance on 1 of 3 sets that"',
  ]);
});

it("reports a lost row once, and still compares the later sections", () => {
  const fresh = PAGE.replace("| codex | +1.0% | 20 |\n", "").replace("600", "650");
  expect(differences(PAGE, fresh)).toEqual([
    expect.stringMatching(/^Policies, line 9: lines were added or removed.*codex/),
    'Rollout, line 14: the text was "It takes 600 sessions.", and is now "It takes 650 sessions."',
  ]);
});

it("names a section that only one of the pages has", () => {
  expect(differences(PAGE, PAGE.replace("## Rollout", "## Forecasts"))).toEqual([
    "Forecasts: the page lacks this section",
    "Rollout: the command does not write this section",
  ]);
});
