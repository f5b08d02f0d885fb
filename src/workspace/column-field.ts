/** A user's own column, made filterable and sortable. */
import type { Day } from "../domain/calendar.js";
import { quote, ToolError } from "../registry/errors.js";
import { holdsDates, holdsNumbers } from "./kinds/recognise.js";
import type { SourceEntry } from "./settings-schema.js";
import type { Column } from "./table/column.js";
import { parseDate, settleOrder } from "./table/dates.js";
import { numberIn, parseQuantity, provenMarks } from "./table/numbers.js";
import type { Field, Scale } from "./where.js";

function scaleOf(column: Column, entry: SourceEntry, asOf: Day, checkpoint: () => void): Scale | undefined {
  const parseAll = <T>(parse: (cell: string) => T): T[] =>
    column.values.map((cell, code) => {
      if (code % 8192 === 0) checkpoint();
      return parse(cell);
    });
  const unsettled = (setting: string): never => {
    const fix = `Set ${setting} for ${entry.file} with map_source.`;
    throw new ToolError("invalid_arguments", `The values of ${quote(column.header)} can be read in two ways. ${fix}`);
  };
  let values: number[];
  const isDate = !holdsNumbers(column);
  if (!isDate) {
    const quantities = parseAll(parseQuantity);
    const marks = provenMarks(quantities);
    const mark = entry.decimal ?? (marks.length === 1 ? marks[0] : undefined);
    values = quantities.map((quantity) => {
      const value = quantity ? numberIn(quantity, mark) : Number.NaN;
      return quantity && !mark && Number.isNaN(value) ? unsettled("decimal") : value;
    });
  } else if (holdsDates(column)) {
    const readings = parseAll((cell) => parseDate(cell, asOf));
    const order = entry.date_order ?? settleOrder(readings);
    if (order === "ambiguous" || order === "mixed") return unsettled("date_order");
    values = readings.map((reading) => reading?.[order === "mdy" ? "mdy" : "dmy"] ?? Number.NaN);
  } else return undefined;
  const { codes } = column;
  return { isDate, at: (row) => values[codes[row]!]! };
}

export function columnField(column: Column, entry: SourceEntry, asOf: Day, checkpoint: () => void): Field {
  let known: { scale: Scale | undefined } | undefined;
  return {
    cell: (row) => column.at(row) || null,
    scale() {
      known ??= { scale: scaleOf(column, entry, asOf, checkpoint) };
      return known.scale;
    },
  };
}
