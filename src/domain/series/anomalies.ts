/** Readings that stand out from the ones before them. No reading is judged by itself or by a later one. */
import { leastSquares } from "./statistics.js";

export interface Alarm {
  index: number;
  /** Standard deviations from what was expected; negative below it. */
  z: number;
  expected: number;
  /** How many readings, ending with this one, were judged together. */
  span: number;
}

/** Alarms that follow closely on one another, in one direction. */
export interface Episode {
  first: Alarm;
  peak: Alarm;
  last: Alarm;
}

/** Mean, spread and lag-one correlation of any stretch in constant time. */
class Sums {
  readonly #sum: Float64Array;
  readonly #squares: Float64Array;
  readonly #steps: Float64Array;
  readonly #origin: number;

  constructor(values: ArrayLike<number>) {
    [this.#sum, this.#squares, this.#steps] = [0, 1, 2].map(() => new Float64Array(values.length + 1)) as [
      Float64Array,
      Float64Array,
      Float64Array,
    ];
    // Sums of squares about zero would lose the digits that tell 33.01 kV from 33.02.
    this.#origin = values[0] ?? 0;
    for (let i = 0; i < values.length; i++) {
      const value = values[i]! - this.#origin;
      this.#sum[i + 1] = this.#sum[i]! + value;
      this.#squares[i + 1] = this.#squares[i]! + value * value;
      this.#steps[i + 1] = this.#steps[i]! + (i > 0 ? (values[i]! - values[i - 1]!) ** 2 : 0);
    }
  }

  mean(from: number, to: number): number {
    return this.#origin + (this.#sum[to]! - this.#sum[from]!) / (to - from);
  }

  /** Never below 0.01% of the level, so that a change after a flat stretch has a finite score. */
  deviation(from: number, to: number): number {
    const sum = this.#sum[to]! - this.#sum[from]!;
    const variance = (this.#squares[to]! - this.#squares[from]! - (sum * sum) / (to - from)) / (to - from - 1);
    return Math.max(Math.sqrt(Math.max(0, variance)), 1e-4 * Math.abs(this.mean(from, to)), 1e-9);
  }

  /** From the mean squared step, by von Neumann's ratio, and kept within [0, 0.99]. */
  correlation(from: number, to: number): number {
    const meanSquaredStep = (this.#steps[to]! - this.#steps[from + 1]!) / (to - from - 1);
    return Math.min(0.99, Math.max(0, 1 - meanSquaredStep / (2 * this.deviation(from, to) ** 2)));
  }
}

/** Each reading against the `window` before it. With the reading inside its own window, z could never pass √window. */
export function zScoreAlarms(values: ArrayLike<number>, window: number, threshold: number): Alarm[] {
  const sums = new Sums(values);
  const alarms: Alarm[] = [];
  for (let index = window; index < values.length; index++) {
    const expected = sums.mean(index - window, index);
    const z = (values[index]! - expected) / sums.deviation(index - window, index);
    if (Math.abs(z) > threshold) alarms.push({ index, z, expected, span: 1 });
  }
  return alarms;
}

export const SHIFT_SETTINGS = { spans: [1, 4, 12], leastBaseline: 24, baseline: 336, threshold: 4 } as const;

/** The variance of the mean of `span` readings, as a share of one reading's, when each echoes the last by `r`. */
function meanVariance(span: number, r: number): number {
  let sum = 1;
  for (let lag = 1; lag < span; lag++) sum += 2 * (1 - lag / span) * r ** lag;
  return sum / span;
}

/**
 * The mean of the last 1, 4 and 12 readings, each against a long baseline before them. A shift that is small beside the
 * noise stands out once it lasts, and allowing for serial correlation keeps a slow daily cycle from looking like one.
 */
export function shiftAlarms(values: ArrayLike<number>, checkpoint: () => void): Alarm[] {
  const { spans, leastBaseline, baseline, threshold } = SHIFT_SETTINGS;
  const sums = new Sums(values);
  const alarms: Alarm[] = [];
  for (let index = leastBaseline; index < values.length; index++) {
    if (index % 65_536 === 0) checkpoint();
    for (const span of spans) {
      const to = index + 1 - span;
      const from = Math.max(0, to - baseline);
      const size = to - from;
      if (size < leastBaseline * Math.sqrt(span)) break;
      const r = sums.correlation(from, to);
      const variance = meanVariance(span, r) + Math.min(1, (1 + r) / (1 - r) / size);
      const expected = sums.mean(from, to);
      const z = (sums.mean(to, index + 1) - expected) / (sums.deviation(from, to) * Math.sqrt(variance));
      // A short baseline knows its own spread poorly: this is Student's t to first order.
      if (Math.abs(z) <= threshold * (1 + (threshold ** 2 + 1) / (4 * size))) continue;
      // Readings that are back to normal are not part of what an earlier spike did to their mean.
      const isEcho = span > 1 && (values[index]! - expected) * Math.sign(z) < sums.deviation(from, to) / 2;
      if (!isEcho) alarms.push({ index, z, expected, span });
      break;
    }
  }
  return alarms;
}

export function episodesOf(alarms: readonly Alarm[]): Episode[] {
  const episodes: Episode[] = [];
  for (const alarm of alarms) {
    const open = episodes.at(-1);
    if (open && alarm.index - alarm.span <= open.last.index && alarm.z * open.peak.z > 0) {
      open.last = alarm;
      if (Math.abs(alarm.z) > Math.abs(open.peak.z)) open.peak = alarm;
    } else episodes.push({ first: alarm, peak: alarm, last: alarm });
  }
  return episodes;
}

/** A driver must explain this share of the variance to be worth removing. */
const LEAST_EXPLAINED = 0.3;
const BACKFITTING_ROUNDS = 50;

/**
 * Takes out of a series what its drivers explain, such as the heat that load and weather put into oil. The fit uses only
 * the first `learning` readings. Undefined if they explain too little.
 */
export function withoutDrivers(
  values: Float64Array,
  drivers: readonly Float64Array[],
  learning: number,
): { values: Float64Array; explained: number } | undefined {
  const spread = (series: Float64Array): number => new Sums(series).deviation(0, learning) ** 2;
  const head = values.slice(0, learning);
  const slopes = drivers.map(() => 0);
  // Regressing in turn on each driver converges on the joint least-squares fit, and survives drivers that move together.
  for (let round = 0; round < BACKFITTING_ROUNDS; round++) {
    drivers.forEach((driver, which) => {
      const { slope } = leastSquares(driver.subarray(0, learning), head);
      slopes[which]! += slope;
      for (let i = 0; i < learning; i++) head[i]! -= slope * driver[i]!;
    });
  }
  const explained = 1 - spread(head) / spread(values.subarray(0, learning));
  if (!(explained >= LEAST_EXPLAINED)) return undefined;
  const usual = drivers.map((driver) => new Sums(driver.subarray(0, learning)).mean(0, learning));
  const corrected = values.map((value, i) =>
    drivers.reduce((left, driver, which) => left - slopes[which]! * (driver[i]! - usual[which]!), value),
  );
  return { values: corrected, explained };
}
