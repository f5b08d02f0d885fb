/** Reads sensor readings in the long layout, one row a reading, into a pair of typed columns for each series. */

import { groupBy } from "../../domain/group-by.js";
import { quote, ToolError } from "../../registry/errors.js";
import type { Register } from "../register.js";
import type { Source } from "../source.js";
import { Column } from "../table/column.js";
import { instantOf, parseTimeOfDay } from "../table/times.js";
import { NO_UNITS } from "../table/units.js";
import { readHeader } from "./headers.js";
import { joinToRegister } from "./join.js";
import { FILE_NAME_HEADER } from "./monitored.js";
import { readDates } from "./read-dates.js";
import { readNumbers } from "./read-numbers.js";
import { stemOf } from "./recognise.js";

export interface Series {
  asset: number;
  sensor: string;
  unit: string | undefined;
  /** Milliseconds, as `instantOf` counts them, never falling. */
  times: Float64Array;
  values: Float64Array;
  /** Whether the times were written with a zone, and so are UTC. */
  hasZone: boolean;
}

/** One file's readings of one series, in one unit. */
export interface SeriesPart extends Series {
  source: Source<"readings">;
  rows: number[];
}

const ANY_NUMBER = { units: NO_UNITS, isRatio: true, accepts: Number.isFinite, expected: "a number" };
const GOOD = /^(good\b.*|ok(ay)?|valid|normal|true|yes|no (error|fault)s?)$/i;
const NOT_GOOD = /bad|invalid|suspect|questionable|uncertain|fail|error|stale|lost|not good|^(false|no)$/i;
/** What loggers write when a sensor gives nothing. */
const STAND_INS = new Set([-999, -999.9, -9999, -99_999, -32_768]);
/** OPC marks a good reading with 192 to 219. */
const isGoodOpc = (cell: string): boolean => Number(cell) >= 192 && Number(cell) <= 219;

function skipPoorQuality(source: Source<"readings">): void {
  const column = source.column("quality");
  if (!column) return;
  const codes = new Set(column.values.filter((cell) => /^\d+$/.test(cell)));
  const isOpc = [...codes].some(isGoodOpc);
  if (!isOpc && codes.size > 1) {
    source.needsSetting(
      column,
      "its codes don't say which readings are good",
      [...codes].slice(0, 3).map((code) => ({ where: { [column.header]: code } })),
    );
  }
  // A column that calls some readings good calls the rest something less.
  const namesGood = column.values.some((cell) => GOOD.test(cell));
  const isPoor = (cell: string): boolean =>
    codes.has(cell) ? isOpc && !isGoodOpc(cell) : cell !== "" && !GOOD.test(cell) && (namesGood || NOT_GOOD.test(cell));
  const reasons = column.values.map((cell) => isPoor(cell) && `its ${column.header} is ${quote(cell)}`);
  for (let row = 0; row < source.rows; row++) {
    const reason = reasons[column.codes[row]!];
    if (reason) source.skip(row, reason);
  }
}

/** The time of day, where it has a column of its own beside a bare date. */
function clockBeside(source: Source<"readings">, dates: Column): Column | undefined {
  if (dates.sample().some((cell) => /:(?!00(:00)?$)|[1-9]\d?:/.test(cell))) return undefined;
  const mostly = (column: Column, form: RegExp): boolean =>
    column.sample().filter((cell) => form.test(cell)).length > column.sample().length / 2;
  const hours = source.unmapped.find(
    (column) => /^(hour|hr)$/.test(readHeader(column.header).fullKey) && mostly(column, /^\d\d?$/),
  );
  if (hours)
    return new Column(
      hours.header,
      hours.values.map((hour) => hour && `${hour}:00`),
      hours.codes,
    );
  return source.unmapped.find((column) => mostly(column, /^\d\d?:\d\d/));
}

function readTimes(source: Source<"readings">): { times: Float64Array; hasZone: Uint8Array } {
  const stamps = source.column("timestamp");
  const days = readDates(source, "timestamp");
  if (!stamps || !days) {
    throw new ToolError(
      "bad_workspace",
      stamps
        ? "Its readings cannot be used until their dates are settled."
        : 'Name its time column with "columns": {"timestamp": "HEADER"}.',
    );
  }
  const clock = clockBeside(source, stamps) ?? stamps;
  const timesOfDay = source.parseEach(clock, parseTimeOfDay);
  const hasZone = new Uint8Array(source.rows);
  const times = days.map((day, row) => {
    const time = timesOfDay[clock.codes[row]!];
    hasZone[row] = Number(time?.offsetMinutes !== undefined);
    return time ? instantOf(day, time) : Number.NaN;
  });
  return { times, hasZone };
}

export function readReadingTable(source: Source<"readings">, register: Register): SeriesPart[] {
  const join = joinToRegister(source, register);
  join.skipUnjoined();
  skipPoorQuality(source);
  const { times, hasZone } = readTimes(source);
  const values = readNumbers(source, "value", ANY_NUMBER)?.values;
  if (!values) throw new ToolError("bad_workspace", "Its readings cannot be used until their value column is settled.");

  const [sensors, units] = [source.column("sensor_id"), source.column("unit")];
  const onlySensor =
    source.column("asset_id")!.header === FILE_NAME_HEADER ? source.column("value")!.header : stemOf(source.entry.file);
  const sensorOf = (row: number): string => sensors?.at(row) ?? onlySensor;
  const kept: number[] = [];
  for (let row = 0; row < source.rows; row++) {
    if (Number.isNaN(times[row])) source.skip(row, "no usable time");
    else if (Number.isNaN(values[row])) source.skip(row, "no number as its value, so the reading is missing");
    else if (STAND_INS.has(values[row]!))
      source.skip(row, `its value, ${values[row]}, is a logger's stand-in for no reading`);
    else if (sensorOf(row) === "") source.skip(row, "no sensor");
    else if (source.isIn(row)) kept.push(row);
  }
  const bySeries = groupBy(
    kept,
    (row) => `${join.assetOf(row)} ${hasZone[row]} ${sensors?.codes[row]} ${units?.codes[row]}`,
  );
  return [...bySeries.values()].map((rows) => ({
    source,
    rows,
    asset: join.assetOf(rows[0]!)!,
    sensor: sensorOf(rows[0]!),
    unit: units?.at(rows[0]!) || undefined,
    hasZone: hasZone[rows[0]!] === 1,
    times: Float64Array.from(rows, (row) => times[row]!),
    values: Float64Array.from(rows, (row) => values[row]!),
  }));
}

/** Readings in another unit, or on another kind of clock, would look like a jump; the larger part stands. */
function compatibleParts(parts: SeriesPart[]): SeriesPart[] {
  const bySize = parts.toSorted((a, b) => b.rows.length - a.rows.length);
  const unit = bySize.find((part) => part.unit)?.unit;
  const { hasZone } = bySize[0]!;
  const isSameUnit = (part: SeriesPart): boolean => (part.unit ?? unit)?.toLowerCase() === unit?.toLowerCase();
  return parts.filter((part) => {
    if (isSameUnit(part) && part.hasZone === hasZone) return true;
    const reason = isSameUnit(part)
      ? `its time has ${hasZone ? "no" : "a"} zone, unlike the sensor's other readings`
      : `its unit is ${quote(part.unit)}, and the sensor's other readings are in ${quote(unit)}`;
    for (const row of part.rows) part.source.skip(row, reason);
    return false;
  });
}

/** In time order. Two values at one time are both kept, as when the clocks go back; a copy of a reading is not. */
function merged(parts: SeriesPart[]): Series {
  const partOf = parts.flatMap((part) => part.rows.map(() => part));
  const rows = parts.flatMap((part) => part.rows);
  const [times, values] = [parts.flatMap((part) => [...part.times]), parts.flatMap((part) => [...part.values])];
  let atThisTime = new Set<number>();
  const order = [...rows.keys()]
    .sort((a, b) => times[a]! - times[b]!)
    .filter((at, position, all) => {
      if (position === 0 || times[at] !== times[all[position - 1]!]) {
        if (times[at] !== times[all[position + 1]!]) return true;
        atThisTime = new Set();
      }
      const isCopy = atThisTime.size === atThisTime.add(values[at]!).size;
      if (isCopy) partOf[at]!.source.skip(rows[at]!, "a duplicate of another reading");
      return !isCopy;
    });
  const { asset, sensor, hasZone } = parts[0]!;
  const unit = parts.find((part) => part.unit)?.unit;
  return {
    asset,
    sensor,
    unit,
    hasZone,
    times: Float64Array.from(order, (at) => times[at]!),
    values: Float64Array.from(order, (at) => values[at]!),
  };
}

export function mergeSeries(parts: readonly SeriesPart[]): Series[] {
  const bySeries = groupBy(parts, ({ asset, sensor }) => `${asset} ${sensor.toLowerCase()}`);
  return [...bySeries.values()]
    .map(compatibleParts)
    .filter(({ length }) => length > 0)
    .map(merged)
    .sort((a, b) => (a.sensor < b.sensor ? -1 : 1));
}
