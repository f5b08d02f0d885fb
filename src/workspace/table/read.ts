/** Streams one delimited file into columns. */
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { ToolError } from "../../registry/errors.js";
import { grouped } from "../../views/text.js";
import type { Column } from "./column.js";
import { type Block, ColumnBuilder } from "./column-builder.js";
import { CsvScanner } from "./csv.js";
import { findLayout, type HeaderScore, isBlank, type Layout } from "./layout.js";
import type { Records } from "./records.js";

export const MAX_COLUMNS = 2000;
const CHUNK_BYTES = 256 * 1024;
/**
 * Most columns of a wider table are never used, so its text is held, and a column is built when it is first wanted.
 * A narrow table, or one with more text than may be held, is built as it is read.
 */
const NARROW_COLUMNS = 8;
const MAX_HELD_CHARACTERS = 256 * 1024 * 1024;
const NOTE = /^#\s|^```|\p{L}{2}:?\s+\S+\s+\S|\p{L}:\s/u;

/** Lines that hold something, but not one row of the table. */
export type Flaw = "open_quote" | "extra_cells" | "repeated_header" | "note";

export interface Table {
  columns: Column[];
  /** The line on which each row starts. */
  lines: number[];
  flawedLines: Record<Flaw, number[]>;
  /** Rows that were kept although their number of cells is not the table's. */
  unevenLines: number[];
  delimiter: string;
  /** A hash of the file's bytes. */
  fingerprint: string;
}

export interface ReadOptions {
  encoding: string;
  missing: readonly string[];
  headerScore: HeaderScore;
  /** Called between chunks; throwing stops the read. */
  onBytes(bytes: number): void;
}

function hasTextFrom(records: Records, record: number, from: number): boolean {
  for (let index = from; index < records.width(record); index++) if (!isBlank(records.cell(record, index))) return true;
  return false;
}

function flawOf(records: Records, record: number, headers: readonly string[]): Flaw | "blank" | undefined {
  if (records.width(record) === 0) return "open_quote";
  const first = records.cell(record, 0);
  if (!hasTextFrom(records, record, 1)) {
    if (isBlank(first)) return "blank";
    if (headers.length > 1 && NOTE.test(first)) return "note";
  }
  if (hasTextFrom(records, record, headers.length)) return "extra_cells";
  return first === headers[0] && repeatsHeader(records.cells(record), headers) ? "repeated_header" : undefined;
}

function repeatsHeader(cells: readonly string[], headers: readonly string[]): boolean {
  return cells.every((cell, index) => isBlank(cell) || cell.trim() === headers[index]);
}

class TableBuilder {
  readonly #columns: ColumnBuilder[];
  readonly #lines: number[] = [];
  readonly #flawedLines: Table["flawedLines"] = { open_quote: [], extra_cells: [], repeated_header: [], note: [] };
  readonly #unevenLines: number[] = [];
  readonly #scanner: CsvScanner;
  readonly #held: Block[] = [];
  /** How many more characters may be held. */
  #room: number;

  constructor(
    private readonly layout: Layout,
    missing: readonly string[],
  ) {
    if (layout.width > MAX_COLUMNS) {
      throw new ToolError("bad_workspace", `It has over ${grouped(MAX_COLUMNS)} columns. Export only those you need.`);
    }
    this.#columns = layout.headers.map((_, index) => new ColumnBuilder(index, missing));
    this.#scanner = new CsvScanner(layout.delimiter);
    this.#room = layout.headers.length > NARROW_COLUMNS ? MAX_HELD_CHARACTERS : 0;
  }

  push(text: string, isLast: boolean): void {
    const { records, lines } = this.#scanner.scan(text, isLast);
    const rows: number[] = [];
    for (let record = 0; record < lines.length; record++) {
      if (this.#admit(records, record, lines[record]!)) rows.push(record);
    }
    this.#held.push({ records, rows: new Int32Array(rows) });
    this.#room -= text.length;
    if (this.#room > 0) return;
    for (const column of this.#columns) column.add(this.#held);
    this.#held.length = 0;
  }

  /** Whether a record is a row of the table. Its line is noted either way. */
  #admit(records: Records, record: number, line: number): boolean {
    const { headers, headerLine, width } = this.layout;
    if (line <= headerLine) return false;
    const flaw = flawOf(records, record, headers);
    if (flaw && flaw !== "blank") this.#flawedLines[flaw].push(line);
    if (flaw) return false;
    if (records.width(record) < headers.length || records.width(record) > width) this.#unevenLines.push(line);
    this.#lines.push(line);
    return true;
  }

  finish(fingerprint: string): Table {
    return {
      columns: this.#columns.map((column, index) => column.finish(this.layout.headers[index]!, this.#held)),
      lines: this.#lines,
      flawedLines: this.#flawedLines,
      unevenLines: this.#unevenLines,
      delimiter: this.layout.delimiter,
      fingerprint,
    };
  }
}

export async function readTable(path: string, options: ReadOptions): Promise<Table> {
  const decoder = new TextDecoder(options.encoding, { fatal: true });
  const hash = createHash("sha1");
  let builder: TableBuilder | undefined;
  let opening = "";

  const take = (bytes: Buffer | undefined): void => {
    const isLast = bytes === undefined;
    const text = decoder.decode(bytes, { stream: !isLast });
    if (builder) {
      builder.push(text, isLast);
      return;
    }
    opening += text;
    if (!isLast && opening.length < CHUNK_BYTES) return;
    const layout = findLayout(opening, isLast, options.headerScore);
    if (!layout)
      throw new ToolError("bad_workspace", isLast ? "It is empty." : "No header row was found at its start.");
    builder = new TableBuilder(layout, options.missing);
    builder.push(opening, isLast);
  };

  for await (const bytes of createReadStream(path, { highWaterMark: CHUNK_BYTES })) {
    hash.update(bytes);
    take(bytes);
    options.onBytes(bytes.length);
  }
  take(undefined);
  return builder!.finish(hash.digest("hex"));
}
