/** The same knapsack as an integer program for HiGHS, an independent solver. */
import { createRequire } from "node:module";
import type { KnapsackProblem } from "assetwright";

interface Highs {
  solve(model: string, options: object): { Status: string; Columns: Record<string, { Primal: number }> };
}

export const loadHighs: () => Promise<Highs> = createRequire(import.meta.url)("highs");

/** In the CPLEX LP format. */
export function integerProgram({ groupStart, cost, value, budget, required }: KnapsackProblem): string {
  const names = Array.from(cost, (_, item) => `x${item}`);
  const weighted = (weights: ArrayLike<number>): string[] =>
    Array.from(weights, (weight, item) => ` ${weight < 0 ? "-" : "+"} ${Math.abs(weight)} ${names[item]}`);
  const oneEach = Array.from({ length: groupStart.length - 1 }, (_, group) => {
    const members = names.slice(groupStart[group], groupStart[group + 1]);
    return ` g${group}: ${members.join(" + ")} ${required?.has(group) ? "=" : "<="} 1`;
  });
  const objective = ["Maximize", " value:", ...weighted(value)];
  const limits = ["Subject To", " budget:", ...weighted(cost), ` <= ${budget}`, ...oneEach];
  return [...objective, ...limits, "Binary", ...names, "End"].join("\n");
}

/** The optimum at zero gap, added up from the chosen items so that the solver's rounding does not enter. */
export function highsOptimum(highs: Highs, problem: KnapsackProblem, program = integerProgram(problem)): number {
  const { Status, Columns } = highs.solve(program, { mip_rel_gap: 0, mip_abs_gap: 0, output_flag: false });
  if (Status !== "Optimal") throw new Error(`HiGHS ended with the status ${Status}.`);
  return Array.from(problem.value).reduce(
    (sum, value, item) => sum + value * Math.round(Columns[`x${item}`]!.Primal),
    0,
  );
}
