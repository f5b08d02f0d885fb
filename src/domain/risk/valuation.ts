/** What an asset costs to replace, and what one failure of it costs. The files come first, then overrides, then defaults. */
import { interpolate } from "../interpolate.js";
import { classOf, materialOf, wordsOf } from "../vocabulary.js";
import type { Asset } from "./asset.js";
import { type Assumptions, isPipe, type Override, type Profile } from "./assumptions.js";

export type Origin = "file" | "override" | "default";

export interface Valuation {
  profile: Profile;
  /** What failure rates are multiplied by: kilometres for a pipe, 1 for anything else. */
  extent: number;
  lifeYears: number;
  lifeFrom: Origin;
  /** An override gives its life, or its failure rate at that age. */
  hasAssumedCurve: boolean;
  endOfLifeRate: number;
  setupCost: number;
  /** Includes the set-up cost. */
  replacementCost: number;
  failureCost: number;
  /** The part of `failureCost` that is not the repair itself. */
  consequenceCost: number;
  replacementCostFrom: Origin;
  failureCostFrom: Origin;
  /** An override matches, but the files give that cost themselves. */
  overrideUnused: boolean;
  /** A pipe's cost in the files is under a tenth, or over ten times, what its size suggests. */
  isCostOdd: boolean;
}

function originOf(inFile: number | undefined, override: number | undefined): Origin {
  if (inFile !== undefined) return "file";
  return override === undefined ? "default" : "override";
}

const NO_OVERRIDE: Override = {};

/** Whether an override is about an asset. */
export function overrideTest(override: Override): (asset: Asset) => boolean {
  const { type, min_diameter_mm: least, max_diameter_mm: most } = override;
  const [family, assetClass] = type ? [wordsOf(type), classOf(type)] : [];
  const material = override.material && materialOf(override.material);
  return (asset) => {
    const isOfType = !family || family === asset.family || (assetClass !== "other" && assetClass === asset.assetClass);
    const diameter = asset.diameterMm ?? Number.NaN;
    const fits = (least === undefined || diameter >= least) && (most === undefined || diameter <= most);
    return isOfType && fits && (!material || material === asset.material);
  };
}

function overrideFinder(overrides: readonly Override[]): (asset: Asset) => Override {
  const rules = overrides.map((override) => ({ override, matches: overrideTest(override) }));
  return (asset) => {
    let found = NO_OVERRIDE;
    for (const { override, matches } of rules) {
      if (matches(asset)) found = found === NO_OVERRIDE ? override : { ...found, ...override };
    }
    return found;
  };
}

export function extentOf(asset: Asset, profile: Profile): number {
  return isPipe(profile) ? (asset.lengthM ?? profile.typical_length_m) / 1000 : 1;
}

export function valuer(assumptions: Assumptions): (asset: Asset) => Valuation {
  const overrideFor = overrideFinder(assumptions.overrides);
  const exchange = assumptions.exchange_rate;

  return (asset) => {
    const profile = assumptions.profiles[asset.assetClass];
    const own = overrideFor(asset);
    const setupCost = own.setup_cost ?? profile.setup_cost * exchange;
    let workCost: number;
    let repairScale: number;
    let consequenceScale: number;
    if (isPipe(profile)) {
      const length = asset.lengthM ?? profile.typical_length_m;
      const diameter = asset.diameterMm ?? profile.typical_diameter_mm;
      workCost = length * (own.cost_per_m ?? interpolate(profile.cost_per_m_by_diameter_mm, diameter) * exchange);
      // A larger main floods and cuts off more, while the hole needed to mend it grows more slowly.
      consequenceScale = diameter / profile.typical_diameter_mm;
      repairScale = Math.sqrt(consequenceScale);
    } else {
      const sizes = profile.by_voltage_kv;
      const voltage = asset.voltageKv ?? sizes?.typical ?? 0;
      workCost = own.cost_each ?? profile.cost_each * exchange * (sizes ? interpolate(sizes.replacement, voltage) : 1);
      // Its own replacement cost is the only measure of size that every other kind of plant has.
      const usualCost = (profile.cost_each + profile.setup_cost) * exchange;
      repairScale = sizes ? interpolate(sizes.failure, voltage) : (asset.replacementCost ?? usualCost) / usualCost;
      consequenceScale = repairScale;
    }

    const importance = interpolate(assumptions.consequence_factor_by_criticality, asset.criticality ?? 3);
    const disruption =
      profile.consequence_cost * consequenceScale + (asset.customers ?? 0) * assumptions.cost_per_customer;
    const consequence = disruption * importance * exchange;
    const usualFailureCost = profile.repair_cost * repairScale * exchange + consequence;
    const failureCost = asset.failureCost ?? own.failure_cost ?? usualFailureCost;
    const replacementCost = asset.replacementCost ?? setupCost + workCost;
    const ownPrice = isPipe(profile) ? own.cost_per_m : own.cost_each;
    return {
      profile,
      extent: extentOf(asset, profile),
      lifeYears: asset.lifeYears ?? own.life_years ?? profile.life_years,
      lifeFrom: originOf(asset.lifeYears, own.life_years),
      hasAssumedCurve: (own.life_years ?? own.failure_rate_at_end_of_life) !== undefined,
      endOfLifeRate: own.failure_rate_at_end_of_life ?? profile.failure_rate_at_end_of_life,
      setupCost: Math.min(setupCost, replacementCost),
      replacementCost,
      failureCost,
      consequenceCost: (failureCost * consequence) / usualFailureCost,
      replacementCostFrom: originOf(asset.replacementCost, ownPrice),
      failureCostFrom: originOf(asset.failureCost, own.failure_cost),
      isCostOdd:
        isPipe(profile) &&
        asset.lengthM !== undefined &&
        (replacementCost < workCost / 10 || replacementCost > 10 * (setupCost + workCost)),
      overrideUnused: Boolean((asset.replacementCost && ownPrice) || (asset.failureCost && own.failure_cost)),
    };
  };
}

/** The cost of one failure on a scale from 0 (US$1,000 or less) to 10 (US$10 million or more): 2.5 for each tenfold. */
export function consequenceScore(failureCost: number, exchangeRate: number): number {
  return Math.min(10, Math.max(0, 2.5 * Math.log10(failureCost / exchangeRate / 1000)));
}
