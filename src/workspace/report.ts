/** The account of one file: every data row is either read or left out for a stated reason. */
import { counted } from "../views/text.js";
import type { Kind, SourceEntry } from "./settings-schema.js";

export type Status = "ok" | "needs_setting" | "unread" | "ignored";

export interface SourceSummary {
  file: string;
  kind: Kind | null;
  status: Status;
  rows_read: number;
  rows_skipped: number;
  columns: Record<string, string>;
  other_columns: string[];
  inferred: string[];
  problems: string[];
  skipped: { reason: string; rows: number; first_lines: number[] }[];
  suggested_entry?: SourceEntry;
}

/** A problem that changes answers enough to be repeated beside them. */
export interface Warning {
  text: string;
  /** The one field that it affects, if it is only one. */
  field?: string | undefined;
}

const EXAMPLES = 5;
const MOST_COLUMNS_NAMED = 150;

export function atLines(lines: readonly number[], total = lines.length): string {
  return `${total === 1 ? "line" : "lines"} ${lines.slice(0, EXAMPLES).join(", ")}${total > EXAMPLES ? " and more" : ""}`;
}

export class Report {
  kind: Kind | null = null;
  status: Status = "ok";
  /** Data rows in the file, read or not. */
  rows = 0;
  columns: Record<string, string> = {};
  otherColumns: string[] = [];
  readonly warnings: Warning[] = [];
  readonly #inferred: string[] = [];
  readonly #problems: string[] = [];
  readonly #skipped = new Map<string, { rows: number; lines: number[] }>();
  #suggestion: SourceEntry | undefined;

  constructor(readonly entry: SourceEntry) {}

  infer(sentence: string): void {
    this.#inferred.push(sentence);
  }

  problem(sentence: string): void {
    this.#problems.push(sentence);
  }

  /** A problem that stays until the user adds a setting or corrects the file. */
  warn(sentence: string, field?: string): void {
    this.problem(sentence);
    this.warnings.push({ text: `${this.entry.file}: ${sentence}`, field });
    this.status = "needs_setting";
  }

  /** Gives up on the whole file. */
  reject(status: "unread" | "ignored", sentence: string): void {
    if (status === "unread") this.warn(`Not read. ${sentence}`);
    else this.problem(sentence);
    this.status = status;
    this.#skipped.clear();
  }

  skip(reason: string, line: number): void {
    const tally = this.#skipped.get(reason) ?? { rows: 0, lines: [] };
    this.#skipped.set(reason, tally);
    if (tally.rows++ < EXAMPLES) tally.lines.push(line);
  }

  suggest(change: Omit<SourceEntry, "file">): void {
    const before = this.#suggestion ?? this.entry;
    this.#suggestion = { ...before, ...change };
    if (change.columns) this.#suggestion.columns = { ...before.columns, ...change.columns };
  }

  summary(): SourceSummary {
    const skipped = [...this.#skipped].map(([reason, { rows, lines }]) => ({ reason, rows, first_lines: lines }));
    const isRejected = this.status === "unread" || this.status === "ignored";
    const rowsSkipped = isRejected ? this.rows : skipped.reduce((sum, { rows }) => sum + rows, 0);
    const leftOut = skipped.map(
      ({ reason, rows, first_lines }) => `${counted(rows, "row")} left out: ${reason} (${atLines(first_lines, rows)}).`,
    );
    const unnamed = this.otherColumns.length - MOST_COLUMNS_NAMED;
    return {
      file: this.entry.file,
      kind: this.kind,
      status: this.status,
      rows_read: this.rows - rowsSkipped,
      rows_skipped: rowsSkipped,
      columns: this.columns,
      other_columns: this.otherColumns.slice(0, MOST_COLUMNS_NAMED),
      inferred: this.#inferred,
      problems: [
        ...this.#problems,
        ...leftOut,
        ...(unnamed > 0 ? [`other_columns leaves out its last ${counted(unnamed, "column")}.`] : []),
      ],
      skipped,
      ...(this.#suggestion && { suggested_entry: this.#suggestion }),
    };
  }
}
