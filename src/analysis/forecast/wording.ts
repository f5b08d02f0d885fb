import { MS_PER_DAY, MS_PER_HOUR } from "../../domain/calendar.js";
import { CALENDAR_CYCLES, type Cadence } from "../../domain/forecast/cadence.js";

const UNITS = [
  ["year", CALENDAR_CYCLES.year],
  ["day", MS_PER_DAY],
  ["hour", MS_PER_HOUR],
  ["minute", 60_000],
  ["second", 1000],
] as const;

function amount(count: number, unit: string): string {
  const rounded = Number(count.toPrecision(4));
  return `${rounded} ${unit}${rounded === 1 ? "" : "s"}`;
}

/** So many steps in words: "15 minutes", "1 day", "12.42 hours", "3 months". */
export function duration(steps: number, { length, months }: Cadence): string {
  if (months && (steps * months) % 12 !== 0) return amount(steps * months, "month");
  const span = steps * length;
  const [unit, size] = UNITS.find(([, each]) => span >= 2 * each || Math.abs(span / each - 1) < 1e-9) ?? UNITS[4];
  return amount(span / size, unit);
}

export function quantity(value: number, unit: string | undefined): string {
  return `${Number(value.toPrecision(6))}${unit ? ` ${unit}` : ""}`;
}
