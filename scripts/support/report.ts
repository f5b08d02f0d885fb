/** How measurements print: Markdown, ready for docs/figures.md. */

export function fixed(value: number, digits = 0): string {
  return value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export function percent(share: number, digits = 1): string {
  return `${fixed(100 * share, digits)}%`;
}

export function printTable(header: readonly string[], rows: readonly (readonly string[])[]): void {
  const widths = header.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column]!.length)));
  const rule = widths.map((width) => "-".repeat(width));
  const lines = [header, rule, ...rows].map((row) => row.map((cell, column) => cell.padEnd(widths[column]!)));
  console.log(`\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`);
}

/** A miss is a finding and not a failure, so it leaves the exit code alone. */
export function printTarget(target: string, result: string, isMet: boolean): void {
  console.log(`- ${isMet ? "Met" : "MISSED"}: ${target}. Result: ${result}.`);
}
