/** A log is read in one pass with a guess at its date order. This gathers the evidence for or against the guess. */
import { type Day, isoOf } from "../../domain/calendar.js";
import { quote } from "../../registry/errors.js";
import type { Report } from "../report.js";
import { type DateOrder, type DateReading, HALF_CONVERTED, isHalfConverted, settleOrder } from "../table/dates.js";
import { detached } from "./spelling.js";
import { parseLogDate } from "./vocabulary.js";

const ALL_SHORT = /^(\d\d)([-/.])\d\d\2(\d\d)(?!\d)/;

export class DateOrderEvidence {
  #order: DateOrder | undefined;
  #isYearFirst = false;
  #hasClock = false;
  /** A cell for each different date, in the order met. */
  readonly #seen = new Map<string, { cell: string; reading: DateReading }>();

  constructor(private readonly given: DateOrder | undefined) {
    this.#order = given;
  }

  /** NaN if it is no date. */
  dayOf(cell: string): Day {
    const reading = parseLogDate(this.#isYearFirst && ALL_SHORT.test(cell) ? `20${cell}` : cell);
    if (!reading) return Number.NaN;
    this.#hasClock ||= cell.includes(":");
    const key = `${reading.dmy} ${reading.mdy}`;
    if (!this.#seen.has(key)) this.#seen.set(key, { cell: detached(cell.replace(/[ T]\d\d?:.*/, "")), reading });
    if (reading.dmy === reading.mdy) return reading.dmy;
    this.#order ??= Number.isNaN(reading.dmy) || (cell.includes("/") && !Number.isNaN(reading.mdy)) ? "mdy" : "dmy";
    return reading[this.#order];
  }

  /** What it is now reading by. Unset while every date has read the same both ways. */
  get guess(): DateOrder | undefined {
    return this.#order;
  }

  get verdict(): ReturnType<typeof settleOrder> {
    return this.given ?? settleOrder([...this.#seen.values()].map(({ reading }) => reading));
  }

  /** In 24-01-15, 24-01-16, 24-01-17 it is the day that moves on, and not the year. */
  #countsDaysLast(): boolean {
    const dates = [...this.#seen.values()]
      .flatMap(({ cell }) => [ALL_SHORT.exec(cell) ?? []])
      .filter(({ length }) => length > 0);
    const changes = (part: number): number =>
      dates.filter((date, at) => at > 0 && date[part] !== dates[at - 1]![part]).length;
    // Without a clock, 15/06/15 and 15/06/16 are as likely to be a year apart.
    const isYearly = !this.#hasClock && dates.every((date) => date[2] !== "-");
    return changes(3) > 2 * changes(1) && !isYearly;
  }

  /** Whether the guess was wrong, so that the file must be read again. */
  settle(): boolean {
    if (!this.given && !this.#isYearFirst && this.#countsDaysLast()) {
      this.#isYearFirst = true;
      this.#seen.clear();
      return true;
    }
    const verdict = this.verdict;
    if ((verdict !== "dmy" && verdict !== "mdy") || verdict === (this.#order ?? verdict)) return false;
    this.#order = verdict;
    return true;
  }

  /** Says what was inferred, and returns why the dates cannot be used, if they cannot. */
  explain(report: Report, header: string): string | undefined {
    const dates = [...this.#seen.values()];
    const example = (test: (reading: DateReading) => boolean): string =>
      quote(dates.find(({ reading }) => test(reading))?.cell);
    const verdict = this.verdict;
    if (verdict === "mixed") {
      return `it mixes date orders, as in ${example(({ mdy }) => Number.isNaN(mdy))} and ${example(({ dmy }) => Number.isNaN(dmy))}`;
    }
    if (verdict === "ambiguous") {
      const span = (order: DateOrder): number => Math.abs(dates.at(-1)!.reading[order] - dates[0]!.reading[order]);
      const unbroken = (["dmy", "mdy"] as const).find((order) => dates.length > 1 && span(order) === dates.length - 1);
      if (unbroken) report.suggest({ date_order: unbroken });
      const hint = unbroken ? ` (only with "${unbroken}" does each day follow the last)` : "";
      return `its date order is ambiguous, as ${example(({ dmy, mdy }) => dmy !== mdy)} could be day first or month first${hint}`;
    }
    if (isHalfConverted(dates.map(({ reading }) => reading))) report.warn(`${header}: ${HALF_CONVERTED}`);
    if (this.#isYearFirst)
      report.infer(`${header}: dates are year first, since it is their last part that counts the days.`);
    else if (verdict !== "either" && !this.given) {
      report.infer(`${header}: dates are ${verdict === "dmy" ? "day" : "month"} first, the only order that fits.`);
    }
    const short = dates.find(
      ({ reading }) => reading.form === "short_year" && !Number.isNaN(reading[this.#order ?? "dmy"]),
    );
    if (short)
      report.infer(
        `${header}: years have two digits, and ${quote(short.cell)} is on ${isoOf(short.reading[this.#order ?? "dmy"])}.`,
      );
    return undefined;
  }
}
