/** The period that the failure records cover, and what each asset did in it. */
import { type Day, dayOf, dayOfIso, yearOf, yearsBetween } from "../calendar.js";
import type { Asset, Fleet } from "./asset.js";
import type { Assumptions } from "./assumptions.js";

/** Both ends are inside the period. */
export interface RecordPeriod {
  from: Day;
  to: Day;
}

export interface History {
  failures: number;
  /** `failures`, with those from before a rehabilitation counting for less. */
  weightedFailures: number;
  years: number;
}

/**
 * Years before record keeping began, or since the export, would count as years without failures and dilute every rate.
 * So unless told otherwise, records start with the first year that has a quarter of the median year's failures,
 * and end with the last failure.
 */
export function recordPeriod(fleet: Fleet, assumptions: Assumptions): RecordPeriod | undefined {
  const asOf = dayOfIso(assumptions.as_of);
  const perYear = new Map<number, number>();
  let last = -Infinity;
  for (let index = 0; index < fleet.count; index++) {
    for (const day of fleet.failureDays(index)) {
      if (day > asOf) break;
      perYear.set(yearOf(day), (perYear.get(yearOf(day)) ?? 0) + 1);
      last = Math.max(last, day);
    }
  }
  if (perYear.size === 0) return undefined;

  const counts = [...perYear.values()].sort((a, b) => a - b);
  const median = (counts[(counts.length - 1) >> 1]! + counts[counts.length >> 1]!) / 2;
  const firstYear = Math.min(...[...perYear].filter(([, count]) => count >= median / 4).map(([year]) => year));
  const from = assumptions.records_from ? dayOfIso(assumptions.records_from) : dayOf(firstYear, 1, 1)!;
  const to = Math.min(asOf, assumptions.records_to ? dayOfIso(assumptions.records_to) : last);
  return from <= to ? { from, to } : undefined;
}

export function historyOf(asset: Asset, days: readonly Day[], period: RecordPeriod, assumptions: Assumptions): History {
  const from = Math.max(period.from, asset.installed ?? -Infinity, asset.observedFrom ?? -Infinity);
  const to = Math.min(period.to, asset.ended ?? Infinity);
  const history = { failures: 0, weightedFailures: 0, years: Math.max(0, yearsBetween(from, to + 1)) };
  if (days.length === 0) return history;

  const { rehabilitated = Infinity } = asset;
  const fullWeightFrom = rehabilitated <= dayOfIso(assumptions.as_of) ? rehabilitated : -Infinity;
  for (const day of days) {
    if (day < from || day > to) continue;
    history.failures++;
    history.weightedFailures += day < fullWeightFrom ? assumptions.rehab_break_weight : 1;
  }
  return history;
}
