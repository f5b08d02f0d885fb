/** Gathers one column's cells from a file's records, and finds its distinct values. */
import { Column, type Contents } from "./column.js";
import { Lexicon } from "./lexicon.js";
import { PackedNumbers, PackedTexts } from "./packed.js";
import type { Spans } from "./records.js";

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

/** No cell becomes a string until its column is used, and the file's text is not kept. */
export class ColumnBuilder {
  /** The rows from the first, for as long as the column proves repetitive. */
  readonly #distinct = new Lexicon();
  readonly #codes = new PackedNumbers();
  /** The rows after those. */
  #rest: PackedTexts | undefined;

  constructor(private readonly missing: readonly string[]) {}

  /** `numbers` has a place for each of the cells, to work in. */
  add(cells: Spans, numbers: Uint32Array): void {
    let row = 0;
    while (!this.#rest) {
      row = this.#distinct.numberKnown(cells, row, numbers);
      if (row === numbers.length) break;
      const known = this.#distinct.size;
      const code = this.#distinct.number(cells.characters, cells.from[row]!, cells.to[row]!);
      const distinctShare = code / (this.#codes.length + row);
      if (code === known && code > EARLY_LOOKUP && distinctShare > (code > MAX_LOOKUP ? 0.5 : 0.99))
        this.#rest = new PackedTexts();
      numbers[row++] = code;
    }
    this.#codes.pushAll(row === numbers.length ? numbers : numbers.subarray(0, row));
    this.#rest?.pushAll(cells, row, numbers);
  }

  finish(header: string): Column {
    this.#rest?.close();
    return Column.deferred(header, { build: () => this.#contents(), peek: (row) => this.#cellAt(row) });
  }

  #cellAt(row: number): string {
    const coded = this.#codes.length;
    return tidied(row < coded ? this.#distinct.at(this.#codes.at(row)) : this.#rest!.at(row - coded), this.missing);
  }

  #contents(): Contents {
    const [coded, rest] = [this.#codes.length, this.#rest];
    const cells = this.#distinct.all();
    const values = cells.map((cell) => tidied(cell, this.missing));
    const codes = new Uint32Array(coded + (rest?.length ?? 0));
    this.#codes.unpackInto(codes);
    // Of the later rows, only a run of equal cells shares a code.
    for (let row = coded, previous = cells.at(-1); row < codes.length; row++) {
      const cell = rest!.at(row - coded);
      if (cell !== previous) values.push(tidied(cell, this.missing));
      previous = cell;
      codes[row] = values.length - 1;
    }
    return { values, codes };
  }
}
