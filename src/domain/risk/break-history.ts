/**
 * The cohort Poisson-gamma model. A cohort is a family, a material and a decade of installation, and fails at rate r.
 * Each asset has its own multiple of r, gamma-distributed with mean 1 and shape a. After n failures in an exposure of E
 * (km-years for pipes), its expected rate is r(a + n) / (a + rE): the cohort's until its own record says otherwise.
 */
import { DAYS_PER_YEAR, type Day, yearOf } from "../calendar.js";
import { RATE_WHEN_NEW } from "./ageing.js";
import type { Asset, Fleet } from "./asset.js";
import type { History } from "./records.js";
import type { Valuation } from "./valuation.js";

/** A small group's rate is pulled toward its parent's by this many imagined failures. */
const PSEUDO_FAILURES = 2;
/** Assets installed this recently show how a replacement will do. */
const RECENT_YEARS = 30;

class Tally {
  failures = 0;
  exposure = 0;
  #rate: number | undefined;
  readonly children = new Map<string | number | undefined, Tally>();

  constructor(private readonly parent?: Tally) {}

  child(key: string | number | undefined): Tally {
    let child = this.children.get(key);
    if (!child) {
      child = new Tally(this);
      this.children.set(key, child);
    }
    return child;
  }

  add(failures: number, exposure: number): void {
    this.failures += failures;
    this.exposure += exposure;
    this.parent?.add(failures, exposure);
  }

  shrunkToward(rate: number): number {
    return (this.failures + PSEUDO_FAILURES) / (this.exposure + PSEUDO_FAILURES / rate);
  }

  /** Not to be read until every asset has been added. */
  get rate(): number {
    this.#rate ??= this.parent ? this.shrunkToward(this.parent.rate) : this.failures / this.exposure;
    return this.#rate;
  }
}

export interface FamilyFit {
  failures: number;
  /** Failures for each unit of exposure: over the whole family, and expected of a new asset. */
  averageRate: number;
  rateWhenNew: number;
  shape: number;
  cohortRate(asset: Asset): number;
}

export function updatedRate(priorRate: number, shape: number, failures: number, exposure: number): number {
  return (priorRate * (shape + failures)) / (shape + priorRate * exposure);
}

/**
 * The shape that maximises the negative binomial likelihood of the counts, by golden-section search on its logarithm.
 * A standard normal prior on that logarithm steadies short records, and is swamped by long ones.
 */
function fitShape(counts: ArrayLike<number>, means: ArrayLike<number>, checkpoint: () => void): number {
  const logPosterior = (logShape: number): number => {
    checkpoint();
    const a = Math.exp(logShape);
    let sum = -(logShape * logShape) / 2;
    // Most assets have never failed. Multiplying their terms takes one logarithm for thousands of them.
    let product = 1;
    const inverse = 1 / a;
    for (let i = 0; i < counts.length; i++) {
      const n = counts[i]!;
      if (n === 0) {
        product *= 1 + means[i]! * inverse;
        if (product < 1e100) continue;
        sum -= a * Math.log(product);
        product = 1;
        continue;
      }
      sum -= (a + n) * Math.log1p(means[i]! / a);
      for (let j = 1; j < n; j++) sum += Math.log1p(j / a);
    }
    return sum - a * Math.log(product);
  };
  const golden = (Math.sqrt(5) - 1) / 2;
  let [outer, far] = [-4, 4];
  let inner = far - golden * (far - outer);
  let innerValue = logPosterior(inner);
  while (Math.abs(far - outer) > 1e-3) {
    const probe = outer + golden * (far - outer);
    const probeValue = logPosterior(probe);
    if (probeValue > innerValue) [outer, inner, innerValue] = [inner, probe, probeValue];
    else [outer, far] = [probe, outer];
  }
  return Math.exp(inner);
}

function cohortOf(family: Tally, { material, installed }: Asset): Tally {
  return family.child(material).child(installed === undefined ? undefined : Math.floor(yearOf(installed) / 10));
}

interface Evidence {
  historyOf(asset: Asset, index: number): History;
  valuationOf(asset: Asset): Valuation;
  extentOf(asset: Asset): number;
  recordsEnd: Day;
  checkpoint(): void;
}

/** What the records say of one family. The three lists have an entry for each asset. */
interface Family {
  all: Tally;
  recent: Tally;
  defaultWhenNew: number;
  cohorts: Tally[];
  counts: number[];
  exposures: number[];
}

function addAsset(families: Map<string, Family>, asset: Asset, index: number, evidence: Evidence): void {
  const { failures, years } = evidence.historyOf(asset, index);
  if (years === 0) return;
  const extent = evidence.extentOf(asset);
  let family = families.get(asset.family);
  if (!family) {
    const defaultWhenNew = evidence.valuationOf(asset).endOfLifeRate * RATE_WHEN_NEW;
    family = { all: new Tally(), recent: new Tally(), defaultWhenNew, cohorts: [], counts: [], exposures: [] };
    families.set(asset.family, family);
  }
  const cohort = cohortOf(family.all, asset);
  cohort.add(failures, extent * years);
  const recentSince = evidence.recordsEnd - RECENT_YEARS * DAYS_PER_YEAR;
  if ((asset.installed ?? -Infinity) >= recentSince) family.recent.add(failures, extent * years);
  family.cohorts.push(cohort);
  family.counts.push(failures);
  family.exposures.push(extent * years);
}

/** A fit for each family that has any failure on record. */
export function fitBreakHistory(fleet: Fleet, evidence: Evidence): Map<string, FamilyFit> {
  const families = new Map<string, Family>();
  for (let index = 0; index < fleet.count; index++) {
    if (index % 4096 === 0) evidence.checkpoint();
    addAsset(families, fleet.asset(index), index, evidence);
  }

  const fits = new Map<string, FamilyFit>();
  for (const [name, { all, recent, defaultWhenNew, cohorts, counts, exposures }] of families) {
    if (all.failures === 0) continue;
    const means = new Float64Array(exposures);
    for (let i = 0; i < means.length; i++) means[i]! *= cohorts[i]!.rate;
    fits.set(name, familyFit(all, recent.shrunkToward(defaultWhenNew), fitShape(counts, means, evidence.checkpoint)));
  }
  return fits;
}

function familyFit(all: Tally, recentRate: number, shape: number): FamilyFit {
  return {
    failures: all.failures,
    averageRate: all.rate,
    rateWhenNew: Math.min(all.rate, recentRate),
    shape,
    cohortRate: (asset) => cohortOf(all, asset).rate,
  };
}
