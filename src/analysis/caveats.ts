/** Where a result's figures came from: its notes, its evidence and each value that was assumed. */
import { isoOf, yearsBetween } from "../domain/calendar.js";
import type { Asset } from "../domain/risk/asset.js";
import { type Assumptions, isPipe } from "../domain/risk/assumptions.js";
import type { Assessment } from "../domain/risk/model.js";
import type { Valuation } from "../domain/risk/valuation.js";
import type { AssetClass } from "../domain/vocabulary.js";
import { counted, grouped } from "../views/text.js";
import type { Warning } from "../workspace/report.js";
import type { Inventory } from "./inventory.js";
import type { Portfolio } from "./portfolio.js";

type Figures = Record<string, unknown>;

const MOST_WARNINGS = 4;

export function warningNotes(warnings: readonly Warning[]): string[] {
  const notes = warnings.slice(0, MOST_WARNINGS).map(({ text }) => text);
  const more = warnings.length - notes.length;
  return more > 0 ? [...notes, `describe_workspace lists ${counted(more, "more problem")} with the files.`] : notes;
}

/** The default figures for some classes, in the workspace's currency. */
function defaultsByType({ profiles, exchange_rate: rate }: Assumptions, classes: Iterable<AssetClass>): Figures[] {
  const money = (dollars: number): number => Number((dollars * rate).toPrecision(12));
  return [...classes].map((type) => {
    const profile = profiles[type];
    const price = isPipe(profile)
      ? {
          cost_per_m_by_diameter_mm: Object.fromEntries(
            profile.cost_per_m_by_diameter_mm.map(([mm, cost]) => [mm, money(cost)]),
          ),
          typical_diameter_mm: profile.typical_diameter_mm,
          typical_length_m: profile.typical_length_m,
        }
      : { cost_each: money(profile.cost_each), ...(profile.by_voltage_kv && { by_voltage_kv: profile.by_voltage_kv }) };
    return {
      type,
      life_years: profile.life_years,
      failure_rate_at_end_of_life: profile.failure_rate_at_end_of_life,
      repair_cost: money(profile.repair_cost),
      consequence_cost: money(profile.consequence_cost),
      setup_cost: money(profile.setup_cost),
      ...price,
    };
  });
}

/** Classes that share an intervention share its row. */
function interventionsOf({ profiles }: Assumptions, classes: Iterable<AssetClass>): Figures[] {
  const rows = new Map<string, Figures & { types: string[] }>();
  for (const type of classes) {
    for (const { effect_years: years, ...work } of profiles[type].interventions) {
      const key = JSON.stringify([years, work]);
      if (!rows.get(key)?.types.push(type))
        rows.set(key, { types: [type], ...work, effect_years: years ?? "expected life" });
    }
  }
  return [...rows.values()];
}

function valuationAssumptions(assumptions: Assumptions, classes: Iterable<AssetClass>): Figures {
  return {
    as_of: assumptions.as_of,
    currency: assumptions.currency,
    exchange_rate: assumptions.exchange_rate,
    cost_per_customer: assumptions.cost_per_customer * assumptions.exchange_rate,
    consequence_factor_by_criticality: assumptions.consequence_factor_by_criticality.map(([, factor]) => factor),
    overrides: assumptions.overrides,
    defaults: defaultsByType(assumptions, classes),
  };
}

export function allAssumptions(
  { inventory: { assumptions }, model: { period } }: Portfolio,
  classes: ReadonlySet<AssetClass>,
): Figures {
  return {
    ...valuationAssumptions(assumptions, classes),
    records_from: period ? isoOf(period.from) : (assumptions.records_from ?? null),
    records_to: period ? isoOf(period.to) : (assumptions.records_to ?? null),
    discount_rate: assumptions.discount_rate,
    discounting: "real terms, from each year's end",
    break_growth: assumptions.break_growth,
    rehab_break_weight: assumptions.rehab_break_weight,
    min_renewal_length_m: assumptions.min_renewal_length_m,
    life_used_by_condition: assumptions.life_used_by_condition.map(([, used]) => used),
    interventions: interventionsOf(assumptions, classes),
  };
}

/** Counts what was assumed, over the assets behind one result. */
class CostTally {
  readonly classes = new Set<AssetClass>();
  assets = 0;
  #defaultReplacement = 0;
  #defaultFailure = 0;
  #unsizedPipes = 0;
  #overridesUnused = 0;

  add(asset: Asset, valuation: Valuation, uses = { replacementCost: true, failureCost: true }): void {
    this.assets++;
    this.classes.add(asset.assetClass);
    if (valuation.overrideUnused) this.#overridesUnused++;
    if (uses.replacementCost && valuation.replacementCostFrom === "default") this.#defaultReplacement++;
    if (uses.failureCost && valuation.failureCostFrom === "default") this.#defaultFailure++;
    if (uses.failureCost && isPipe(valuation.profile) && asset.lengthM === undefined) this.#unsizedPipes++;
  }

  notes({ currency }: Assumptions): string[] {
    const share = (count: number): string =>
      this.assets === 1
        ? ""
        : ` of ${count === this.assets ? "all" : `${grouped(count)} of the`} ${grouped(this.assets)} assets`;
    const assumed = [
      this.#defaultReplacement > 0 && `the replacement cost${share(this.#defaultReplacement)}`,
      this.#defaultFailure > 0 && `the failure cost${share(this.#defaultFailure)}`,
    ].filter(Boolean);
    const notes: string[] = [];
    if (assumed.length > 0) {
      const fix = "Give your own with set_assumptions, or as columns in the register.";
      notes.push(`Costs are assumed: the default table, in ${currency}, gives ${assumed.join(" and ")}. ${fix}`);
    }
    if (this.#overridesUnused > 0) {
      notes.push(
        `Your assumed price does not apply to ${counted(this.#overridesUnused, "asset")} whose own cost is in the files.`,
      );
    }
    if (this.#unsizedPipes > 0)
      notes.push(`A typical length is assumed for ${counted(this.#unsizedPipes, "pipe")} with none in the files.`);
    return notes;
  }
}

export function assetCaveats(
  inventory: Inventory,
  assets: Iterable<number>,
  notes: readonly string[] = [],
): { notes: string[]; assumptions: Figures } {
  const tally = new CostTally();
  for (const index of assets) {
    const asset = inventory.workspace.fleet.asset(index);
    tally.add(asset, inventory.valuationOf(asset));
  }
  return {
    notes: [...tally.notes(inventory.assumptions), ...notes, ...warningNotes(inventory.workspace.warnings)],
    assumptions: valuationAssumptions(inventory.assumptions, tally.classes),
  };
}

export interface RiskCaveats {
  notes: string[];
  evidence: Figures;
  assumptions: Figures;
}

/** Gathers the caveats of a result while its assets are being assessed. */
export class RiskTally {
  readonly #costs = new CostTally();
  readonly #models = new Map<string, Map<string, number>>();
  #unknown = 0;
  #byBreaks = 0;

  constructor(private readonly portfolio: Portfolio) {}

  add({ asset, valuation, outlook }: Assessment, index: number): void {
    const isAssessed = outlook !== undefined;
    const hasOwnOptions = this.portfolio.inventory.workspace.optionsOf(index) !== undefined;
    this.#costs.add(asset, valuation, { replacementCost: isAssessed && !hasOwnOptions, failureCost: isAssessed });
    if (!isAssessed) this.#unknown++;
    if (outlook?.model === "break_history") this.#byBreaks++;
    const model = outlook?.model ?? "unknown";
    const counts = this.#models.get(asset.family) ?? new Map<string, number>();
    this.#models.set(asset.family, counts.set(model, (counts.get(model) ?? 0) + 1));
  }

  caveats(notes: readonly string[]): RiskCaveats {
    const { inventory, model } = this.portfolio;
    const { period, fits } = model;
    const ownNotes = [...this.#costs.notes(inventory.assumptions), ...notes];
    if (this.#unknown > 0) {
      ownNotes.push(
        `Risk is unknown, not zero, for ${counted(this.#unknown, "asset")} with no install date, condition or failure history.`,
      );
    }
    const yearsSince = period && yearsBetween(period.to, inventory.asOf);
    if (period && this.#byBreaks > 0) {
      if (yearsSince! >= 1)
        ownNotes.push(
          `The failure records end on ${isoOf(period.to)}, ${yearsSince!.toFixed(1)} years before as_of. Failures and renewals since then are not known.`,
        );
      if (yearsBetween(period.from, period.to) < 3)
        ownNotes.push("The failure records cover under three years, so the rates are rough.");
    }
    // The break model reads no condition, so a doubt about it matters only where some other model is used.
    const usesCondition = this.#byBreaks < this.#costs.assets;
    const warnings = inventory.workspace.warnings.filter(({ field }) => field !== "condition" || usesCondition);

    const models = [...this.#models].flatMap(([type, counts]) =>
      [...counts].map(([name, assets]) => {
        const fit = fits.get(type);
        const fitted = name === "break_history" &&
          fit && { average_rate: fit.averageRate, rate_when_new: fit.rateWhenNew, gamma_shape: fit.shape };
        return { type, model: name, assets, failures_used: fit?.failures ?? 0, ...fitted };
      }),
    );
    return {
      notes: [...ownNotes, ...warningNotes(warnings)],
      evidence: {
        years_since_records_end: yearsSince ?? null,
        models: models.slice(0, 40),
        ...(models.length > 40 && { models_not_listed: models.length - 40 }),
      },
      assumptions: allAssumptions(this.portfolio, this.#costs.classes),
    };
  }
}
