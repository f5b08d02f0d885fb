/** The best plan for one budget, and what it achieves. */
import { type KnapsackSolution, NOTHING, solveKnapsack } from "../domain/plan/knapsack.js";
import type { Option } from "../domain/plan/options.js";
import type { Assessment } from "../domain/risk/model.js";
import { digest } from "../registry/digest.js";
import type { ToolContext } from "../registry/tool.js";
import { percent } from "../views/text.js";
import type { GivenAssumptions } from "../workspace/settings-schema.js";
import type { Monitor } from "../workspace/table/input.js";
import { Menu, type PlanRequest } from "./menu.js";
import { marginalBenefit, nextInvestment, unfundedTopRisks } from "./plan-reasons.js";
import { chanceWithin, openPortfolio, type Portfolio } from "./portfolio.js";
import type { Investment, Plan } from "./results.js";
import { keep } from "./saved.js";

interface Funded {
  group: number;
  assessment: Assessment;
  option: Option;
}

/** A solution in which assets share set-ups, with what each funded group then costs and its bundle. */
export interface BundledSolution extends KnapsackSolution {
  shares?: ReadonlyMap<number, { cost: number; bundle: string | null }>;
  bundling?: Plan["bundling"];
  notes?: string[];
}

/** Less than this share of the spend is only the filling of a budget's last corner. */
const NOTABLE_SHARE = 0.25;

type Solver = (menu: Menu, monitor: Monitor) => BundledSolution;

// The menu has already checked that the required work fits.
const solveAlone: Solver = ({ problem }, { checkpoint }) => solveKnapsack(problem, { checkpoint })!;

/** Unknown terms add nothing. */
export function sum<T>(items: Iterable<T>, term: (item: T) => number | null | undefined): number {
  let total = 0;
  for (const item of items) total += term(item) || 0;
  return total;
}

/** Best value for money first. */
function fundedWork(menu: Menu, { chosen, shares }: BundledSolution): Funded[] {
  const funded: Funded[] = [];
  for (let group = 0; group < chosen.length; group++) {
    const item = chosen[group]!;
    if (item === NOTHING) continue;
    if (funded.length % 2048 === 0) menu.portfolio.inventory.workspace.checkpoint();
    const assessment = menu.portfolio.model.assess(menu.assets[group]!);
    const option = menu.optionsOf(menu.assets[group]!, assessment)[item - menu.problem.groupStart[group]!]!;
    funded.push({ group, assessment, option: { ...option, cost: shares?.get(group)?.cost ?? option.cost } });
  }
  return funded.sort(({ option: a }, { option: b }) => b.benefit / b.cost - a.benefit / a.cost || 0);
}

export function investmentRow(
  { portfolio: { inventory }, assets, request }: Menu,
  { group, assessment, option }: Funded,
  position: number,
): Investment {
  const index = assets[group]!;
  return {
    priority_rank: position + 1,
    ...inventory.label(index),
    intervention_type: option.interventionType,
    cost: option.cost,
    benefit: option.benefit,
    benefit_cost_ratio: option.cost > 0 ? option.benefit / option.cost : null,
    expected_risk_reduction: option.riskReduction ?? null,
    effect_years: option.effectYears,
    type: inventory.typeOf(index),
    length_m: assessment.asset.lengthM ?? null,
    failures_on_record: inventory.failuresOnRecord(index).length,
    probability_of_failure: chanceWithin(assessment, request.horizon_months / 12),
    cost_from: option.fromFile ? "file" : assessment.valuation.replacementCostFrom,
  };
}

export function byIntervention(investments: readonly Investment[]): Plan["by_intervention"] {
  const rows = new Map<string, Plan["by_intervention"][number]>();
  for (const { intervention_type, cost, benefit, length_m } of investments) {
    const row = rows.get(intervention_type) ?? { intervention_type, assets: 0, cost: 0, benefit: 0, length_m: 0 };
    rows.set(intervention_type, {
      intervention_type,
      assets: row.assets + 1,
      cost: row.cost + cost,
      benefit: row.benefit + benefit,
      length_m: row.length_m + (length_m ?? 0),
    });
  }
  // Options files may name every option differently; the tail then goes in one row.
  const ranked = [...rows.values()].sort((a, b) => b.cost - a.cost);
  const rest = ranked.splice(12);
  if (rest.length === 0) return ranked;
  const total = (field: "assets" | "cost" | "benefit" | "length_m"): number => sum(rest, (row) => row[field]);
  return [
    ...ranked,
    {
      intervention_type: "all others",
      assets: total("assets"),
      cost: total("cost"),
      benefit: total("benefit"),
      length_m: total("length_m"),
    },
  ];
}

/** The coming year's failures or risk, without the plan and with it. Null where no asset's is known. */
function beforeAndAfter(
  amounts: Float64Array,
  funded: readonly Funded[],
  share: (option: Option) => number | undefined,
): [number, number] | [null, null] {
  if (amounts.every(Number.isNaN)) return [null, null];
  let before = 0;
  for (let group = 0; group < amounts.length; group++) before += amounts[group]! || 0;
  return [before, before - sum(funded, ({ group, option }) => amounts[group]! * (share(option) ?? 0))];
}

function makePlan(portfolio: Portfolio, request: PlanRequest, planId: string, solve: Solver, monitor: Monitor): Plan {
  monitor.progress("Valuing the options");
  const menu = new Menu(portfolio, request, monitor);
  monitor.progress("Searching for the best plan");
  const solution = solve(menu, monitor);
  const { shares, bundling } = solution;

  const funded = fundedWork(menu, solution);
  const investments = funded.map((each, position) => {
    if (position % 2048 === 0) monitor.checkpoint();
    const row = investmentRow(menu, each, position);
    return shares ? { ...row, bundle: shares.get(each.group)!.bundle } : row;
  });
  const benefit = sum(investments, (each) => each.benefit);
  const [failuresBefore, failuresAfter] = beforeAndAfter(menu.failures, funded, (option) => option.failureReduction);
  const [riskBefore, riskAfter] = beforeAndAfter(menu.risk, funded, (option) => option.riskReduction);
  const next = nextInvestment(menu, solution);
  const { notes, evidence, assumptions } = menu.caveats;
  notes.push(...(solution.notes ?? []));
  const spendBelowCost = sum(investments, (each) => (each.benefit < each.cost ? each.cost : 0));
  if (request.objective !== "npv" && spendBelowCost > NOTABLE_SHARE * solution.cost) {
    notes.push(
      `${percent(spendBelowCost / solution.cost, 0)} of the spend returns less than it costs. The objective npv chooses only work that pays for itself.`,
    );
  }
  if (!solution.optimal) {
    notes.push(
      `The search reached its limit, so this plan is not proven optimal. It is within ${percent(solution.gap, 4)} of the best possible.`,
    );
  }
  return {
    notes,
    plan_id: planId,
    name: request.name ?? null,
    objective: request.objective,
    currency: portfolio.inventory.assumptions.currency,
    horizon_months: request.horizon_months,
    total_budget: request.budget,
    budget_used: solution.cost,
    budget_remaining: request.budget - solution.cost,
    total_benefit: benefit,
    net_benefit: benefit - solution.cost,
    total_risk_reduction: riskBefore ? Math.min(1, 1 - riskAfter / riskBefore) : null,
    objective_value: solution.value,
    upper_bound: solution.upperBound,
    gap: solution.gap,
    optimal: solution.optimal,
    method: "multiple-choice knapsack, by dynamic programming over an expanding core",
    assets_considered: menu.assets.length,
    options_considered: menu.problem.cost.length,
    failures_per_year_before: failuresBefore,
    failures_per_year_after: failuresAfter,
    annual_risk_before: riskBefore,
    annual_risk_after: riskAfter,
    marginal_benefit_per_dollar: marginalBenefit(menu, solution, next),
    next_investment: next,
    spend_below_cost: spendBelowCost,
    selected_investments: investments,
    by_intervention: byIntervention(investments),
    unfunded_top_risks: unfundedTopRisks(menu, solution),
    candidate_differences: menu.shortlist?.differences ?? [],
    ...(bundling && { bundling }),
    evidence,
    assumptions,
  };
}

export function planIdOf(portfolio: Portfolio, request: object): string {
  return `plan-${digest([portfolio.identity, request])}`;
}

export async function optimizeInvestments(
  args: PlanRequest & { assumptions?: GivenAssumptions | undefined },
  context: ToolContext,
): Promise<Plan & { saved: boolean }> {
  const { budget, objective, horizon_months, asset_ids, where, must_include, exclude, candidates, bundle_by, name } =
    args;
  const request = {
    budget,
    objective,
    horizon_months,
    asset_ids,
    where,
    must_include,
    exclude,
    candidates,
    bundle_by,
    name,
  };
  const portfolio = await openPortfolio(context, args.assumptions);
  const solve = bundle_by === undefined ? solveAlone : (await import("./programme/one-budget.js")).solveBundled;
  const id = planIdOf(portfolio, request);
  const plan = portfolio.inventory.workspace.memo.get(id, () => makePlan(portfolio, request, id, solve, context));
  return keep(context, { id, kind: "plan", arguments: { ...request, assumptions: args.assumptions }, result: plan });
}
