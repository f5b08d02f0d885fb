const FRESH_MS = 10 * 60_000;
/** While the issuer is down, what it last said stands for this long. */
const USABLE_MS = 60 * 60_000;
const RETRY_MS = 2000;

/** A document of the issuer's. Callers share one fetch, and a failure is not retried at once. */
export class Fetched<Value> {
  #held: { value: Value; at: number } | undefined;
  #pending: Promise<Value> | undefined;

  constructor(private readonly load: () => Promise<Value>) {}

  async get(): Promise<Value> {
    const held = this.#held;
    const age = held ? Date.now() - held.at : Infinity;
    if (held && age < FRESH_MS) return held.value;
    return held && age < USABLE_MS ? this.fetch().catch(() => held.value) : this.fetch();
  }

  fetch(): Promise<Value> {
    this.#pending ??= this.load().then(
      (value) => {
        [this.#held, this.#pending] = [{ value, at: Date.now() }, undefined];
        return value;
      },
      (error: unknown) => {
        setTimeout(() => (this.#pending = undefined), RETRY_MS).unref();
        throw error;
      },
    );
    return this.#pending;
  }
}
