/**
 * Numbers distinct texts in order of arrival. Unlike a Map it looks up part of a longer text without cutting it out,
 * and it holds no objects for the garbage collector to visit, which with a million entries is most of a Map's cost.
 */
import { textOf, withRoom } from "./packed.js";
import type { Spans } from "./records.js";

function hashOf(text: Uint16Array, from: number, to: number): number {
  let hash = to - from;
  for (let at = from; at < to; at++) hash = Math.imul(hash ^ text[at]!, 0x0100_0193);
  hash = Math.imul(hash ^ (hash >>> 15), 0x85eb_ca6b);
  return hash ^ (hash >>> 13);
}

export class Lexicon {
  size = 0;
  /** Open addressing, two numbers a slot: the hash, and one more than the entry's number. */
  #slots = new Int32Array(32);
  /** Every entry's characters, end to end. */
  #characters: Uint16Array = new Uint16Array(256);
  #starts = new Int32Array(16);

  /** The number of the text from `from` to `to`, or -1. */
  find(text: Uint16Array, from: number, to: number): number {
    return this.#slots[this.#slotFor(text, from, to) + 1]! - 1;
  }

  /** The same, but a new text is added, and gets the next number. */
  number(text: Uint16Array, from: number, to: number): number {
    const slot = this.#slotFor(text, from, to);
    return (this.#slots[slot + 1] || this.#add(slot, text, from, to)) - 1;
  }

  /**
   * Numbers the texts from the `first` on, for as long as each is plainly known, and says where it stopped.
   * Nearly every cell of a large file passes through here, so it does nothing else.
   */
  numberKnown({ characters: text, from: froms, to: tos }: Spans, first: number, numbers: Uint32Array): number {
    const slots = this.#slots;
    const starts = this.#starts;
    const characters = this.#characters;
    const mask = slots.length - 2;
    for (let nth = first; nth < numbers.length; nth++) {
      const from = froms[nth]!;
      const to = tos[nth]!;
      const hash = hashOf(text, from, to);
      let slot = hash & mask;
      while (slots[slot] !== hash && slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      const entry = slots[slot + 1]!;
      if (entry === 0) return nth;
      const shift = starts[entry - 1]! - from;
      let differing = (starts[entry]! - shift) ^ to;
      if (differing !== 0) return nth;
      for (let at = from; at < to; at++) differing |= characters[at + shift]! ^ text[at]!;
      if (differing !== 0) return nth;
      numbers[nth] = entry - 1;
    }
    return numbers.length;
  }

  at(entry: number): string {
    return textOf(this.#characters, this.#starts[entry]!, this.#starts[entry + 1]!);
  }

  all(): string[] {
    const starts = this.#starts;
    const text = textOf(this.#characters, 0, starts[this.size]!);
    const all: string[] = [];
    for (let entry = 0; entry < this.size; entry++) all.push(text.slice(starts[entry], starts[entry + 1]));
    return all;
  }

  /** The slot that holds the text, or else the free one that would, which is given its hash. */
  #slotFor(text: Uint16Array, from: number, to: number): number {
    const hash = hashOf(text, from, to);
    const slots = this.#slots;
    const characters = this.#characters;
    const mask = slots.length - 2;
    for (let slot = hash & mask; ; slot = (slot + 2) & mask) {
      const entry = slots[slot + 1]!;
      if (entry === 0) {
        slots[slot] = hash;
        return slot;
      }
      if (slots[slot] !== hash) continue;
      let own = this.#starts[entry - 1]!;
      if (this.#starts[entry]! - own !== to - from) continue;
      let at = from;
      while (at < to && characters[own++] === text[at]) at++;
      if (at === to) return slot;
    }
  }

  #add(slot: number, text: Uint16Array, from: number, to: number): number {
    let end = this.#starts[this.size]!;
    this.#characters = withRoom(this.#characters, end + to - from);
    for (let at = from; at < to; at++) this.#characters[end++] = text[at]!;
    this.#slots[slot + 1] = ++this.size;
    this.#starts[this.size] = end;
    if (4 * this.size >= this.#slots.length - 4) this.#grow();
    return this.size;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array(2 * old.length);
    const mask = slots.length - 2;
    for (let at = 0; at < old.length; at += 2) {
      if (old[at + 1] === 0) continue;
      let slot = old[at]! & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[at]!;
      slots[slot + 1] = old[at + 1]!;
    }
    this.#slots = slots;
    const starts = new Int32Array(slots.length / 4);
    starts.set(this.#starts);
    this.#starts = starts;
  }
}
