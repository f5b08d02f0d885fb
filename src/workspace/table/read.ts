/** Streams one delimited file into columns. */
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { ToolError } from "../../registry/errors.js";
import { grouped } from "../../views/text.js";
import { type Column, ColumnBuilder } from "./column.js";
import { CsvParser } from "./csv.js";
import { findLayout, type HeaderScore, isBlank, type Layout } from "./layout.js";

export const MAX_COLUMNS = 2000;
const CHUNK_BYTES = 256 * 1024;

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

class TableBuilder {
  readonly #columns: ColumnBuilder[];
  readonly #lines: number[] = [];
  readonly #flawedLines: Table["flawedLines"] = { open_quote: [], extra_cells: [], repeated_header: [], note: [] };
  readonly #unevenLines: number[] = [];
  readonly parser: CsvParser;

  constructor(private readonly layout: Layout) {
    if (layout.width > MAX_COLUMNS) {
      throw new ToolError("bad_workspace", `It has over ${grouped(MAX_COLUMNS)} columns. Export only those you need.`);
    }
    this.#columns = layout.headers.map(() => new ColumnBuilder());
    this.parser = new CsvParser(layout.delimiter, (cells, line) => this.#add(cells, line));
  }

  #add(cells: string[] | undefined, line: number): void {
    if (line <= this.layout.headerLine || cells?.every(isBlank)) return;
    const flaw = cells ? this.#flawOf(cells) : "open_quote";
    if (flaw || !cells) {
      this.#flawedLines[flaw!].push(line);
      return;
    }
    const columns = this.#columns;
    if (cells.length < columns.length || cells.length > this.layout.width) this.#unevenLines.push(line);
    for (let index = 0; index < columns.length; index++) columns[index]!.add(cells[index] ?? "");
    this.#lines.push(line);
  }

  #flawOf(cells: string[]): Flaw | undefined {
    const { headers } = this.layout;
    const first = cells[0]!;
    const hasMore = (from: number): boolean => cells.some((cell, index) => index >= from && !isBlank(cell));
    if (headers.length > 1 && !hasMore(1) && /^#\s|^```|\p{L}{2}:?\s+\S+\s+\S|\p{L}:\s/u.test(first)) return "note";
    if (cells.length > headers.length && hasMore(headers.length)) return "extra_cells";
    if (first === headers[0] && cells.every((cell, index) => isBlank(cell) || cell.trim() === headers[index])) {
      return "repeated_header";
    }
    return undefined;
  }

  finish(missing: readonly string[], fingerprint: string): Table {
    return {
      columns: this.#columns.map((column, index) => column.finish(this.layout.headers[index]!, missing)),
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
      builder.parser.push(text, isLast);
      return;
    }
    opening += text;
    if (!isLast && opening.length < CHUNK_BYTES) return;
    const layout = findLayout(opening, isLast, options.headerScore);
    if (!layout)
      throw new ToolError("bad_workspace", isLast ? "It is empty." : "No header row was found at its start.");
    builder = new TableBuilder(layout);
    builder.parser.push(opening, isLast);
  };

  for await (const bytes of createReadStream(path, { highWaterMark: CHUNK_BYTES })) {
    hash.update(bytes);
    take(bytes);
    options.onBytes(bytes.length);
  }
  take(undefined);
  return builder!.finish(options.missing, hash.digest("hex"));
}
