/** Failures and risk in each year, left alone or under a plan, and the rules of thumb that a plan is set beside. */
import { orderOfNumbers } from "../../domain/ordering.js";
import { failuresBetween, reliefIn } from "../../domain/programme/timing.js";
import type { Assessment } from "../../domain/risk/model.js";
import type { Monitor } from "../../workspace/table/input.js";
import { failuresWithin } from "../portfolio.js";
import type { Schedule, Work } from "./schedule.js";

/** By year. Null where no asset's risk is known. */
export interface Path {
  failures: number[];
  risk: number[];
}

export function pathLeftAlone({ menu, terms }: Schedule, monitor: Monitor): Path | null {
  if (menu.risk.every(Number.isNaN)) return null;
  const path = { failures: terms.budgets.map(() => 0), risk: terms.budgets.map(() => 0) };
  menu.portfolio.assessEach(menu.assets, monitor, ({ outlook, valuation }) => {
    for (let year = 0; outlook && year < terms.budgets.length; year++) {
      const failures = failuresBetween(outlook.asItIs, year, year + 1);
      path.failures[year]! += failures;
      path.risk[year]! += failures * valuation.failureCost;
    }
  });
  return path;
}

export function pathWith(schedule: Schedule, leftAlone: Path | null, work: readonly Work[]): Path | null {
  if (!leftAlone) return null;
  const path = structuredClone(leftAlone);
  for (const { group, option, year: start } of work) {
    const assessment = schedule.assess(group);
    for (let year = start; year < schedule.horizon.years; year++) {
      const { failures, risk } = reliefIn(option, assessment, start, year, schedule.horizon);
      path.failures[year] = Math.max(0, path.failures[year]! - failures);
      path.risk[year] = Math.max(0, path.risk[year]! - risk);
    }
  }
  return path;
}

/** The higher the score, the sooner. An asset with none waits until last. */
export const RULES_OF_THUMB = {
  oldest_first: ({ asset }: Assessment) => (asset.installed === undefined ? undefined : -asset.installed),
  worst_first: (assessment: Assessment) => {
    const failures = failuresWithin(assessment, 1);
    return failures && failures / assessment.valuation.extent;
  },
};

export function queueOf(scores: readonly (number | undefined)[]): number[] {
  return Array.from(orderOfNumbers(new Float64Array(scores.map((score) => -(score ?? -Number.MAX_VALUE)))));
}
