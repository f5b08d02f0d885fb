/** Diameters and lengths. Standard pipe sizes give away a register's system of units, and its lengths follow. */
import { quantile } from "../../domain/series/statistics.js";
import type { Source } from "../source.js";
import { METRES, MILLIMETRES } from "../table/units.js";
import { type Measure, readNumbers } from "./read-numbers.js";

/** Common in inches, and not standard sizes in millimetres or centimetres. */
const INCH_SIZES = new Set([2, 3, 4, 6, 8, 12, 14, 18, 24, 36, 42, 48, 54, 66, 72]);
const IMPERIAL = new Set(["in", "ft"].map((unit) => MILLIMETRES.get(unit)));

function diameterUnit(sizes: Float64Array): { unit: string; because: string } | undefined {
  const median = quantile(sizes, 0.5);
  const because = `since diameters such as ${median} are standard in no other`;
  if (quantile(sizes, 0.75) >= 100 && quantile(sizes, 0.1) >= 15) return { unit: "mm", because };
  const inchShare = sizes.filter((size) => INCH_SIZES.has(size)).length / sizes.length;
  if (inchShare >= 0.25 && quantile(sizes, 0.9) < 150) return { unit: "inches", because };
  return median <= 0.45 && median >= 0.05 && quantile(sizes, 1) <= 5 ? { unit: "metres", because } : undefined;
}

const DIAMETER: Measure = {
  units: MILLIMETRES,
  accepts: (millimetres) => millimetres >= 5 && millimetres < 9999,
  expected: "a diameter from 5 mm to 10 m",
  unstated: { infer: diameterUnit, choices: ["mm", "in"] },
};

export function readSizes(source: Source<"assets">): Record<"diameter_mm" | "length_m", Float64Array | undefined> {
  const diameters = readNumbers(source, "diameter_mm", DIAMETER);
  const hasSystem = diameters?.values.some((value) => value > 0);
  const unit = IMPERIAL.has(diameters?.factor) ? "feet" : "metres";
  // A column of units that says otherwise outranks what the diameters suggest.
  const isContradicted = source.unmapped
    .filter(({ header }) => /^(len(gth)?)?[ _]?(units?|uom)$/i.test(header))
    .some(({ values }) =>
      values.some((cell) => METRES.has(cell.toLowerCase()) && METRES.get(cell.toLowerCase()) !== METRES.get(unit)),
    );
  const lengths = readNumbers(source, "length_m", {
    units: METRES,
    accepts: (metres) => metres > 0 && metres <= 1e6,
    expected: "a length above zero and up to 1,000 km",
    unstated: {
      // Lengths that are mostly small are kilometres, miles or degrees.
      infer: (values) =>
        hasSystem && !isContradicted && quantile(values, 0.75) >= 3
          ? { unit, because: "following the diameters" }
          : undefined,
      choices: ["m", "ft", "km"],
    },
  });
  return { diameter_mm: diameters?.values, length_m: lengths?.values };
}
