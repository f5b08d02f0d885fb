import assert from "node:assert/strict";
import { tsImport } from "tsx/esm/api";
import { NOTHING } from "../../dist/index.js";

export const { portfolio, problemOf } = await tsImport("../../scripts/support/knapsacks.ts", import.meta.url);
export const { highsOptimum, loadHighs } = await tsImport("../../scripts/support/highs.ts", import.meta.url);

/** Tries every plan. -Infinity if none fits. */
export function bruteForce({ groupStart, cost, value, budget, required }) {
  const bestFrom = (group, left) => {
    if (left < 0) return -Infinity;
    if (group === groupStart.length - 1) return 0;
    let best = required?.has(group) ? -Infinity : bestFrom(group + 1, left);
    for (let item = groupStart[group]; item < groupStart[group + 1]; item++) {
      best = Math.max(best, value[item] + bestFrom(group + 1, left - cost[item]));
    }
    return best;
  };
  return bestFrom(0, budget);
}

/** The textbook table of the best value at every budget: for too many groups to enumerate, at small costs. */
export function bestByTable({ groupStart, cost, value, budget }) {
  let best = new Float64Array(budget + 1);
  for (let group = 0; group < groupStart.length - 1; group++) {
    const next = best.slice();
    for (let item = groupStart[group]; item < groupStart[group + 1]; item++) {
      for (let money = cost[item]; money <= budget; money++) {
        next[money] = Math.max(next[money], best[money - cost[item]] + value[item]);
      }
    }
    best = next;
  }
  return best[budget];
}

/** The plan obeys every rule, and its totals are those of its items. */
export function assertFeasible({ groupStart, cost, value, budget, required }, solution, label) {
  assert.equal(solution.chosen.length, groupStart.length - 1, label);
  const total = { cost: 0, value: 0 };
  for (const [group, item] of solution.chosen.entries()) {
    const isAllowed =
      item === NOTHING ? !required?.has(group) : item >= groupStart[group] && item < groupStart[group + 1];
    assert.ok(isAllowed, `${label}: item ${item} for group ${group}`);
    total.cost += cost[item] ?? 0;
    total.value += value[item] ?? 0;
  }
  assert.deepEqual({ cost: solution.cost, value: solution.value }, total, label);
  assert.ok(total.cost <= budget, `${label}: over budget`);
}
