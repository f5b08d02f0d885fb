/** The workspace's failure records, each with an id and with its file's own columns. */
import { isoOf } from "../../domain/calendar.js";
import { ToolError } from "../../registry/errors.js";
import type { Failure } from "../../workspace/kinds/failures.js";
import type { Cell, Field, Fields, Scale } from "../../workspace/where.js";
import { dateField, numberField, textField } from "../asset-fields.js";
import type { Inventory } from "../inventory.js";
import type { FaultRow } from "./results.js";

const BARE_NUMBER = /^[+-]?[\d.,' ]+(e[+-]?\d+)?$/i;
/** A number would lose the leading zeros, or the last digits. */
const CODE = /^0\d|^\d{16}/;

/** Made from the asset and the date, so that it survives new rows and a new sort order. */
function idsOf(failures: readonly Failure[], assetIds: readonly string[]): string[] {
  const counts = new Map<string, number>();
  return failures.map(({ faultId, asset, day }) => {
    if (faultId !== undefined) return faultId;
    const stem = `F-${assetIds[asset]}-${day === undefined ? "undated" : isoOf(day)}`;
    counts.set(stem, (counts.get(stem) ?? 0) + 1);
    return `${stem}-${counts.get(stem)}`;
  });
}

/** Numbers as numbers. Anything that would lose something on the way, such as its unit, stays as written. */
function typedCells(field: Field, failures: readonly Failure[]): (row: number) => Cell {
  let scale: Scale | undefined;
  try {
    scale = field.scale?.();
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
  }
  if (!scale || scale.isDate || failures.some((_, row) => CODE.test(String(field.cell(row))))) return field.cell;
  const { at } = scale;
  return (row) => (BARE_NUMBER.test(String(field.cell(row))) && !Number.isNaN(at(row)) ? at(row) : field.cell(row));
}

export class FaultLog {
  readonly failures: readonly Failure[];
  readonly ids: readonly string[];
  /** The records up to `as_of`, in file order. */
  readonly current: Int32Array;
  /** Ours first, then the files' own columns. */
  readonly fields: Fields;
  readonly #ours: Record<keyof FaultRow, Field>;
  #ownCells: [string, (row: number) => Cell][] | undefined;

  constructor(readonly inventory: Inventory) {
    const { failures, register } = inventory.workspace;
    const { rows } = failures;
    this.failures = rows;
    this.ids = idsOf(rows, register.ids);
    this.current = Int32Array.from(rows.keys()).filter((row) => (rows[row]!.day ?? -Infinity) <= inventory.asOf);
    const assetId = textField((row) => register.ids[rows[row]!.asset]);
    const assetLocation = textField((row) => inventory.label(rows[row]!.asset).location);
    const place = this.mapped("location");
    this.#ours = {
      fault_id: textField((row) => this.ids[row]),
      asset_id: assetId,
      transformer_id: assetId,
      name: textField((row) => inventory.label(rows[row]!.asset).name),
      location: { cell: (row) => place?.cell(row) ?? assetLocation.cell(row) },
      asset_location: assetLocation,
      date: dateField((row) => rows[row]!.day),
      fault_type: textField((row) => rows[row]!.faultType),
      downtime_hours: numberField((row) => rows[row]!.downtimeHours),
      cost: numberField((row) => rows[row]!.cost),
    };
    const own = [...failures.ownFields].filter(([header]) => !Object.hasOwn(this.#ours, header));
    this.fields = new Map([...Object.entries(this.#ours), ...own]);
  }

  #headersOf(field: string): string[] {
    return this.inventory.workspace.reports.flatMap(
      ({ kind, columns }) => (kind === "failures" && columns[field]) || [],
    );
  }

  /** The first of these columns that a record fills. Each file may call the same thing by another name. */
  #anyOf(headers: readonly string[]): Field | undefined {
    const parts = headers.flatMap((header) => this.inventory.workspace.failures.ownFields.get(header) ?? []);
    if (parts.length === 0) return undefined;
    return { cell: (row) => parts.reduce<Cell>((found, part) => found ?? part.cell(row), null) };
  }

  /** The columns that were read as this field. */
  mapped(field: string): Field | undefined {
    return this.#anyOf(this.#headersOf(field));
  }

  headed(pattern: RegExp): Field | undefined {
    return this.#anyOf(
      [...this.inventory.workspace.failures.ownFields.keys()].filter((header) => pattern.test(header)),
    );
  }

  /** A column whose header we use for something else is kept as HEADER_in_file. */
  row(row: number): FaultRow {
    const idHeaders = [...this.#headersOf("asset_id"), ...this.#headersOf("fault_id")];
    this.#ownCells ??= [...this.inventory.workspace.failures.ownFields].map(([header, field]) => [
      header,
      idHeaders.includes(header) ? field.cell : typedCells(field, this.failures),
    ]);
    const cells = new Map(Object.entries(this.#ours).map(([name, field]) => [name, field.cell(row)]));
    for (const [header, cellOf] of this.#ownCells) {
      const cell = cellOf(row);
      if (!cells.has(header) && header !== "notes") cells.set(header, cell);
      else if (cell !== null && cell !== cells.get(header)) cells.set(`${header}_in_file`, cell);
    }
    return Object.fromEntries(cells) as FaultRow;
  }
}

export function faultLogOf(inventory: Inventory): FaultLog {
  return inventory.workspace.memo.get(`faults ${inventory.key}`, () => new FaultLog(inventory));
}
