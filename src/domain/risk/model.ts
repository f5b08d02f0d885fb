/** Gives each asset the best failure model that its evidence supports. */
import { type Day, dayOfIso, yearsBetween } from "../calendar.js";
import { interpolate } from "../interpolate.js";
import { type Grade, gradeOf } from "../vocabulary.js";
import { type Ageing, exponentialAgeing, type Forecast, wearOutAgeing, wearOutRate } from "./ageing.js";
import type { Asset, Fleet } from "./asset.js";
import type { Assumptions } from "./assumptions.js";
import { type FamilyFit, fitBreakHistory, updatedRate } from "./break-history.js";
import { type History, historyOf, type RecordPeriod, recordPeriod } from "./records.js";
import { type Valuation, valuer } from "./valuation.js";

export type ModelName = "break_history" | "condition_age_and_breaks" | "condition_and_age";

/** With fewer failures in a family, cohort rates are mostly noise, so its failures adjust the default curve instead. */
export const LEAST_FAILURES_TO_FIT = 10;
/** An inspection says more than a birth date does. */
const WEIGHT_OF_CONDITION = 2 / 3;
const AGE_UNDONE_BY_REHABILITATION = 0.5;
/** For an asset that has failed, and of which nothing else is known. */
const LIFE_USED_IF_UNKNOWN = 0.75;

export interface Outlook {
  model: ModelName;
  asItIs: Forecast;
  ifNew: Forecast;
  /** The grade that decides which work suits it. Unset where its failures speak for themselves. */
  grade: Grade | undefined;
  history: History | undefined;
}

export interface Assessment {
  asset: Asset;
  valuation: Valuation;
  /** Unset where there is no evidence at all. */
  outlook: Outlook | undefined;
}

export class RiskModel {
  readonly asOf: Day;
  readonly period: RecordPeriod | undefined;
  readonly fits: ReadonlyMap<string, FamilyFit>;
  readonly valuationOf: (asset: Asset) => Valuation;
  readonly #growth: Ageing;
  readonly #conditionByLifeUsed: [number, number][];
  readonly #newAgeingByLife = new Map<number, Ageing>();

  constructor(
    readonly fleet: Fleet,
    readonly assumptions: Assumptions,
    checkpoint: () => void = () => undefined,
  ) {
    this.asOf = dayOfIso(assumptions.as_of);
    this.valuationOf = valuer(assumptions);
    this.#growth = exponentialAgeing(assumptions.break_growth, assumptions.discount_rate);
    this.#conditionByLifeUsed = assumptions.life_used_by_condition.map(([condition, used]) => [used, condition]);
    this.period = recordPeriod(fleet, assumptions);
    this.fits = this.period
      ? fitBreakHistory(fleet, {
          historyOf: (asset, index) => this.#historyOf(asset, index),
          valuationOf: this.valuationOf,
          recordsEnd: this.period.to,
          checkpoint,
        })
      : new Map();
  }

  assess(index: number): Assessment {
    const asset = this.fleet.asset(index);
    const valuation = this.valuationOf(asset);
    const fit = this.fits.get(asset.family);
    const history = fit && this.#historyOf(asset, index);
    const outlook =
      history && fit.failures >= LEAST_FAILURES_TO_FIT
        ? this.#fromBreaks(asset, valuation, history, fit)
        : this.#fromConditionAndAge(asset, valuation, history);
    return { asset, valuation, outlook };
  }

  #historyOf(asset: Asset, index: number): History {
    return historyOf(asset, this.fleet.failureDays(index), this.period!, this.assumptions);
  }

  /** Condition scores stay out: they carry no date, and are often worked out from the very breaks being predicted. */
  #fromBreaks(asset: Asset, { extent }: Valuation, history: History, fit: FamilyFit): Outlook {
    const rate = updatedRate(fit.cohortRate(asset), fit.shape, history.weightedFailures, extent * history.years);
    return {
      model: "break_history",
      asItIs: { scale: rate * extent, ageing: this.#growth },
      ifNew: { scale: fit.rateWhenNew * extent, ageing: this.#growth },
      grade: undefined,
      history,
    };
  }

  #fromConditionAndAge(asset: Asset, valuation: Valuation, history: History | undefined): Outlook | undefined {
    const { extent, lifeYears, endOfLifeRate } = valuation;
    const lifeUsed = this.#lifeUsed(asset, lifeYears) ?? (history?.failures ? LIFE_USED_IF_UNKNOWN : undefined);
    if (lifeUsed === undefined) return undefined;

    const scale = endOfLifeRate * extent;
    const rate = scale * wearOutRate(lifeUsed);
    const ownMultiple = history ? updatedRate(rate, 1, history.weightedFailures, history.years) / rate : 1;
    const condition = asset.condition ?? interpolate(this.#conditionByLifeUsed, lifeUsed);
    return {
      model: history ? "condition_age_and_breaks" : "condition_and_age",
      asItIs: {
        scale: scale * ownMultiple,
        ageing: wearOutAgeing(lifeUsed, lifeYears, this.assumptions.discount_rate),
      },
      ifNew: { scale, ageing: this.#newAgeing(lifeYears) },
      grade: history?.failures ? undefined : gradeOf(condition),
      history,
    };
  }

  /** How far along the default curve it is: 0 when new, 1 at the end of its expected life. */
  #lifeUsed({ installed, rehabilitated = Infinity, condition }: Asset, lifeYears: number): number | undefined {
    const byCondition = condition && interpolate(this.assumptions.life_used_by_condition, condition);
    if (installed === undefined) return byCondition;
    const ageAtRehabilitation = rehabilitated <= this.asOf ? Math.max(0, yearsBetween(installed, rehabilitated)) : 0;
    const byAge = (yearsBetween(installed, this.asOf) - AGE_UNDONE_BY_REHABILITATION * ageAtRehabilitation) / lifeYears;
    return byCondition === undefined ? byAge : WEIGHT_OF_CONDITION * byCondition + (1 - WEIGHT_OF_CONDITION) * byAge;
  }

  #newAgeing(lifeYears: number): Ageing {
    const ageing = this.#newAgeingByLife.get(lifeYears) ?? wearOutAgeing(0, lifeYears, this.assumptions.discount_rate);
    this.#newAgeingByLife.set(lifeYears, ageing);
    return ageing;
  }
}
