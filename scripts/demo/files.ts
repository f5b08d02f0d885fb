import { writeFileSync } from "node:fs";

export type Row = Record<string, string | number>;

/** Must match examples/demo/assetwright.json. */
export const AS_OF = 2026;

export function write(file: string, columns: string, rows: readonly Row[]): void {
  const lines = rows.map((row) => columns.split(",").map((column) => row[column] ?? ""));
  writeFileSync(new URL(`../../examples/demo/${file}`, import.meta.url), `${[columns, ...lines].join("\n")}\n`);
}
