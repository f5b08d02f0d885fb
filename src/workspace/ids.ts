/** Finds ids as other files spell them: in another case, padded with zeros, or turned into numbers by a spreadsheet. */

const AMBIGUOUS = -1;

function loosened(id: string): string {
  if (/^[1-9]\d*$/.test(id)) return id;
  const compact = id.toLowerCase().replace(/\s+/g, "");
  const digits = /^(\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:[.,]0{1,2})?$/.exec(compact)?.[1];
  return digits === undefined ? compact : digits.replaceAll(",", "").replace(/^0+(?=\d)/, "");
}

function addLoosely(loose: Map<string, number>, id: string, index: number): void {
  const key = loosened(id);
  if (key !== id) loose.set(key, loose.has(key) ? AMBIGUOUS : index);
}

export class IdIndex {
  readonly #exact = new Map<string, number>();
  /** The ids that loosening changes. Built on the first miss, which tidy files never have. */
  #loose: Map<string, number> | undefined;

  set(id: string, index: number): void {
    this.#exact.set(id, index);
    if (this.#loose) addLoosely(this.#loose, id, index);
  }

  exactly(id: string): number | undefined {
    return this.#exact.get(id);
  }

  /** A loose spelling counts only if it fits one id. */
  find(id: string): number | undefined {
    const exact = this.#exact.get(id);
    if (exact !== undefined) return exact;
    if (!this.#loose) {
      this.#loose = new Map();
      for (const [known, index] of this.#exact) addLoosely(this.#loose, known, index);
    }
    const key = loosened(id);
    const [plain, loose] = [this.#exact.get(key), this.#loose.get(key)];
    if (loose === undefined) return plain;
    return loose === AMBIGUOUS || plain !== undefined ? undefined : loose;
  }
}
