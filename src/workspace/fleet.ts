/** Shows the register and its failures to the risk models. */
import type { Day } from "../domain/calendar.js";
import type { Asset, Fleet } from "../domain/risk/asset.js";
import { type AssetClass, classOf, materialOf, wordsOf } from "../domain/vocabulary.js";
import type { Failure } from "./kinds/failures.js";
import type { Register } from "./register.js";

export type Typing = Pick<Asset, "assetClass" | "family">;

function remembered<T>(work: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    let value = known.get(text);
    if (value === undefined) {
      value = work(text);
      known.set(text, value);
    }
    return value;
  };
}

const TRANSFORMER: Typing = { assetClass: "transformer", family: "transformer" };

/** Whatever its register calls it, an asset of no known class whose main tank is sampled for gas is a transformer. */
export function typingOf(register: Register, withMainTank: ReadonlySet<number>): (asset: number) => Typing {
  const typing = remembered((type): Typing => {
    const assetClass: AssetClass = classOf(type) ?? "other";
    return { assetClass, family: assetClass === "other" ? wordsOf(type) || "other" : assetClass };
  });
  return (asset) => {
    const found = typing(register.text("type", asset) ?? "");
    return found.assetClass === "other" && withMainTank.has(asset) ? TRANSFORMER : found;
  };
}

function at(values: Float64Array | undefined, index: number): number | undefined {
  const value = values?.[index];
  return Number.isNaN(value) ? undefined : value;
}

const NO_FAILURES: readonly Day[] = [];

export function fleetOf(register: Register, typing: (asset: number) => Typing, failures: readonly Failure[]): Fleet {
  const material = remembered(materialOf);
  const days = new Array<Day[] | undefined>(register.count).fill(undefined);
  for (const { asset, day } of failures) {
    if (day !== undefined && !days[asset]?.push(day)) days[asset] = [day];
  }
  for (const each of days) each?.sort((a, b) => a - b);

  const { numbers } = register;
  return {
    count: register.count,
    failureDays: (index) => days[index] ?? NO_FAILURES,
    asset(index): Asset {
      const { assetClass, family } = typing(index);
      return {
        assetClass,
        family,
        material: material(register.text("material", index) ?? "") || undefined,
        installed: at(numbers.install_date, index),
        rehabilitated: at(numbers.rehab_date, index),
        observedFrom: at(numbers.observed_from, index),
        ended:
          at(numbers.failed_date, index) ??
          at(numbers.retired_date, index) ??
          (at(numbers.in_service, index) === 0 ? -Infinity : undefined),
        condition: at(numbers.condition, index),
        criticality: at(numbers.criticality, index),
        diameterMm: at(numbers.diameter_mm, index),
        lengthM: at(numbers.length_m, index),
        replacementCost: at(numbers.replacement_cost, index),
        failureCost: at(numbers.failure_cost, index),
        lifeYears: at(numbers.expected_life_years, index),
        customers: at(numbers.customers, index),
        voltageKv: at(numbers.voltage_kv, index),
      };
    },
  };
}
