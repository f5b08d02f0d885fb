/** Portfolios that are awkward for the optimiser: how soon it ends, and how much it leaves unproven. */
import { solveKnapsack } from "assetwright";
import { type PortfolioShape, portfolio } from "../../support/knapsacks.js";
import { fixed, percent, printTable, printTarget } from "../../support/report.js";
import { median, timed } from "../../support/sampling.js";

const SHAPES: Record<string, PortfolioShape> = {
  "diminishing returns": { benefit: "diminishing" },
  "identical assets": { designs: 1 },
  "copies of five assets": { designs: 5 },
  "one benefit-cost ratio": { benefit: "oneRatio" },
  "benefit = cost + 100,000": { benefit: "costPlusConstant" },
};

const results = Object.entries(SHAPES).flatMap(([name, shape]) =>
  [100, 1000, 10_000].map((assets) => {
    const problems = [1, 2, 3].map((seed) => portfolio(assets, seed, shape));
    const solves = problems.map((problem) => timed(() => solveKnapsack(problem)!));
    const gap = Math.max(...solves.map(({ result }) => result.gap));
    return { name, assets, ms: median(solves.map(({ ms }) => ms)), gap };
  }),
);

printTable(
  ["Portfolio", "Assets", "Median ms", "Worst gap"],
  results.map(({ name, assets, ms, gap }) => [name, fixed(assets), fixed(ms), gap === 0 ? "0" : percent(gap, 5)]),
);
const slowest = Math.max(...results.map(({ ms }) => ms));
printTarget("each ends within 2 s", `${fixed(slowest)} ms at most`, slowest <= 2000);
