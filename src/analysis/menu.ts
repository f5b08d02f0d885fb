/** Everything that a plan may choose from, laid out for the optimiser. */
import type { KnapsackProblem } from "../domain/plan/knapsack.js";
import { isStub, type Option } from "../domain/plan/options.js";
import type { Assessment } from "../domain/risk/model.js";
import { quote, ToolError } from "../registry/errors.js";
import { counted, grouped } from "../views/text.js";
import type { Monitor } from "../workspace/table/input.js";
import { type Candidate, type Shortlist, shortlist } from "./candidates.js";
import { type RiskCaveats, RiskTally } from "./caveats.js";
import type { Choice } from "./inventory.js";
import type { Portfolio } from "./portfolio.js";
import type { Objective } from "./results.js";
import { riskFields } from "./risks.js";

export interface PlanRequest extends Choice {
  budget: number;
  objective: Objective;
  horizon_months: number;
  must_include?: readonly string[] | undefined;
  exclude?: readonly string[] | undefined;
  candidates?: readonly Candidate[] | undefined;
  bundle_by?: string | undefined;
  name?: string | undefined;
}

/** How much of its cost an objective charges against an option's benefit. */
export const COST_WEIGHT: Record<Objective, number> = { risk_reduction: 0, balanced: 0.5, npv: 1 };

function isAmong(sorted: Int32Array, index: number): boolean {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle]! < index) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === index;
}

/** A knapsack group is a position in `assets`. */
export class Menu {
  readonly assets: Int32Array;
  readonly problem: KnapsackProblem;
  /** By group, over the coming year. NaN where unknown. */
  readonly failures: Float64Array;
  readonly risk: Float64Array;
  readonly caveats: RiskCaveats;
  readonly shortlist: Shortlist | undefined;
  readonly #excluded: ReadonlySet<number>;

  constructor(
    readonly portfolio: Portfolio,
    readonly request: PlanRequest,
    monitor: Monitor,
  ) {
    const { inventory } = portfolio;
    const { assets, notes } = inventory.select(
      request,
      "in_service",
      riskFields(portfolio, request.horizon_months / 12),
    );
    if (assets.length === 0) throw new ToolError("infeasible", `There are no assets to plan for. ${notes.join(" ")}`);
    this.assets = assets;
    this.#excluded = new Set(request.exclude?.map((id) => inventory.find(id)));
    this.shortlist = request.candidates?.length
      ? shortlist(portfolio, request.candidates, { has: (index) => isAmong(assets, index) })
      : undefined;
    const tally = new RiskTally(portfolio, assets);
    const { appraisal } = portfolio;
    this.failures = new Float64Array(assets.length);
    this.risk = new Float64Array(assets.length);
    for (let group = 0; group < assets.length; group++) {
      this.failures[group] = appraisal.failuresWithin(assets[group]!, 1);
      this.risk[group] = this.failures[group]! * appraisal.failureCost[assets[group]!]!;
    }
    monitor.checkpoint();

    const unvalued = this.shortlist ? 0 : this.#countUnvalued();
    if (unvalued > 0)
      notes.push(
        `No benefit could be worked out for ${counted(unvalued, "option")} in your files. Give each a benefit, or its asset an age or a condition.`,
      );
    this.caveats = tally.caveats([...notes, ...(this.shortlist?.notes ?? [])]);
    const budget = Math.floor(request.budget);
    this.problem = { ...this.#items(), budget, required: this.#requiredGroups(budget) };
  }

  #countUnvalued(): number {
    const { inventory, appraisal } = this.portfolio;
    if (inventory.workspace.options.rows.length === 0) return 0;
    return this.assets.reduce((count, index) => {
      const given = this.#excluded.has(index) ? undefined : inventory.workspace.optionsOf(index);
      return given ? count + given.length - appraisal.optionCount[index]! : count;
    }, 0);
  }

  /** Those that `optionsOf` gives, in the same order. */
  #items(): Pick<KnapsackProblem, "groupStart" | "cost" | "value"> {
    const { assets, shortlist } = this;
    const { firstOption, optionCount, optionCost, optionBenefit } = this.portfolio.appraisal;
    const groupStart = new Int32Array(assets.length + 1);
    for (let group = 0; group < assets.length; group++) {
      const index = assets[group]!;
      const count = shortlist ? (shortlist.options.get(index)?.length ?? 0) : optionCount[index]!;
      groupStart[group + 1] = groupStart[group]! + (this.#excluded.size > 0 && this.#excluded.has(index) ? 0 : count);
    }
    const cost = new Float64Array(groupStart[assets.length]!);
    const value = new Float64Array(cost.length);
    const weight = COST_WEIGHT[this.request.objective];
    for (let group = 0; group < assets.length; group++) {
      const first = firstOption[assets[group]!]!;
      const listed = shortlist?.options.get(assets[group]!);
      for (let item = groupStart[group]!, nth = 0; item < groupStart[group + 1]!; item++, nth++) {
        cost[item] = listed ? listed[nth]!.cost : optionCost[first + nth]!;
        value[item] = (listed ? listed[nth]!.benefit : optionBenefit[first + nth]!) - weight * cost[item]!;
      }
    }
    return { groupStart, cost, value };
  }

  isExcluded(index: number): boolean {
    return this.#excluded.has(index);
  }

  optionsOf(index: number, assessment: Assessment): Option[] {
    if (this.#excluded.has(index)) return [];
    return this.shortlist ? (this.shortlist.options.get(index) ?? []) : this.portfolio.optionsOf(index, assessment);
  }

  /** For an asset that `optionsOf` gives nothing. */
  whyNoOption(index: number, assessment: Assessment): string {
    const { assumptions, workspace } = this.portfolio.inventory;
    if (this.#excluded.has(index)) return "It is in exclude.";
    if (this.shortlist) return "It has no option among the candidates.";
    if (workspace.optionsOf(index)) return "No benefit could be worked out for its options in your files.";
    if (!assessment.outlook) return "Its risk is unknown, so no work on it can be valued.";
    if (!isStub(assessment, assumptions)) return "No standard work would improve it: it is about as good as new.";
    return `It is shorter than min_renewal_length_m (${assumptions.min_renewal_length_m} m), so it is best renewed with its neighbours.`;
  }

  #requiredGroups(budget: number): Set<number> {
    const { inventory, model } = this.portfolio;
    const wanted = new Map(this.request.must_include?.map((id) => [inventory.find(id), id]));
    const required = new Set<number>();
    let leastCost = 0;
    for (let group = 0; group < this.assets.length && wanted.size > 0; group++) {
      const index = this.assets[group]!;
      if (!wanted.has(index)) continue;
      const assessment = model.assess(index);
      const options = this.optionsOf(index, assessment);
      if (options.length === 0)
        throw new ToolError(
          "infeasible",
          `${quote(wanted.get(index))} is in must_include, but cannot be funded. ${this.whyNoOption(index, assessment)}`,
        );
      leastCost += options.reduce((least, { cost }) => Math.min(least, cost), Infinity);
      required.add(group);
      wanted.delete(index);
    }
    for (const id of wanted.values()) {
      throw new ToolError(
        "infeasible",
        `${quote(id)} is in must_include, but is out of service or not selected by where and asset_ids.`,
      );
    }
    // Shared set-ups may bring the cost down, which only the search can tell.
    if (leastCost <= budget || this.request.bundle_by !== undefined) return required;
    const amounts = `${grouped(leastCost)} ${inventory.assumptions.currency}, and the budget is ${grouped(budget)}`;
    throw new ToolError(
      "infeasible",
      `The cheapest work on the assets in must_include costs ${amounts}. Raise the budget or require fewer.`,
    );
  }
}
