/**
 * Numbers distinct texts in order of arrival. Unlike a Map it looks up part of a longer text without cutting it out,
 * and it holds no objects for the garbage collector to visit, which with a million entries is most of a Map's cost.
 */
export class Lexicon {
  size = 0;
  /** Open addressing, two numbers a slot: the hash, and one more than the entry's number. */
  #slots = new Int32Array(32);
  /** Every entry's characters end to end, and then those of the text last looked for. */
  #characters = new Uint16Array(256);
  #starts = new Int32Array(16);

  /** The number of `text.slice(from, to)`, or -1. */
  find(text: string, from = 0, to = text.length): number {
    return this.#slots[this.#slotFor(text, from, to) + 1]! - 1;
  }

  /** The same, but a new text is added, and gets the next number. */
  number(text: string, from = 0, to = text.length): number {
    const slot = this.#slotFor(text, from, to);
    const found = this.#slots[slot + 1]!;
    if (found > 0) return found - 1;
    this.#slots[slot + 1] = ++this.size;
    this.#starts[this.size] = this.#starts[this.size - 1]! + to - from;
    if (4 * this.size >= this.#slots.length - 4) this.#grow();
    return this.size - 1;
  }

  /** The slot that holds the text, or else the free one that would, which is given its hash. */
  #slotFor(text: string, from: number, to: number): number {
    const starts = this.#starts;
    const own = starts[this.size]!;
    const length = to - from;
    if (own + length > this.#characters.length) this.#widen(own + length);
    const characters = this.#characters;
    let hash = 0;
    for (let at = 0; at < length; at++) {
      const code = text.charCodeAt(from + at);
      characters[own + at] = code;
      hash = Math.imul(hash ^ code, 0x0100_0193) + 1;
    }
    hash = Math.imul(hash ^ (hash >>> 15), 0x85eb_ca6b);
    hash ^= hash >>> 13;

    const slots = this.#slots;
    const mask = slots.length - 2;
    for (let slot = hash & mask; ; slot = (slot + 2) & mask) {
      const entry = slots[slot + 1]!;
      if (entry === 0) {
        slots[slot] = hash;
        return slot;
      }
      if (slots[slot] !== hash) continue;
      const start = starts[entry - 1]!;
      if (starts[entry]! - start !== length) continue;
      let at = 0;
      while (at < length && characters[start + at] === characters[own + at]) at++;
      if (at === length) return slot;
    }
  }

  #widen(needed: number): void {
    const characters = new Uint16Array(2 * needed);
    characters.set(this.#characters);
    this.#characters = characters;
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
