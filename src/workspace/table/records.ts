import { QUOTE, SPACE, unquoted } from "./quoting.js";

/** The records in one piece of text. A cell is only a position until it is asked for, since most never are. */
export class Records {
  constructor(
    private readonly text: string,
    /** Where each record starts in the text. */
    private readonly starts: Int32Array,
    /** Counting from its record's start, where each cell starts, and then one past where the last ends. */
    private readonly edges: Uint16Array | Int32Array,
    /** Where each record's edges start, and then where the last one's end. */
    private readonly firstEdges: Int32Array,
  ) {}

  /** Its number of cells: none for a line whose opening quote never closes. */
  width(record: number): number {
    return this.firstEdges[record + 1]! - this.firstEdges[record]! - 1;
  }

  /** Empty past the end of the record. */
  cell(record: number, index: number): string {
    if (index >= this.width(record)) return "";
    const edge = this.firstEdges[record]! + index;
    const start = this.starts[record]!;
    const written = this.text.slice(start + this.edges[edge]!, start + this.edges[edge + 1]! - 1);
    const first = written === "" ? 0 : written.charCodeAt(0);
    return first === QUOTE || first === SPACE ? unquoted(written) : written;
  }

  cells(record: number): string[] {
    return Array.from({ length: this.width(record) }, (_, index) => this.cell(record, index));
  }
}
