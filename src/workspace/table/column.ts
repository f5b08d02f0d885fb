/** A column of text, stored as a dictionary and a code for each row, so that each distinct value is parsed once. */

/** Past this many distinct values a column is an id or a measurement, and looking each one up is wasted work. */
const MAX_LOOKUP = 50_000;
/** A column that has hardly repeated itself by this many values shows the same sooner. */
const EARLY_LOOKUP = 2000;
const SAMPLE_SIZE = 500;
const NO_VALUE = /^(#?n\/?a|#null[#!]?|<null>|\(null\)|null|nan|\\n|[-–—]+)$/i;

export class Column {
  #sample: readonly string[] | undefined;

  constructor(
    readonly header: string,
    /** Trimmed, with "" for no value. An entry may repeat. */
    readonly values: readonly string[],
    readonly codes: Uint8Array | Uint16Array | Uint32Array,
  ) {}

  static filled(header: string, value: string, rows: number): Column {
    return new Column(header, [value], new Uint8Array(rows));
  }

  at(row: number): string {
    return this.values[this.codes[row]!]!;
  }

  withBlanksAs(value: string): Column {
    return new Column(
      this.header,
      this.values.map((each) => each || value),
      this.codes,
    );
  }

  filledRows(): number {
    let count = 0;
    for (let row = 0; row < this.codes.length; row++) if (this.at(row) !== "") count++;
    return count;
  }

  /** Some filled cells, spread evenly over the column. */
  sample(): readonly string[] {
    if (this.#sample) return this.#sample;
    const step = Math.max(1, this.filledRows() / SAMPLE_SIZE);
    const sample: string[] = [];
    for (let row = 0, filled = 0; row < this.codes.length; row++) {
      if (this.at(row) !== "" && filled++ >= sample.length * step) sample.push(this.at(row));
    }
    this.#sample = sample;
    return sample;
  }
}

export class ColumnBuilder {
  readonly #values: string[] = [];
  #lookup: Map<string, number> | undefined = new Map();
  #codes = new Uint32Array(16);
  #rows = 0;
  #previous: string | undefined;
  #previousCode = 0;

  add(cell: string): void {
    if (this.#rows === this.#codes.length) {
      const grown = new Uint32Array(this.#rows * 2);
      grown.set(this.#codes);
      this.#codes = grown;
    }
    if (cell !== this.#previous) {
      this.#previous = cell;
      this.#previousCode = this.#lookup?.get(cell) ?? this.#remember(cell);
    }
    this.#codes[this.#rows++] = this.#previousCode;
  }

  #remember(cell: string): number {
    const code = this.#values.push(cell) - 1;
    const distinctShare = code / this.#rows;
    if ((code > MAX_LOOKUP && distinctShare > 0.5) || (code > EARLY_LOOKUP && distinctShare > 0.99))
      this.#lookup = undefined;
    this.#lookup?.set(cell, code);
    return code;
  }

  finish(header: string, missing: readonly string[]): Column {
    const values = this.#values.map((cell) => {
      const trimmed = cell.trim();
      if ((trimmed.length <= 6 && NO_VALUE.test(trimmed)) || missing.includes(trimmed)) return "";
      // Exports write ="007" so that Excel keeps the zeros.
      return trimmed.startsWith('="') && trimmed.endsWith('"') ? trimmed.slice(2, -1) : trimmed;
    });
    const codes = this.#codes.subarray(0, this.#rows);
    if (values.length <= 2 ** 8) return new Column(header, values, new Uint8Array(codes));
    return new Column(header, values, values.length <= 2 ** 16 ? new Uint16Array(codes) : codes.slice());
  }
}
