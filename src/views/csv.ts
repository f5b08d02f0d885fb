/** CSV for spreadsheets, in which no text runs as a formula. */

/** The column that marks a file as ours, so that it is never read back as data. */
export const EXPORT_MARK = "assetwright_export";

function cellOf(value: unknown): string {
  if (typeof value !== "string") return String(value ?? "");
  const inert = /^[\t\r\n]|^\s*[=+\-@＝＋－＠]/.test(value) ? `'${value}` : value;
  // Semicolons and tabs are quoted too: where they are the delimiter, what follows one would start a cell.
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** `origin` says what the rows came from, such as a plan's id. */
export function toCsv(columns: readonly string[], rows: readonly Record<string, unknown>[], origin: string): string {
  const lines = [[...columns, EXPORT_MARK], ...rows.map((row) => [...columns.map((column) => row[column]), origin])];
  const text = lines.map((cells) => `${cells.map(cellOf).join(",")}\r\n`).join("");
  // Without a byte-order mark, Excel reads anything beyond ASCII in the local code page.
  return /\P{ASCII}/u.test(text) ? `\uFEFF${text}` : text;
}
