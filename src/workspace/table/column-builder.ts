/** Gathers one column's cells from a file's records, and finds its distinct values. */
import { Column, type Contents } from "./column.js";
import { Lexicon } from "./lexicon.js";
import { PackedNumbers, PackedTexts } from "./packed.js";
import type { Records, Spans } from "./records.js";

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
}

/** Any blocks that are not `kept()` must come last. */
export function addBlocks(columns: readonly ColumnBuilder[], blocks: readonly Block[]): void {
  const most = blocks.reduce((rows, block) => Math.max(rows, block.rows.length), 0);
  const cells: Spans = { characters: new Uint16Array(0), from: new Int32Array(most), to: new Int32Array(most) };
  const places = new Int32Array(most);
  for (const { records, rows } of blocks) {
    const numbers = places.subarray(0, rows.length);
    for (const column of columns) {
      records.spanColumn(rows, column.index, cells);
      column.add(cells, numbers);
    }
  }
}

/** No cell becomes a string until its column is used. */
export class ColumnBuilder {
  /** The rows from the first, for as long as the column proves repetitive. */
  readonly #distinct = new Lexicon();
  readonly #codes = new PackedNumbers();
  /** The rows after those. */
  #rest: PackedTexts | undefined;

  #held: readonly Block[] = [];

  constructor(
    readonly index: number,
    private readonly missing: readonly string[],
  ) {}

  /** `numbers` has a place for each of the cells, to work in. */
  add(cells: Spans, numbers: Int32Array): void {
    let row = 0;
    if (!this.#rest) this.#distinct.hashAll(cells, numbers);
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

  /** The `held` blocks are added only if the column is ever used. */
  finish(header: string, held: readonly Block[]): Column {
    this.#held = held;
    this.#rest?.close();
    return Column.deferred(header, { build: () => this.#contents(), peek: (row) => this.#cellAt(row) });
  }

  #addHeld(): void {
    if (this.#held.length === 0) return;
    addBlocks([this], this.#held);
    this.#held = [];
    this.#rest?.close();
  }

  #cellAt(row: number): string {
    this.#addHeld();
    const coded = this.#codes.length;
    return tidied(row < coded ? this.#distinct.at(this.#codes.at(row)) : this.#rest!.at(row - coded), this.missing);
  }

  #contents(): Contents {
    this.#addHeld();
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
