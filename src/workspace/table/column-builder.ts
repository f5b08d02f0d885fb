/** Gathers one column's cells from a file's records, and finds its distinct values. */
import { Column, type Contents } from "./column.js";
import { Lexicon } from "./lexicon.js";
import type { Records } from "./records.js";

/** Past this many distinct values a column is an id or a measurement, and looking each one up is wasted work. */
const MAX_LOOKUP = 50_000;
/** A column that has hardly repeated itself by this many values shows the same sooner. */
const EARLY_LOOKUP = 2000;
const NO_VALUE = /^(#?n\/?a|#null[#!]?|<null>|\(null\)|null|nan|\\n|[-–—]+)$/i;

/** A cell's value, with "" for the ways of writing that there is none. */
export function tidied(cell: string, missing: readonly string[]): string {
  const trimmed = cell.trim();
  if ((trimmed.length <= 6 && NO_VALUE.test(trimmed)) || missing.includes(trimmed)) return "";
  // Exports write ="007" so that Excel keeps the zeros.
  return trimmed.startsWith('="') && trimmed.endsWith('"') ? trimmed.slice(2, -1) : trimmed;
}

/** A piece of a file, and which of its records are rows of the table. */
export interface Block {
  records: Records;
  rows: Int32Array;
  /** How many rows of the table come before it. */
  firstRow: number;
}

function blockOf(blocks: readonly Block[], row: number): Block {
  let [low, high] = [0, blocks.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (blocks[middle]!.firstRow <= row) low = middle;
    else high = middle - 1;
  }
  return blocks[low]!;
}

export class ColumnBuilder {
  readonly #values: string[] = [];
  /** Numbers the cells as `#values` does. It is let go once the column proves not to be repetitive. */
  #lookup: Lexicon | undefined = new Lexicon();
  #codes = new Uint32Array(0);
  #rows = 0;
  #previous = "";

  constructor(
    private readonly index: number,
    private readonly missing: readonly string[],
  ) {}

  add(blocks: readonly Block[]): void {
    const needed = blocks.reduce((sum, { rows }) => sum + rows.length, this.#rows);
    if (needed > this.#codes.length) {
      const grown = new Uint32Array(Math.max(needed, this.#rows * 2));
      grown.set(this.#codes);
      this.#codes = grown;
    }
    for (const block of blocks) this.#addBlock(block);
  }

  #addBlock({ records, rows }: Block): void {
    const [codes, values] = [this.#codes, this.#values];
    for (let row = 0; row < rows.length; row++) {
      const record = rows[row]!;
      const code = this.#lookup ? records.numberIn(this.#lookup, record, this.index) : this.#nextCode(records, record);
      if (code === values.length) this.#remember(records, record);
      codes[this.#rows++] = code;
    }
  }

  /** With no lookup, only a run of equal cells shares a code. */
  #nextCode(records: Records, record: number): number {
    const cell = records.cell(record, this.index);
    if (cell === this.#previous) return this.#values.length - 1;
    this.#previous = cell;
    return this.#values.length;
  }

  #remember(records: Records, record: number): void {
    if (this.#lookup) this.#previous = records.cell(record, this.index);
    const code = this.#values.push(tidied(this.#previous, this.missing)) - 1;
    if (!this.#lookup) return;
    const distinctShare = code / this.#rows;
    if (code > (distinctShare > 0.99 ? EARLY_LOOKUP : MAX_LOOKUP) && distinctShare > 0.5) this.#lookup = undefined;
  }

  /** The `held` blocks are added only if the column is ever used. */
  finish(header: string, held: readonly Block[]): Column {
    if (held.length === 0) {
      const { values, codes } = this.#contents();
      return new Column(header, values, codes);
    }
    return Column.deferred(header, {
      build: () => {
        this.add(held);
        return this.#contents();
      },
      peek: (row) => {
        const { records, rows, firstRow } = blockOf(held, row);
        return tidied(records.cell(rows[row - firstRow]!, this.index), this.missing);
      },
    });
  }

  #contents(): Contents {
    this.#lookup = undefined;
    const isFull = this.#rows === this.#codes.length;
    return { values: this.#values, codes: isFull ? this.#codes : this.#codes.slice(0, this.#rows) };
  }
}
