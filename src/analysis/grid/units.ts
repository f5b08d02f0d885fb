/** How the grid tools name an asset, and what its nameplate says. */
import type { Cell, Field } from "../../workspace/where.js";
import type { Inventory } from "../inventory.js";
import type { UnitLabel } from "./results.js";

export function unitLabel(inventory: Inventory, index: number): UnitLabel {
  const { asset_id, name, location } = inventory.label(index);
  return { asset_id, transformer_id: asset_id, name, location };
}

/** A file's own cell, as a number or a truth value where it plainly is one. Ids and codes stay text. */
export function typedCell(header: string, field: Field, row: number): Cell {
  const cell = field.cell(row);
  if (typeof cell !== "string" || /(id|num|number|no|code|serial)$/i.test(header)) return cell;
  if (/^(true|false)$/i.test(cell)) return cell.toLowerCase() === "true";
  return /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(cell) ? Number(cell) : cell;
}

/** A row as its file has it. */
export function ownCells(fields: ReadonlyMap<string, Field>, row: number): Record<string, Cell> {
  return Object.fromEntries([...fields].map(([header, field]) => [header, typedCell(header, field, row)]));
}
