import { folderWith } from "../support/workspace.js";

/** Whole numbers under `limit`, the same on every run. */
export function seeded(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/** Mains in no order, enough of them to pass every size at which a table is stored or sorted another way. */
export function network(count, padding = 0) {
  const below = seeded(count);
  const mains = Array.from({ length: count }, (_, row) => ({
    asset_id: `M${(row * 7919) % 100_003}`,
    install_year: below(50) === 0 ? "" : 1900 + below(120),
    material: ["CI", "DI", "PVC"][below(3)],
    diameter_mm: [100, 150, 300][below(3)],
    length_m: (1 + below(2_000_000)) / 10_000,
    street: `${["Öak", "Elm", "柳", 'The "Old", Mill'][below(4)]} ${below(3000)}`,
    remark: below(20) === 0 ? "" : `Survey ${row} of ${below(1e9)}, "north"`,
    padding: "x".repeat(padding),
  }));
  const breaks = mains
    .filter(({ material }) => below(material === "CI" ? 4 : 30) === 0)
    .map(({ asset_id }) => ({ asset_id, break_date: `${2020 + below(5)}-0${1 + below(9)}-1${below(10)}` }));
  const cell = (value) => (/[",]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
  const csv = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => `${row.map(cell)}\n`).join("");
  const settings = { version: 1, assumptions: { as_of: "2025-01-01" } };
  return {
    mains,
    folder: folderWith({ "mains.csv": csv(mains), "breaks.csv": csv(breaks), "assetwright.json": settings }),
  };
}
