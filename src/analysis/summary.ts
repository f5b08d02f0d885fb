/** Totals by group, so that no one pages through a fleet to add it up. */
import { isoOf, yearOf } from "../domain/calendar.js";
import { isPipe } from "../domain/risk/assumptions.js";
import { simplified } from "../workspace/kinds/headers.js";
import type { Where } from "../workspace/settings-schema.js";
import type { Monitor } from "../workspace/table/input.js";
import { compileWhere, explainNoMatch, type Field, type Fields, fieldNamed } from "../workspace/where.js";
import { dateField, numberField, textField } from "./asset-fields.js";
import { RiskTally, rowsLeftOut } from "./caveats.js";
import { failuresWithin, type Portfolio } from "./portfolio.js";
import type { Investment, Plan } from "./results.js";
import { riskFields } from "./risks.js";

export interface SummaryRequest {
  kind: "assets" | "failures" | "options" | "plan";
  where?: Where | undefined;
  group_by?: readonly string[] | undefined;
}

/** A sum is null until something known is added to it. */
type Sums = Record<string, number | null>;
export type Group = { group: string; count: number };

export interface Summary {
  notes: string[];
  kind: string;
  plan_id?: string;
  group_by: string[];
  currency: string;
  totals: Record<string, unknown>;
  items: Group[];
  assumptions?: Record<string, unknown>;
}

/** Rows of one kind, and the amounts that each adds to its group. */
interface Subject {
  fields: Fields;
  rows: Int32Array;
  notes: string[];
  amounts(row: number): Record<string, number | null | undefined>;
}

function assetSubject(
  portfolio: Portfolio,
  request: SummaryRequest,
  plan: Plan | undefined,
  tally: RiskTally,
): Subject {
  const { inventory, model } = portfolio;
  const { register } = inventory.workspace;
  const work = new Map<number | undefined, Investment>(
    plan?.selected_investments.map((each) => [register.withId(each.asset_id), each]),
  );
  const fields = new Map(riskFields(portfolio, 1));
  if (plan)
    fields.set(
      "intervention_type",
      textField((index) => work.get(index)?.intervention_type ?? "none"),
    );
  const { assets, notes } = inventory.select(request, "in_service", fields);
  if (work.has(undefined))
    notes.push(
      "Some of the plan's assets are no longer in the files, so its totals here fall short; get_saved has them all.",
    );
  return {
    fields,
    rows: request.kind === "plan" ? assets.filter((index) => work.has(index)) : assets,
    notes,
    amounts(index) {
      const assessment = model.assess(index);
      tally.add(assessment, index);
      const { asset, valuation, outlook } = assessment;
      const expected = failuresWithin(assessment, 1);
      const isMeasuredPipe = isPipe(valuation.profile) && asset.lengthM !== undefined;
      const watched = isMeasuredPipe ? outlook?.history : undefined;
      const funded = work.get(index);
      return {
        length_m: asset.lengthM,
        replacement_cost: valuation.replacementCost,
        failures_on_record: inventory.failuresOnRecord(index).length,
        pipe_failures_observed: watched?.failures,
        km_years_observed: watched && watched.years * valuation.extent,
        expected_failures_per_year: expected,
        annual_risk_cost: expected && expected * valuation.failureCost,
        risk_unknown: Number(!outlook),
        ...(plan && {
          plan_assets: Number(funded !== undefined),
          plan_spend: funded?.cost ?? 0,
          plan_benefit: funded?.benefit ?? 0,
        }),
      };
    },
  };
}

/** Records are filtered and grouped by their own fields and columns, and failing those by their asset's. */
function recordSubject(portfolio: Portfolio, kind: "failures" | "options", where: Where): Subject {
  const { workspace, fields: ofAssets, asOf } = portfolio.inventory;
  const { rows: records, ownFields } = workspace[kind];
  const failure = (row: number): (typeof workspace.failures.rows)[number] => workspace.failures.rows[row]!;
  const option = (row: number): (typeof workspace.options.rows)[number] => workspace.options.rows[row]!;
  const through = (field: Field): Field => ({
    canonical: field.canonical,
    cell: (row) => field.cell(records[row]!.asset),
    scale() {
      const scale = field.scale?.();
      return scale && { isDate: scale.isDate, at: (row) => scale.at(records[row]!.asset) };
    },
  });
  const ours: Record<string, Field> =
    kind === "failures"
      ? {
          date: dateField((row) => failure(row).day),
          year: numberField((row) => (failure(row).day === undefined ? undefined : yearOf(failure(row).day!))),
          fault_type: textField((row) => failure(row).faultType),
          downtime_hours: numberField((row) => failure(row).downtimeHours),
          cost: numberField((row) => failure(row).cost),
        }
      : {
          intervention_type: textField((row) => option(row).interventionType),
          cost: numberField((row) => option(row).cost),
        };
  const fields = new Map(Object.entries(ours));
  for (const [name, field] of ownFields) if (!fields.has(name)) fields.set(name, field);
  for (const [name, field] of ofAssets) if (!fields.has(name)) fields.set(name, through(field));
  const month = (day: number | undefined): number | undefined =>
    day === undefined ? undefined : Number(isoOf(day).slice(5, 7));
  if (kind === "failures" && ![...fields.keys()].some((name) => simplified(name) === "month"))
    fields.set(
      "month",
      numberField((row) => month(failure(row).day)),
    );

  const known = Int32Array.from(records.keys()).filter((row) => kind === "options" || !(failure(row).day! > asOf));
  const rows = known.filter(compileWhere(fields, where));
  const whyNone = (): string =>
    known.length === 0 ? `The workspace has no ${kind}.` : explainNoMatch(fields, where, known);
  return {
    fields,
    rows,
    notes: [...(rows.length === 0 ? [whyNone()] : []), ...rowsLeftOut(workspace, kind)],
    amounts: (row) =>
      kind === "failures"
        ? { downtime_hours: failure(row).downtimeHours, cost: failure(row).cost }
        : { cost: option(row).cost, benefit: option(row).benefit },
  };
}

function finished({ pipe_failures_observed: failures, ...sums }: Sums): Sums {
  if (failures === undefined) return sums;
  return { ...sums, failures_per_km_year: sums.km_years_observed ? failures! / sums.km_years_observed : null };
}

export function summarize(
  portfolio: Portfolio,
  request: SummaryRequest,
  plan: Plan | undefined,
  monitor: Monitor,
): Summary {
  const { kind, where = {}, group_by: names = [] } = request;
  const tally = new RiskTally(portfolio, { totalsReplacementCost: true });
  const isOfAssets = kind === "assets" || kind === "plan";
  const { fields, rows, notes, amounts } = isOfAssets
    ? assetSubject(portfolio, request, plan, tally)
    : recordSubject(portfolio, kind, where);
  const keys = names.map((name) => fieldNamed(fields, name));

  const totals: Sums = { count: 0 };
  const groups = new Map<string, Sums>();
  rows.forEach((row, position) => {
    if (position % 2048 === 0) monitor.checkpoint();
    const label = keys.map((key) => key.cell(row) ?? "unknown").join(" / ") || "all";
    const group = groups.get(label) ?? {};
    groups.set(label, group);
    for (const [name, amount] of Object.entries({ count: 1, ...amounts(row) })) {
      for (const sums of [group, totals])
        sums[name] = amount === undefined || amount === null ? (sums[name] ?? null) : (sums[name] ?? 0) + amount;
    }
  });

  const items = [...groups].map(([group, sums]) => ({ group, ...finished(sums) }) as Group);
  // Years and sizes read best in their own order, and names by how common they are.
  const asNumber = ({ group }: Group): number => (group === "unknown" ? Infinity : Number(group));
  const isNumeric = items.every((item) => !Number.isNaN(asNumber(item)));
  items.sort((a, b) => (isNumeric ? asNumber(a) - asNumber(b) : b.count - a.count) || (a.group < b.group ? -1 : 1));
  const { currency } = portfolio.inventory.assumptions;
  return {
    kind,
    ...(plan && { plan_id: plan.plan_id }),
    group_by: [...names],
    currency,
    totals: finished(totals),
    items,
    ...(isOfAssets ? tally.caveats(notes) : { notes }),
  };
}
