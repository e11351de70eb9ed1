import { type Layer, merge, settingLayer } from "../../config/layers.js";
import { resolveConfig, type Source } from "../../config/resolve.js";
import { InputError } from "../../support/errors.js";
import { whole } from "../../support/format.js";

/** The values to try, by setting. The last setting changes fastest. */
export type Axes = Record<string, number[]>;

/** One value for each setting of a grid. */
export type Point = Record<string, number>;

export const MOST_SEEDS = 100;
const MOST_POINTS = 10_000;

export const pointsOf = (axes: Axes): Point[] =>
  Object.entries(axes).reduce<Point[]>(
    (points, [setting, values]) =>
      points.flatMap((point) => [...new Set(values)].map((value) => ({ ...point, [setting]: value }))),
    [{}],
  );

export const layerOf = (point: Point): Layer =>
  merge(...Object.entries(point).map(([setting, value]) => settingLayer(setting, value)));

export const describePoint = (point: Point): string =>
  Object.entries(point)
    .map(([setting, value]) => `${setting}=${value}`)
    .join(", ");

export const isCorpusDial = (setting: string): boolean => setting.startsWith("corpus.");

/** Refuses a grid that could not be run to its end, before any log is read. */
export function checkAxes(axes: Axes, source: Source, own: Layer): void {
  const size = Object.values(axes).reduce((all, values) => all * values.length, 1);
  if (size > MOST_POINTS)
    throw new InputError(`the grid has ${whole(size)} points, and the limit is ${whole(MOST_POINTS)}`);
  const dial = Object.keys(axes).find(isCorpusDial);
  if (dial !== undefined && source === "logs")
    throw new InputError(
      `${dial} shapes the synthetic corpus, and cannot change your logs; see corpus --like`,
    );
  if ("seed" in axes && source === "corpus")
    throw new InputError("seed is no setting to sweep on the corpus; --seeds repeats each point on several");
  for (const point of pointsOf(axes)) resolveConfig(source, merge(own, layerOf(point)));
}
