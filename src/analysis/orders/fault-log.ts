/** The workspace's failure records, each with an id and with its file's own columns. */
import { isoOf } from "../../domain/calendar.js";
import type { Failure } from "../../workspace/kinds/failures.js";
import type { Cell, Field, Fields } from "../../workspace/where.js";
import { dateField, numberField, textField } from "../asset-fields.js";
import type { Inventory } from "../inventory.js";
import { headersOf, ownCellAdder } from "../own-cells.js";
import type { FaultRow } from "./results.js";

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

export class FaultLog {
  readonly failures: readonly Failure[];
  readonly ids: readonly string[];
  /** The records up to `as_of`, in file order. */
  readonly current: Int32Array;
  /** Ours first, then the files' own columns. */
  readonly fields: Fields;
  readonly #ours: Record<keyof FaultRow, Field>;
  #addOwnCells: ReturnType<typeof ownCellAdder> | undefined;

  constructor(readonly inventory: Inventory) {
    const { failures, register } = inventory.workspace;
    const { rows } = failures;
    this.failures = rows;
    this.ids = idsOf(rows, register.ids);
    this.current = Int32Array.from(rows.keys()).filter((row) => (rows[row]!.day ?? -Infinity) <= inventory.asOf);
    const assetId = textField((row) => register.ids[rows[row]!.asset]);
    const assetLocation = textField((row) => inventory.locationOf(rows[row]!.asset));
    const place = this.mapped("location");
    this.#ours = {
      fault_id: textField((row) => this.ids[row]),
      asset_id: assetId,
      transformer_id: assetId,
      name: textField((row) => inventory.nameOf(rows[row]!.asset)),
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

  /** The first of these columns that a record fills. Each file may call the same thing by another name. */
  #anyOf(headers: readonly string[]): Field | undefined {
    const parts = headers.flatMap((header) => this.inventory.workspace.failures.ownFields.get(header) ?? []);
    if (parts.length === 0) return undefined;
    return { cell: (row) => parts.reduce<Cell>((found, part) => found ?? part.cell(row), null) };
  }

  /** The columns that were read as this field. */
  mapped(field: string): Field | undefined {
    return this.#anyOf(headersOf(this.inventory.workspace.reports, "failures", field));
  }

  headed(pattern: RegExp): Field | undefined {
    return this.#anyOf(
      [...this.inventory.workspace.failures.ownFields.keys()].filter((header) => pattern.test(header)),
    );
  }

  row(row: number): FaultRow {
    const { failures, reports } = this.inventory.workspace;
    this.#addOwnCells ??= ownCellAdder(
      failures.ownFields,
      this.failures.length,
      headersOf(reports, "failures", "asset_id", "fault_id"),
    );
    const ours = Object.entries(this.#ours).map(([name, field]) => [name, field.cell(row)]);
    return this.#addOwnCells(Object.fromEntries(ours) as FaultRow, row);
  }
}

export function faultLogOf(inventory: Inventory): FaultLog {
  return inventory.kept.get("faults", () => new FaultLog(inventory));
}
