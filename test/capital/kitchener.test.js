import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { referenceData, toolsOn } from "../support/workspace.js";

const { path, skip } = referenceData("water");

describe("Kitchener's water mains, as the city exported them", { skip }, () => {
  const call = toolsOn(path);
  const assumptions = { as_of: "2023-02-01" };

  test("$2M buys tens of renewals of pipes that break, on named streets", async () => {
    const plan = await call("capital_optimize_investments", { budget: 2e6, assumptions });
    const work = plan.selected_investments;
    assert.ok(plan.optimal && plan.budget_used <= 2e6 && plan.budget_used > 1.98e6);
    assert.ok(work.length >= 15 && work.length < 100, `${work.length} investments`);
    assert.equal(new Set(work.map((each) => each.asset_id)).size, work.length);
    for (const each of work) {
      assert.match(each.intervention_type, /^(replace|rehabilitate)$/);
      assert.ok(each.length_m >= 5 && each.failures_on_record > 0, each.asset_id);
      assert.match(each.location, /^[A-Z][A-Z .'-]+$/);
    }
    assert.match(plan.notes[0], /^Costs are assumed/);
  });

  test("city-owned cast iron at 1,800 a metre is one call", async () => {
    const where = { OWNERSHIP: "KITCHENER", material: "cast iron" };
    const plan = await call("capital_optimize_investments", {
      budget: 2e6,
      where,
      assumptions: { ...assumptions, cost_per_m: 1800 },
    });
    // Counted in the file with Python's csv module.
    assert.equal(plan.assets_considered, 2121);
    const replaced = plan.selected_investments.filter((each) => each.intervention_type === "replace");
    assert.ok(replaced.length > 0);
    for (const each of replaced) assert.equal(each.cost, Math.ceil(10_000 + 1800 * each.length_m));
  });

  test("fitted to the end of 2017, it expects about the 377 breaks that followed in five years", async () => {
    const result = await call("capital_analyze_risk", { horizon_months: 60, assumptions: { as_of: "2017-12-31" } });
    assert.equal(result.assumptions.records_from, "1997-01-01");
    assert.ok(Math.abs(result.total_expected_failures / 377 - 1) < 0.15, `${result.total_expected_failures}`);
  });
});
