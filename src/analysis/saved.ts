/** Reopens saved plans. */
import { ToolError } from "../registry/errors.js";
import { type Rows, rowsOf } from "../registry/tool.js";
import { openSaved, type Saved, savedIds } from "../state/saved.js";
import type { Site } from "../workspace/site.js";
import type { Plan } from "./results.js";

export function savedPlan(site: Site, id: string): Saved<Plan> {
  return openSaved<Plan>(site.state, id.trim());
}

export function newestPlanId(site: Site): string {
  const [id] = savedIds(site.state);
  if (id) return id;
  throw new ToolError("not_found", "No plan is saved yet. Make one with capital_optimize_investments.");
}

/** A damaged file is one row with a problem, and hides no other. */
export function listSaved(site: Site): Rows<{ id: string; kind: string }> {
  const ids = savedIds(site.state);
  const row = (id: string): { id: string; kind: string; [field: string]: unknown } => {
    try {
      const { kind, saved_at, result } = savedPlan(site, id);
      const { plan_id, name, objective, currency, total_budget, budget_used, total_benefit, optimal } = result;
      const investments = result.selected_investments.length;
      return {
        id,
        kind,
        plan_id,
        name,
        saved_at,
        objective,
        currency,
        total_budget,
        budget_used,
        total_benefit,
        optimal,
        investments,
      };
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      return { id, kind: "plan", problem: error.message };
    }
  };
  return { ...rowsOf(ids, row), version: ids.join() };
}
