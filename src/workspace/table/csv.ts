/** A streaming parser for delimited text: RFC 4180 quoting, any line end, and recovery from a stray quote. */
import { ToolError } from "../../registry/errors.js";
import { closingQuote, QUOTE, skipSpaces } from "./quoting.js";
import { Records } from "./records.js";

export const MAX_RECORD_CHARACTERS = 1024 * 1024;

const CR = 0x0d;
const LF = 0x0a;
const NEEDS_MORE = -1;
const PLAIN_LINE = /[^"\r\n]*\r?\n/y;

export class CsvScanner {
  #unparsed = "";
  #line = 1;
  /** Reused for every piece. */
  #edges = new Int32Array(0);
  #edgeCount = 0;

  constructor(private readonly delimiter: string) {}

  /** Text may be cut anywhere; the records are the same. Each comes with the line it starts on, counting from 1. */
  scan(piece: string, isLast: boolean): { records: Records; lines: number[] } {
    // Joining makes one flat string, where `+` would make a rope that is slow to index.
    const text = [this.#unparsed, piece].join("");
    // A character makes at most two edges, as an empty line does.
    if (this.#edges.length < 2 * text.length + 2) this.#edges = new Int32Array(3 * text.length + 2);
    this.#edgeCount = 0;
    const firstEdges = [0];
    const starts: number[] = [];
    const lines: number[] = [];
    let longest = 0;
    let start = 0;
    while (start < text.length) {
      const line = this.#line;
      const next = this.#plainRecord(text, start) ?? this.#record(text, start, isLast);
      if ((next === NEEDS_MORE ? text.length : next) - start > 2 * MAX_RECORD_CHARACTERS) {
        throw new ToolError("bad_workspace", `Line ${line} is over 2 MiB long, so this is not a table.`);
      }
      if (next === NEEDS_MORE) break;
      firstEdges.push(this.#edgeCount);
      starts.push(start);
      lines.push(line);
      longest = Math.max(longest, next - start);
      start = next;
    }
    this.#unparsed = text.slice(start);
    const found = this.#edges.subarray(0, this.#edgeCount);
    const edges = longest < 2 ** 16 ? new Uint16Array(found) : found.slice();
    return { records: new Records(text, new Int32Array(starts), edges, new Int32Array(firstEdges)), lines };
  }

  /** The quick way, for a whole line with no quotes. Undefined for any other. */
  #plainRecord(text: string, start: number): number | undefined {
    PLAIN_LINE.lastIndex = start;
    if (!PLAIN_LINE.test(text)) return undefined;
    const next = PLAIN_LINE.lastIndex;
    const line = text.slice(start, next > start + 1 && text.charCodeAt(next - 2) === CR ? next - 2 : next - 1);
    const { delimiter } = this;
    const edges = this.#edges;
    let count = this.#edgeCount;
    edges[count++] = 0;
    for (let at = line.indexOf(delimiter); at !== -1; at = line.indexOf(delimiter, at + 1)) edges[count++] = at + 1;
    edges[count++] = line.length + 1;
    this.#edgeCount = count;
    this.#line++;
    return next;
  }

  /** Marks out the record at `start`, and returns where the next one begins. */
  #record(text: string, start: number, isLast: boolean): number {
    const delimiter = this.delimiter.charCodeAt(0);
    const edges = this.#edges;
    let count = this.#edgeCount;
    let lines = 1;
    let at = start;
    edges[count++] = 0;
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
      edges[count++] = at - start;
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

function countLineEnds(text: string, from: number, to: number): number {
  let count = 0;
  for (let at = from; at < to; at++) {
    const code = text.charCodeAt(at);
    if (code === LF || (code === CR && text.charCodeAt(at + 1) !== LF)) count++;
  }
  return count;
}

function endOfCell(text: string, from: number, delimiter: number): number {
  let at = from;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === delimiter || code === LF || code === CR) break;
  }
  return at;
}

function afterLineEnd(text: string, at: number, isLast: boolean): number {
  const isCr = at < text.length && text.charCodeAt(at) === CR;
  if (!isLast && at + Number(isCr) >= text.length) return NEEDS_MORE;
  return at + (isCr && text.charCodeAt(at + 1) === LF ? 2 : 1);
}
