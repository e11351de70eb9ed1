import { expect, test } from "vitest";
import { resolveConfig } from "../../../src/config/resolve.js";
import { ShareCounts } from "../../../src/routing/engine/share-counts.js";

test("a share cap of 100% is not passed when a race has counted a strong request before the request itself", () => {
  const exceeds = (share_cap) =>
    new ShareCounts(resolveConfig("gateway", { share_cap })).exceeded([
      [{ requests: 30, strong_requests: 31 }],
    ]);
  expect([exceeds(1), exceeds(0.99)]).toEqual([false, true]);
});
