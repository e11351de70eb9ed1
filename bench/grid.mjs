import assert from "node:assert/strict";
import { atMost, cli, medians, seconds } from "./measure.mjs";

const AXES = { delta_threshold: "0.3:0.75:0.05", "weights.tokens": "0.11:0.29:0.02" };

export async function grid() {
  const flags = Object.entries(AXES).flatMap(([key, values]) => ["--param", key, "--values", values]);
  const sweep = () =>
    assert.equal(JSON.parse(cli("sweep", ...flags, "--seeds", "3", "--json").stdout).tables.grid.length, 100);
  const [onGrid, onMain] = await medians(3, [sweep, () => cli("main")]);
  atMost(15, "a grid of 10 by 10 on three seeds, over main", onGrid / onMain, seconds(onGrid, onMain));
}
