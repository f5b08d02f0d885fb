/** Asset rows: one in full, or a list. */
import { didYouMean, quote, ToolError } from "../registry/errors.js";
import type { InferShape } from "../registry/schema.js";
import { type Rows, rowsOf } from "../registry/tool.js";
import { type Cell, type Fields, fieldNamed, sortRows } from "../workspace/where.js";
import { assetCaveats } from "./caveats.js";
import type { Choice, Inventory } from "./inventory.js";
import { assetDetailShape, assetShape } from "./results.js";

type Caveats = ReturnType<typeof assetCaveats>;

export interface Listing extends Choice {
  sort?: string | undefined;
  fields?: readonly string[] | undefined;
}

export function pick(fields: Fields, names: readonly string[]): (row: number) => Record<string, Cell> {
  const picked = names.map((name) => [name, fieldNamed(fields, name)] as const);
  return (row) => Object.fromEntries(picked.map(([name, field]) => [name, field.cell(row)]));
}

function assumedFields(inventory: Inventory, index: number): string[] {
  const { replacementCost, failureCost, lifeYears } = inventory.workspace.fleet.asset(index);
  const fromFiles = { replacement_cost: replacementCost, failure_cost: failureCost, expected_life_years: lifeYears };
  return Object.entries(fromFiles).flatMap(([field, value]) => (value === undefined ? field : []));
}

function rowBuilder<Row>(inventory: Inventory, names: readonly string[]): (index: number) => Row {
  const cells = pick(
    inventory.fields,
    names.filter((name) => name !== "assumed"),
  );
  return (index) => {
    const assumed = assumedFields(inventory, index).filter((field) => names.includes(field));
    return { ...inventory.label(index), ...cells(index), assumed } as Row;
  };
}

const LIST_FIELDS = Object.keys(assetShape);
const DETAIL_FIELDS = [...Object.keys(assetDetailShape).filter((name) => name !== "other_columns"), "criticality"];

export function describeAsset(inventory: Inventory, reference: string): InferShape<typeof assetDetailShape> & Caveats {
  const index = inventory.find(reference);
  const own = [...inventory.workspace.register.ownFields].map(([header, field]) => [header, field.cell(index)]);
  return {
    ...rowBuilder<InferShape<typeof assetDetailShape>>(inventory, DETAIL_FIELDS)(index),
    other_columns: Object.fromEntries(own.filter(([, cell]) => cell !== null)),
    ...assetCaveats(inventory, [index]),
  };
}

function inPortfolio(inventory: Inventory, portfolio: string): Choice["where"] {
  if (portfolio === "default") return {};
  const known = [...new Set(inventory.workspace.register.texts.portfolio)].filter(Boolean);
  if (known.some((each) => each.toLowerCase() === portfolio.toLowerCase())) return { portfolio };
  const choices =
    known.length > 0 ? didYouMean(portfolio, known) || ` There are: ${known.slice(0, 20).map(quote).join(", ")}.` : "";
  throw new ToolError(
    "not_found",
    `There is no portfolio ${quote(portfolio)}.${choices} Leave portfolio_id out for every asset.`,
  );
}

export function listAssets(
  inventory: Inventory,
  args: Listing & { portfolio_id: string },
): Caveats & { items: Rows<InferShape<typeof assetShape>> } {
  const where = { ...args.where, ...inPortfolio(inventory, args.portfolio_id) };
  const { ordered, caveats } = inventory.workspace.memo.get(
    `assets ${inventory.key} ${JSON.stringify([where, args.sort])}`,
    () => {
      const { assets, notes } = inventory.select({ where }, "existing");
      return {
        ordered: args.sort ? sortRows(inventory.fields, args.sort, assets) : assets,
        caveats: assetCaveats(inventory, assets, notes),
      };
    },
  );
  return { items: rowsOf(ordered, rowBuilder(inventory, args.fields?.length ? args.fields : LIST_FIELDS)), ...caveats };
}
