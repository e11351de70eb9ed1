import { expect, it } from "vitest";
import { runAdversarial } from "../../src/analyses/adversarial/index.js";
import { calls, contextWith, times } from "../helpers/runs.js";

it("says so when traffic is too thin for a cap to hold", async () => {
  // Ten requests are all inside the request cap's warm-up of 20.
  const { tables, answer } = await runAdversarial(contextWith(calls("s", times(10, {})), {}));
  expect(tables.adversarial).toMatchObject([{ strong_turn_share: 1 }, {}]);
  expect(answer).toContainEqual(expect.stringContaining("A cap was exceeded"));
});
