/** A streaming parser for delimited text: RFC 4180 quoting, any line end, and recovery from a stray quote. */
import { ToolError } from "../../registry/errors.js";

export const MAX_RECORD_CHARACTERS = 1024 * 1024;

const QUOTE = 0x22;
const SPACE = 0x20;
const CR = 0x0d;
const LF = 0x0a;
const NEEDS_MORE = -1;

/** `cells` is undefined for a line whose opening quote never closes. Lines count from 1. */
export type RecordHandler = (cells: string[] | undefined, line: number) => void;

export class CsvParser {
  readonly #delimiter: number;
  readonly #onRecord: RecordHandler;
  #unparsed = "";
  #line = 1;

  constructor(delimiter: string, onRecord: RecordHandler) {
    this.#delimiter = delimiter.charCodeAt(0);
    this.#onRecord = onRecord;
  }

  /** Text may be cut anywhere; the records are the same. */
  push(piece: string, isLast: boolean): void {
    // Joining makes one flat string, where `+` would make a rope that is slow to index.
    const text = [this.#unparsed, piece].join("");
    let start = 0;
    while (start < text.length) {
      const next = this.#record(text, start, isLast);
      if ((next === NEEDS_MORE ? text.length : next) - start > 2 * MAX_RECORD_CHARACTERS) {
        throw new ToolError("bad_workspace", `Line ${this.#line} is over 2 MiB long, so this is not a table.`);
      }
      if (next === NEEDS_MORE) break;
      start = next;
    }
    this.#unparsed = text.slice(start);
  }

  /** Reads the record at `start`, and returns where the next one begins. */
  #record(text: string, start: number, isLast: boolean): number {
    const delimiter = this.#delimiter;
    const cells: string[] = [];
    let lines = 1;
    for (let at = start; ; at++) {
      const open = skipSpaces(text, at);
      let end = -1;
      if (open < text.length && text.charCodeAt(open) === QUOTE) {
        const close = closingQuote(text, open);
        const mayYetClose = close === -1 && !isLast && text.length - open <= MAX_RECORD_CHARACTERS;
        const after = skipSpaces(text, close + 1);
        if (mayYetClose || (after === text.length && !isLast)) return NEEDS_MORE;
        if (close === -1 || close - open > MAX_RECORD_CHARACTERS) return this.#skipLine(text, start, isLast);

        const content = text.slice(open + 1, close);
        const breaks = content.match(/\r\n?|\n/g)?.length ?? 0;
        if (endOfCell(text, after, delimiter) === after) {
          cells.push(content.includes('"') ? content.replaceAll('""', '"') : content);
          lines += breaks;
          end = after;
        } else if (breaks > 0) {
          // That "closing" quote opens a cell of some later row. Believing it would swallow the rows between.
          return this.#skipLine(text, start, isLast);
        }
      }
      if (end === -1) {
        end = endOfCell(text, open, delimiter);
        cells.push(text.slice(open, end));
      }
      at = end;
      if (at < text.length && text.charCodeAt(at) === delimiter) continue;

      const next = afterLineEnd(text, at, isLast);
      if (next !== NEEDS_MORE) this.#emit(cells, lines);
      return next;
    }
  }

  #skipLine(text: string, start: number, isLast: boolean): number {
    const next = afterLineEnd(text, endOfCell(text, start, LF), isLast);
    if (next !== NEEDS_MORE) this.#emit(undefined, 1);
    return next;
  }

  #emit(cells: string[] | undefined, lines: number): void {
    this.#onRecord(cells, this.#line);
    this.#line += lines;
  }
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
  while (at !== -1 && text.charCodeAt(at + 1) === QUOTE) at = text.indexOf('"', at + 2);
  return at;
}

function afterLineEnd(text: string, at: number, isLast: boolean): number {
  const isCr = text.charCodeAt(at) === CR;
  if (!isLast && at + Number(isCr) >= text.length) return NEEDS_MORE;
  return at + (isCr && text.charCodeAt(at + 1) === LF ? 2 : 1);
}
