/** A table of inspections has many rows for an asset, and only the newest says what its condition is. */
import { ToolError } from "../../registry/errors.js";
import type { Source } from "../source.js";
import type { Column } from "../table/column.js";
import { readHeader } from "./headers.js";

const INSPECTION_DATE =
  /^(date|inspected|assessed|surveyed)(on)?$|(inspect|assess|survey|condition).*date|date.*(inspect|assess|survey)/;

export function keepNewestInspections(source: Source<"assets">, ids: Column): void {
  const dates =
    source.column("condition") &&
    source.unmapped.find(({ header }) => INSPECTION_DATE.test(readHeader(header).fullKey));
  if (!dates || new Set(Array.from({ length: source.rows }, (_, row) => ids.at(row))).size === source.rows) return;
  const scale = source.ownFields.get(dates.header)!.scale?.();
  if (!scale)
    throw new ToolError(
      "bad_workspace",
      `Its ids repeat, and ${dates.header} holds no dates to say which row is the newest.`,
    );

  const newest = new Map<string, number>();
  const rankOf = (row: number): number => (scale.at(row) <= source.asOf ? scale.at(row) : -Infinity);
  for (let row = 0; row < source.rows; row++) {
    if (!source.isIn(row)) continue;
    const rival = newest.get(ids.at(row));
    if (rival === undefined || rankOf(row) > rankOf(rival)) newest.set(ids.at(row), row);
  }
  for (let row = 0; row < source.rows; row++) {
    const kept = newest.get(ids.at(row));
    if (kept !== undefined && rankOf(row) < rankOf(kept))
      source.skip(row, `not the asset's newest ${dates.header} up to as_of`);
  }
}
