import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertClose } from "../support/numbers.js";
import { folderWith, referenceData, toolsOn } from "../support/workspace.js";
import { bruteForce, portfolio } from "./problems.js";

test("a plan from an options file equals brute force, for each objective", async () => {
  const problem = { ...portfolio(8, 2), budget: 4_000_000 };
  const assets = Array.from({ length: 8 }, (_, asset) => `P${asset},pump`);
  const options = problem.cost.map((cost, item) => `P${item >> 2},option ${item % 4},${cost},${problem.value[item]}`);
  const call = toolsOn(
    folderWith({
      "assets.csv": ["asset_id,type", ...assets].join("\n"),
      "options.csv": ["asset_id,intervention_type,cost,benefit", ...options].join("\n"),
    }),
  );
  for (const [objective, weight] of Object.entries({ risk_reduction: 0, balanced: 0.5, npv: 1 })) {
    const plan = await call("capital_optimize_investments", { budget: problem.budget, objective });
    const value = problem.value.map((benefit, item) => benefit - weight * problem.cost[item]);
    const optimum = bruteForce({ ...problem, value });
    assertClose(plan.total_benefit - weight * plan.budget_used, optimum, 1e-12, objective);
    assertClose(plan.upper_bound, optimum, 1e-12, objective);
    assert.ok(plan.optimal && plan.budget_used <= problem.budget);
  }
});

const { path, skip } = referenceData("water");

describe("Kitchener's water mains", { skip }, () => {
  test("are planned to a proven optimum at every budget from $100,000 to $500M", async () => {
    const call = toolsOn(path);
    for (const budget of [1e5, 2e6, 2e7, 1e8, 5e8]) {
      const args = { budget, limit: 1, assumptions: { as_of: "2023-02-01" } };
      const plan = await call("capital_optimize_investments", args);
      assert.ok(plan.optimal && plan.budget_used <= budget, `${budget}: gap ${plan.gap}`);
    }
  });
});
