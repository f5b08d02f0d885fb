// A target that goes wrong in a different way for each of the first seeds.

import { attempt } from "../../scripts/fuzz/kit.js";
import { Random } from "../../scripts/support/random.js";

const hoard = [];
const FAULTS = [
  () => attempt(() => undefined.length),
  () => {
    for (;;);
  },
  () => {
    for (;;) hoard.push(Buffer.alloc(2 ** 24, 1));
  },
];

export default {
  generate: (random) => FAULTS.map((_, seed) => new Random(seed).next()).indexOf(random.next()),
  check: (seed) => FAULTS[seed](),
};
