/** Finds ids as other files spell them: in another case, padded with zeros, or turned into numbers by a spreadsheet. */

const AMBIGUOUS = -1;

function loosened(id: string): string {
  const compact = id.toLowerCase().replace(/\s+/g, "");
  const digits = /^(\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:[.,]0{1,2})?$/.exec(compact)?.[1];
  return digits === undefined ? compact : digits.replaceAll(",", "").replace(/^0+(?=\d)/, "");
}

export class IdIndex {
  readonly #exact = new Map<string, number>();
  /** Built on the first miss, which tidy files never have. */
  #loose: Map<string, number> | undefined;

  set(id: string, index: number): void {
    this.#exact.set(id, index);
  }

  exactly(id: string): number | undefined {
    return this.#exact.get(id);
  }

  /** Call after a round of `set`, so that `find` sees the new ids. */
  reindex(): void {
    this.#loose = undefined;
  }

  /** A loose spelling counts only if it fits one id. */
  find(id: string): number | undefined {
    const exact = this.#exact.get(id);
    if (exact !== undefined) return exact;
    if (!this.#loose) {
      this.#loose = new Map();
      for (const [known, index] of this.#exact) {
        const key = loosened(known);
        this.#loose.set(key, this.#loose.has(key) ? AMBIGUOUS : index);
      }
    }
    const index = this.#loose.get(loosened(id));
    return index === AMBIGUOUS ? undefined : index;
  }
}
