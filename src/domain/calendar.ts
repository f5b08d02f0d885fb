/** A date is a `Day`: whole days since 1970-01-01, with no time zone. */
export type Day = number;

export const DAYS_PER_YEAR = 365.25;
export const MS_PER_HOUR = 3_600_000;
export const MS_PER_DAY = 86_400_000;

/** The day of a calendar date, or undefined if there is no such date. */
export function dayOf(year: number, month: number, dayOfMonth: number): Day | undefined {
  const time = Date.UTC(year, month - 1, dayOfMonth);
  const exists = year >= 100 && month >= 1 && month <= 12 && dayOfMonth >= 1 && time < Date.UTC(year, month, 1);
  return exists ? time / MS_PER_DAY : undefined;
}

export function dayOfTime(milliseconds: number): Day {
  return Math.floor(milliseconds / MS_PER_DAY);
}

export function dayOfIso(date: string): Day {
  return dayOfTime(Date.parse(date));
}

export function isoOf(day: Day): string {
  return new Date(day * MS_PER_DAY).toISOString().slice(0, 10);
}

function startOfYear(year: number): Day {
  return 365 * year + Math.ceil(year / 4) - Math.ceil(year / 100) + Math.ceil(year / 400) - 719_528;
}

export function yearOf(day: Day): number {
  const estimate = 1970 + Math.floor(day / 365.2425);
  if (day < startOfYear(estimate)) return estimate - 1;
  return day >= startOfYear(estimate + 1) ? estimate + 1 : estimate;
}

export function yearsBetween(from: Day, to: Day): number {
  return (to - from) / DAYS_PER_YEAR;
}
