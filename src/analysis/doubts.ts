/** Ways in which the user's assumptions or records may not be doing what the user thinks. */
import { isoOf, yearsBetween } from "../domain/calendar.js";
import { isPipe, type Override } from "../domain/risk/assumptions.js";
import { overrideTest } from "../domain/risk/valuation.js";
import { mean } from "../domain/series/statistics.js";
import { didYouMean } from "../registry/errors.js";
import { counted, grouped } from "../views/text.js";
import type { Inventory } from "./inventory.js";
import type { Portfolio } from "./portfolio.js";

const MOST_OVERRIDES_NAMED = 3;
const COSTS_FOR_A_MEAN = 5;

function pricesAnything({ workspace: { fleet, checkpoint }, assumptions }: Inventory, override: Override): boolean {
  const matches = overrideTest(override);
  const { setup_cost: setup, failure_cost: failure, life_years: life, failure_rate_at_end_of_life: rate } = override;
  for (let index = 0; index < fleet.count; index++) {
    if (index % 8192 === 0) checkpoint();
    const asset = fleet.asset(index);
    const price = isPipe(assumptions.profiles[asset.assetClass]) ? override.cost_per_m : override.cost_each;
    if ((price ?? setup ?? failure ?? life ?? rate) !== undefined && matches(asset)) return true;
  }
  return false;
}

export function doubtsAboutPrices(inventory: Inventory): string[] {
  const { workspace, assumptions } = inventory;
  const { register } = workspace;
  const { numbers } = register;
  const idle = assumptions.overrides.filter((override) => !pricesAnything(inventory, override));
  const notes = idle.slice(0, MOST_OVERRIDES_NAMED).map((override) => {
    const { material, type } = override;
    const hint =
      (material && didYouMean(material, register.distinct("material"))) ||
      (type && didYouMean(type, register.distinct("type"))) ||
      "";
    return `The override ${JSON.stringify(override).slice(0, 200)} applies to no asset.${hint} Pipes take cost_per_m, and other assets cost_each.`;
  });
  const own = workspace.assumptions.findLast(({ currency }) => currency)!.currency;
  if (
    own !== assumptions.currency &&
    (numbers.replacement_cost || numbers.failure_cost || workspace.options.rows.length > 0)
  ) {
    notes.push(
      `The amounts in your files are taken as ${assumptions.currency}, with no conversion from the workspace's ${own}.`,
    );
  }
  return notes;
}

export function doubtsAboutRecords(
  { inventory, model: { period } }: Portfolio,
  uses: { history: boolean; defaultFailureCost: boolean },
): string[] {
  const { rows } = inventory.workspace.failures;
  const notes: string[] = [];
  const undated = rows.filter(({ day }) => day === undefined).length;
  if (undated > 0)
    notes.push(
      `Risk leaves out ${counted(undated, "failure")} with no date; describe_workspace says how to name the date column.`,
    );
  const known = rows.filter(({ day }) => day !== undefined && day <= inventory.asOf);
  if (known.length > 0 && !known.some(({ day }) => period && day! >= period.from && day! <= period.to)) {
    notes.push(
      `No failure is used: all ${grouped(known.length)} lie outside the assumptions records_from and records_to.`,
    );
  }
  if (period && uses.history) {
    const [from, to] = [isoOf(period.from), isoOf(period.to)];
    const yearsSince = yearsBetween(period.to, inventory.asOf);
    if (yearsSince >= 1)
      notes.push(
        `The failure records end on ${to}, ${yearsSince.toFixed(1)} years before as_of. Failures and renewals since then are not known.`,
      );
    if (yearsBetween(period.from, period.to) < 3) {
      notes.push(
        `The failure records are taken to run only from ${from} to ${to}, so the rates are rough. If they cover another period, set records_from and records_to.`,
      );
    }
  }
  const costs = known.filter(({ cost }) => cost).map(({ cost }) => cost!);
  if (uses.defaultFailureCost && costs.length >= COSTS_FOR_A_MEAN) {
    notes.push(
      `Your failure records cost ${grouped(mean(costs))} each on average, which is not used, as it may leave out the consequences. Add those, and set the assumption failure_cost.`,
    );
  }
  return notes;
}
