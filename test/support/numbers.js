import assert from "node:assert/strict";

/** Within a share of the expected value. */
export function assertClose(actual, expected, tolerance = 1e-9, label = "value") {
  const isClose = typeof actual === "number" && Math.abs(actual - expected) <= tolerance * Math.abs(expected);
  assert.ok(isClose, `${label}: ${actual} is not within ${tolerance} of ${expected}`);
}

/** Seeded uniform numbers in [0, 1), by the Park-Miller generator. */
export function seeded(seed) {
  let state = (seed * 7919 + 104_729) % 2_147_483_647;
  const next = () => {
    state = (state * 48_271) % 2_147_483_647;
    return (state - 1) / 2_147_483_646;
  };
  next();
  return Object.assign(next, {
    whole: (least, most) => least + Math.floor(next() * (most - least + 1)),
    pick: (choices) => choices[Math.floor(next() * choices.length)],
  });
}
