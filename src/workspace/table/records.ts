import type { Lexicon } from "./lexicon.js";
import { QUOTE, SPACE, unquoted } from "./quoting.js";

/** The records in one piece of text. A cell is only a position until it is asked for, since most never are. */
export class Records {
  /** For comparing characters several at a time. */
  readonly view: DataView;
  /** The cell that was last located, as it is written. */
  from = 0;
  to = 0;

  constructor(
    readonly text: string,
    /** The same as numbers, which are several times quicker to read. A kept copy has none. */
    readonly codes: Uint16Array,
    /** Where each record starts in the text. */
    private readonly starts: Int32Array,
    /** Counting from its record's start, where each cell starts, and then one past where the last ends. */
    private readonly edges: Uint16Array | Int32Array,
    /** Where each record's edges start, and then where the last one's end. */
    private readonly firstEdges: Int32Array,
  ) {
    this.view = new DataView(codes.buffer);
  }

  /** Its number of cells: none for a line whose opening quote never closes. */
  width(record: number): number {
    return this.firstEdges[record + 1]! - this.firstEdges[record]! - 1;
  }

  /** Sets `from` and `to`, which past the end of the record are the same. */
  locate(record: number, index: number): void {
    const edge = this.firstEdges[record]! + index;
    const isThere = edge + 1 < this.firstEdges[record + 1]!;
    const start = this.starts[record]!;
    this.from = isThere ? start + this.edges[edge]! : 0;
    this.to = isThere ? start + this.edges[edge + 1]! - 1 : 0;
  }

  /** A cell with any quotes and spaces around it. */
  written(record: number, index: number): string {
    this.locate(record, index);
    return this.text.slice(this.from, this.to);
  }

  /** Empty past the end of the record. */
  cell(record: number, index: number): string {
    const written = this.written(record, index);
    const first = written === "" ? 0 : written.charCodeAt(0);
    return first === QUOTE || first === SPACE ? unquoted(written) : written;
  }

  /** The lexicon's number for `cell`, which is cut out of the text only if it has to be unquoted. */
  numberIn(lexicon: Lexicon, record: number, index: number): number {
    this.locate(record, index);
    const { text, from, to } = this;
    const first = from === to ? 0 : text.charCodeAt(from);
    if (first !== QUOTE && first !== SPACE) return lexicon.number(text, from, to);
    const cell = unquoted(text.slice(from, to));
    return lexicon.number(cell, 0, cell.length);
  }

  /** A copy that outlasts the scanner's next piece. */
  kept(): Records {
    const { text, starts, edges, firstEdges } = this;
    let isShort = text.length - (starts.at(-1) ?? 0) < 2 ** 16 - 1;
    for (let record = 1; record < starts.length; record++)
      isShort &&= starts[record]! - starts[record - 1]! < 2 ** 16 - 1;
    return new Records(
      text,
      new Uint16Array(0),
      starts.slice(),
      isShort ? new Uint16Array(edges) : edges.slice(),
      firstEdges.slice(),
    );
  }

  cells(record: number): string[] {
    return Array.from({ length: this.width(record) }, (_, index) => this.cell(record, index));
  }
}
