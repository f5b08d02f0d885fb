/** A column of text, stored as a dictionary and a code for each row, so that each distinct value is parsed once. */

const SAMPLE_SIZE = 500;

export interface Contents {
  /** Trimmed, with "" for no value. An entry may repeat. */
  values: readonly string[];
  /** Always of one width, since a loop that meets several is compiled again for each. */
  codes: Uint32Array;
}

export class Column {
  #contents: Contents;
  #build: (() => Contents) | undefined;
  #filledRows: number | undefined;
  #sample: readonly string[] | undefined;

  constructor(
    readonly header: string,
    values: Contents["values"],
    codes: Contents["codes"],
  ) {
    this.#contents = { values, codes };
  }

  /** A column that is built when it is first used. */
  static deferred(header: string, build: () => Contents): Column {
    const column = Column.filled(header, "", 0);
    column.#build = build;
    return column;
  }

  static filled(header: string, value: string, rows: number): Column {
    return new Column(header, [value], new Uint32Array(rows));
  }

  #built(): Contents {
    if (this.#build) {
      this.#contents = this.#build();
      this.#build = undefined;
    }
    return this.#contents;
  }

  get values(): Contents["values"] {
    return this.#built().values;
  }

  get codes(): Contents["codes"] {
    return this.#built().codes;
  }

  at(row: number): string {
    const { values, codes } = this.#built();
    return values[codes[row]!]!;
  }

  withBlanksAs(value: string): Column {
    return new Column(
      this.header,
      this.values.map((each) => each || value),
      this.codes,
    );
  }

  filledRows(): number {
    this.#filledRows ??= this.values.includes("") ? countFilled(this.#built()) : this.codes.length;
    return this.#filledRows;
  }

  /** Some filled cells, spread evenly over the column. */
  sample(): readonly string[] {
    if (this.#sample) return this.#sample;
    const { values, codes } = this.#built();
    const step = Math.max(1, this.filledRows() / SAMPLE_SIZE);
    const sample: string[] = [];
    if (this.filledRows() === codes.length) {
      for (let row = 0; row < codes.length; row = Math.ceil(sample.length * step)) sample.push(values[codes[row]!]!);
    } else {
      for (let row = 0, filled = 0; row < codes.length; row++) {
        const cell = values[codes[row]!]!;
        if (cell !== "" && filled++ >= sample.length * step) sample.push(cell);
      }
    }
    this.#sample = sample;
    return sample;
  }
}

function countFilled({ values, codes }: Contents): number {
  let count = 0;
  for (let row = 0; row < codes.length; row++) if (values[codes[row]!] !== "") count++;
  return count;
}
