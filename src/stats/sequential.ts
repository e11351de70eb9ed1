import { mean, sum, variance } from "d3-array";

// Confidence sequences for the means of two randomised arms: they hold at every look at once. The boundary is Robbins'
// normal mixture on an estimated variance, so it is asymptotic (Waudby-Smith et al., 2024); docs/measurements.md has its error.

export interface SampleSummary {
  n: number;
  mean: number;
  /** The variance is divided by n, not by n - 1. */
  variance: number;
}

/** An end is null while the data do not bound it. */
export interface SequentialEstimate {
  value: number;
  low: number | null;
  high: number | null;
}

/** A verdict rests on both ends of one interval and on one end of two more, which together err in 5% of runs. */
const ALPHA = 0.025;
/** The boundary is tightest at about ten times this effective size. */
const MIXTURE_SIZE = 25;
/** Added to a rate's sum of squares, so that an arm with no event yet is not taken to be certain. */
const UNSEEN_EVENTS = 2;
const LARGEST_LOG_RATIO = 8;
const STEPS = 64;

export function sampleOf(values: readonly number[]): SampleSummary {
  const n = values.length;
  return { n, mean: mean(values) ?? 0, variance: n < 2 ? 0 : ((variance(values) ?? 0) * (n - 1)) / n };
}

/**
 * Summarises a ratio of two totals as a sample of its units, or gives null if the lower total is 0. The variance is the
 * jackknife's, since the plain residuals hide the error of a unit that makes up much of the total.
 */
export function ratioSample(tops: readonly number[], bottoms: readonly number[]): SampleSummary | null {
  const [n, total] = [tops.length, sum(bottoms)];
  if (total === 0) return null;
  const ratio = sum(tops) / total;
  let squares = 0;
  for (let i = 0; i < n; i++) {
    const bottom = bottoms[i] ?? 0;
    if (bottom === total) return { n: 1, mean: ratio, variance: Infinity };
    squares += (((n - 1) * ((tops[i] ?? 0) - ratio * bottom)) / (total - bottom)) ** 2;
  }
  return { n, mean: ratio, variance: squares / n };
}

/** Whether the means are shown to differ. */
export function differ(a: SampleSummary, b: SampleSummary): boolean {
  const p = a.n / (a.n + b.n);
  const q = 1 - p;
  const gap = a.mean - b.mean;
  const squaresA = a.n * (a.variance + (q * gap) ** 2);
  const squaresB = b.n * (b.variance + (p * gap) ** 2);
  const observed = q * q * squaresA + p * p * squaresB;
  const pooled = p * q * (squaresA + squaresB);
  // A small arm that has not yet met the tail looks cheap and steady, and one that just has looks costly. Delyon's
  // (2009) blend of the two variances bounds both cases; the observed one covers arms of unequal spread.
  const spread = Math.max(observed, (observed + 2 * pooled) / 3);
  const size = a.n * q;
  const boundary = (1 + MIXTURE_SIZE / size) * Math.log((1 + size / MIXTURE_SIZE) / ALPHA ** 2);
  return (size * gap) ** 2 > spread * boundary;
}

/**
 * Finds the furthest value that is not ruled out. The search runs from the limit inwards, since those values may have
 * gaps.
 */
function furthest(estimate: number, limit: number, ruledOut: (value: number) => boolean): number | null {
  if (!ruledOut(limit)) return null;
  let [outside, step] = [limit, (estimate - limit) / STEPS];
  for (let i = 1; i < STEPS && ruledOut(outside + step); i++) outside += step;
  // The search stops well short of rounding error, which must not tell equal arms apart.
  for (; Math.abs(step) > 1e-7; step /= 2) if (ruledOut(outside + step / 2)) outside += step / 2;
  return outside;
}

export const scaled = (sample: SampleSummary, factor: number): SampleSummary => ({
  n: sample.n,
  mean: sample.mean * factor,
  variance: sample.variance * factor ** 2,
});

/**
 * Estimates the mean of `a` over that of `b`, for values that are not negative. Returns null if `a` is empty or the
 * mean of `b` is 0.
 */
export function ratioOfMeans(a: SampleSummary, b: SampleSummary): SequentialEstimate | null {
  if (a.n === 0 || b.mean === 0) return null;
  if (a.mean === 0) return { value: 0, low: 0, high: differ(a, b) ? 0 : null };
  const value = a.mean / b.mean;
  const end = (side: number): number | null => {
    const log = furthest(0, side * LARGEST_LOG_RATIO, (at) => differ(scaled(a, Math.exp(-at) / value), b));
    return log === null ? null : value * Math.exp(log);
  };
  return { value, low: end(-1), high: end(1) };
}

/** Estimates the mean of `a` minus that of `b`, for values from 0 to 1. Returns null if either is empty. */
export function differenceOfRates(
  a: SampleSummary,
  b: SampleSummary,
): Record<keyof SequentialEstimate, number> | null {
  if (a.n === 0 || b.n === 0) return null;
  const widened = (sample: SampleSummary, shift: number): SampleSummary => ({
    n: sample.n,
    mean: sample.mean - shift,
    variance: sample.variance + UNSEEN_EVENTS / sample.n,
  });
  const value = a.mean - b.mean;
  const end = (limit: number): number =>
    furthest(value, limit, (at) => differ(widened(a, at), widened(b, 0))) ?? limit;
  return { value, low: end(-1), high: end(1) };
}

/**
 * Returns how many more units both arms together need to show a difference, if their means, spreads and shares stay as
 * they are. Returns null if no number would do.
 */
export function moreNeeded(a: SampleSummary, b: SampleSummary): number | null {
  for (let growth = 1; growth < 1e7; growth *= 1.02) {
    if (differ({ ...a, n: a.n * growth }, { ...b, n: b.n * growth }))
      return Math.ceil((a.n + b.n) * (growth - 1));
  }
  return null;
}
