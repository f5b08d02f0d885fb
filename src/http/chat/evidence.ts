/** The numbers that the tools and the user have given, against which the model's prose is checked. */
import type { Passage } from "../../views/chat/events.js";
import { type Figure, figuresIn } from "../../views/chat/figures.js";

/** Rounding to two digits never moves a number by more, and "$3M" for 2.6 million would mislead. */
const ROUGHEST = 0.05;
const FLOAT_SLACK = 1 + 1e-9;

const isYear = ({ text }: Figure): boolean => /^(19|20)\d\d$/.test(text);

/** How far a true number may be from a figure that rounds it. Zeros at the end of a whole number may be rounding. */
function toleranceOf({ value, step }: Figure): number {
  let place = step;
  while (step >= 1 && place < value && Math.round(value / place) % 10 === 0) place *= 10;
  return Math.max(Math.min(step, 1) / 2, Math.min(place / 2, value * ROUGHEST));
}

export class Evidence {
  readonly #numbers = new Set<number>();
  readonly #percents = new Set<number>();

  /** Takes every number in JSON data: those in its text and keys too, and the length of each list. */
  add(data: unknown, key = ""): void {
    if (typeof data === "number") {
      this.#numbers.add(Math.abs(data));
      this.#percents.add(Math.abs(data) * (/percent|pct/.test(key) ? 1 : 100));
    } else if (typeof data === "string") {
      for (const { value, kind } of figuresIn(data)) {
        if (kind === "percent") this.#percents.add(value);
        this.#numbers.add(value);
      }
    } else if (Array.isArray(data)) {
      this.#numbers.add(data.length);
      for (const item of data) this.add(item, key);
    } else if (typeof data === "object" && data !== null) {
      for (const [name, value] of Object.entries(data)) {
        if (/^\d/.test(name)) this.add(name);
        this.add(value, name);
      }
    }
  }

  check(text: string): Passage {
    const unverified = figuresIn(text).filter((figure) => !isYear(figure) && !this.#holds(figure));
    return { text, unverified: unverified.map(({ text, start, end }) => ({ text, start, end })) };
  }

  #holds(figure: Figure): boolean {
    const tolerance = toleranceOf(figure) * FLOAT_SLACK;
    const isNear = (known: number): boolean => Math.abs(known - figure.value) <= tolerance;
    for (const known of figure.kind === "percent" ? this.#percents : this.#numbers) {
      // Results give lengths in metres.
      if (isNear(known) || (figure.kind === "km" && isNear(known / 1000))) return true;
    }
    return false;
  }
}
