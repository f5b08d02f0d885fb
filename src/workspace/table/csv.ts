/** A streaming parser for delimited text: RFC 4180 quoting, any line end, and recovery from a stray quote. */
import { ToolError } from "../../registry/errors.js";

export const MAX_RECORD_CHARACTERS = 1024 * 1024;

const QUOTE = 0x22;
const SPACE = 0x20;
const CR = 0x0d;
const LF = 0x0a;
const NEEDS_MORE = -1;

/** The records in one piece of text. A cell is only a position until it is asked for, since most never are. */
export class Records {
  constructor(
    private readonly text: string,
    /** For each record, where each of its cells starts, and then one past where the last ends. */
    private readonly edges: Int32Array,
    /** Where each record's edges start, and then where the last one's end. */
    private readonly firstEdges: Int32Array,
  ) {}

  get count(): number {
    return this.firstEdges.length - 1;
  }

  /** Its number of cells: none for a line whose opening quote never closes. */
  width(record: number): number {
    return this.firstEdges[record + 1]! - this.firstEdges[record]! - 1;
  }

  /** Empty past the end of the record. */
  cell(record: number, index: number): string {
    if (index >= this.width(record)) return "";
    const edge = this.firstEdges[record]! + index;
    const written = this.text.slice(this.edges[edge]!, this.edges[edge + 1]! - 1);
    const first = written === "" ? 0 : written.charCodeAt(0);
    return first === QUOTE || first === SPACE ? unquoted(written) : written;
  }

  cells(record: number): string[] {
    return Array.from({ length: this.width(record) }, (_, index) => this.cell(record, index));
  }
}

export class CsvScanner {
  readonly #delimiter: number;
  #unparsed = "";
  #line = 1;
  /** Reused for every piece. */
  #edges = new Int32Array(0);
  #edgeCount = 0;

  constructor(delimiter: string) {
    this.#delimiter = delimiter.charCodeAt(0);
  }

  /** Text may be cut anywhere; the records are the same. Each comes with the line it starts on, counting from 1. */
  scan(piece: string, isLast: boolean): { records: Records; lines: number[] } {
    // Joining makes one flat string, where `+` would make a rope that is slow to index.
    const text = [this.#unparsed, piece].join("");
    // A character makes at most two edges, as an empty line does.
    if (this.#edges.length < 2 * text.length + 2) this.#edges = new Int32Array(3 * text.length + 2);
    this.#edgeCount = 0;
    const firstEdges = [0];
    const lines: number[] = [];
    let start = 0;
    while (start < text.length) {
      const line = this.#line;
      const next = this.#record(text, start, isLast);
      if ((next === NEEDS_MORE ? text.length : next) - start > 2 * MAX_RECORD_CHARACTERS) {
        throw new ToolError("bad_workspace", `Line ${line} is over 2 MiB long, so this is not a table.`);
      }
      if (next === NEEDS_MORE) break;
      firstEdges.push(this.#edgeCount);
      lines.push(line);
      start = next;
    }
    this.#unparsed = text.slice(start);
    return { records: new Records(text, this.#edges.slice(0, this.#edgeCount), new Int32Array(firstEdges)), lines };
  }

  /** Marks out the record at `start`, and returns where the next one begins. */
  #record(text: string, start: number, isLast: boolean): number {
    const delimiter = this.#delimiter;
    const edges = this.#edges;
    let count = this.#edgeCount;
    let lines = 1;
    let at = start;
    edges[count++] = at;
    do {
      const open = skipSpaces(text, at);
      at = open;
      if (open < text.length && text.charCodeAt(open) === QUOTE) {
        const close = closingQuote(text, open);
        const mayYetClose = close === -1 && !isLast && text.length - open <= MAX_RECORD_CHARACTERS;
        const after = skipSpaces(text, close + 1);
        if (mayYetClose || (after === text.length && !isLast)) return NEEDS_MORE;
        if (close === -1 || close - open > MAX_RECORD_CHARACTERS) return this.#skipLine(text, start, isLast);

        const breaks = countLineEnds(text, open, close);
        if (endOfCell(text, after, delimiter) === after) {
          lines += breaks;
          at = after;
        } else if (breaks > 0) {
          // That "closing" quote opens a cell of some later row. Believing it would swallow the rows between.
          return this.#skipLine(text, start, isLast);
        }
      }
      at = endOfCell(text, at, delimiter) + 1;
      edges[count++] = at;
    } while (at <= text.length && text.charCodeAt(at - 1) === delimiter);

    const next = afterLineEnd(text, at - 1, isLast);
    if (next === NEEDS_MORE) return next;
    this.#edgeCount = count;
    this.#line += lines;
    return next;
  }

  /** Keeps only the record's first edge, which leaves it no cells. */
  #skipLine(text: string, start: number, isLast: boolean): number {
    const next = afterLineEnd(text, endOfCell(text, start, LF), isLast);
    if (next === NEEDS_MORE) return next;
    this.#edgeCount++;
    this.#line++;
    return next;
  }
}

/** Gives every cell as text, for a sample of a file. `cells` is undefined for a line whose opening quote never closes. */
export class CsvParser {
  readonly #scanner: CsvScanner;

  constructor(
    delimiter: string,
    private readonly onRecord: (cells: string[] | undefined, line: number) => void,
  ) {
    this.#scanner = new CsvScanner(delimiter);
  }

  push(piece: string, isLast: boolean): void {
    const { records, lines } = this.#scanner.scan(piece, isLast);
    for (const [record, line] of lines.entries()) {
      this.onRecord(records.width(record) > 0 ? records.cells(record) : undefined, line);
    }
  }
}

/** Quotes that don't enclose the whole cell are part of its text. */
function unquoted(written: string): string {
  const open = skipSpaces(written, 0);
  const close = written[open] === '"' ? closingQuote(written, open) : -1;
  if (close === -1 || skipSpaces(written, close + 1) < written.length) return written.slice(open);
  const content = written.slice(open + 1, close);
  return content.includes('"') ? content.replaceAll('""', '"') : content;
}

function countLineEnds(text: string, from: number, to: number): number {
  let count = 0;
  for (let at = from; at < to; at++) {
    const code = text.charCodeAt(at);
    if (code === LF || (code === CR && text.charCodeAt(at + 1) !== LF)) count++;
  }
  return count;
}

function skipSpaces(text: string, from: number): number {
  let at = from;
  while (at < text.length && text.charCodeAt(at) === SPACE) at++;
  return at;
}

function endOfCell(text: string, from: number, delimiter: number): number {
  let at = from;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === delimiter || code === LF || code === CR) break;
  }
  return at;
}

function closingQuote(text: string, open: number): number {
  let at = text.indexOf('"', open + 1);
  while (at !== -1 && at + 1 < text.length && text.charCodeAt(at + 1) === QUOTE) at = text.indexOf('"', at + 2);
  return at;
}

function afterLineEnd(text: string, at: number, isLast: boolean): number {
  const isCr = at < text.length && text.charCodeAt(at) === CR;
  if (!isLast && at + Number(isCr) >= text.length) return NEEDS_MORE;
  return at + (isCr && text.charCodeAt(at + 1) === LF ? 2 : 1);
}
