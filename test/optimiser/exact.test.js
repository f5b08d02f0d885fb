import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { NOTHING, solveKnapsack } from "../../dist/index.js";
import { assertClose, seeded } from "../support/numbers.js";
import { assertFeasible, bestByTable, bruteForce, highsOptimum, loadHighs, portfolio, problemOf } from "./problems.js";

const many = (length, make) => Array.from({ length }, make);
const priced = (cost, benefit) => [cost, benefit(cost)];

const ITEMS = {
  "unrelated costs and values": (random) => [random.whole(1, 1000), 1000 * random()],
  ties: (random) => [random.whole(1, 4), random.whole(1, 4)],
  "zero costs": (random) => [random.pick([0, 0, 3, 10, 17]), random.whole(0, 20)],
  "negative values": (random) => [random.whole(0, 50), random.whole(-40, 40)],
  "one ratio": (random) => priced(random.whole(1, 200), (cost) => cost * 1.1),
  "cost plus a constant": (random) => priced(random.whole(1, 200), (cost) => cost + 20),
  "a common divisor": (random) => [250 * random.whole(1, 12), random.whole(1, 3000)],
  "costs near a trillion": (random) => priced(random.whole(1e11, 1e12), (cost) => cost * (1 + random() / 1000)),
  "costs of every magnitude": (random) => priced(Math.ceil(1e9 ** random()), (cost) => cost * (0.5 + random())),
  "tiny values": (random) => [random.whole(1, 1e6), random() * 1e-9],
};

function smallProblem(random, item) {
  const groups = many(random.whole(0, 7), () => many(random.whole(0, 4), () => item(random)));
  const dearest = groups.reduce((sum, group) => sum + Math.max(0, ...group.map(([cost]) => cost)), 0);
  const required = new Set([...groups.keys()].filter(() => random() < 0.12));
  return { ...problemOf(groups, Math.floor(1.1 * random() * dearest)), required };
}

function assertOptimum(problem, optimum, label) {
  const solution = solveKnapsack(problem);
  if (optimum === -Infinity) return assert.equal(solution, undefined, label);
  assertFeasible(problem, solution, label);
  assertClose(solution.value, optimum, 1e-12, label);
  assert.deepEqual([solution.optimal, solution.gap, solution.upperBound], [true, 0, solution.value], label);
}

describe("the optimum equals brute force", () => {
  for (const [name, item] of Object.entries(ITEMS)) {
    test(`with ${name}`, () => {
      for (let seed = 1; seed <= 400; seed++) {
        const problem = smallProblem(seeded(seed), item);
        assertOptimum(problem, bruteForce(problem), `seed ${seed}`);
      }
    });
  }

  test("with thousands of items in one group", () => {
    for (let seed = 1; seed <= 10; seed++) {
      const random = seeded(seed);
      const item = () => priced(random.whole(1, 1e6), (cost) => Math.sqrt(cost) + random());
      const problem = problemOf([many(3, item), many(4000, item), many(3, item), many(3, item)], 1e6);
      assertOptimum(problem, bruteForce(problem), `seed ${seed}`);
    }
  });
});

test("copies of a few designs reach the optimum of the textbook table", () => {
  for (let seed = 1; seed <= 600; seed++) {
    const random = seeded(seed);
    const spread = random.pick([0, 2, 10, 60]);
    const item = () => priced(random.whole(1, 60), (cost) => 3 * cost + random.whole(0, spread));
    const designs = many(random.whole(1, 4), () => many(random.whole(1, 4), item));
    const groups = many(random.whole(2, 70), () => random.pick(designs));
    const problem = problemOf(groups, random.whole(1, 30 * groups.length));
    assertOptimum(problem, bestByTable(problem), `seed ${seed}`);
  }
});

test("the optimum equals that of HiGHS at zero gap", async () => {
  const highs = await loadHighs();
  for (const shape of [{}, { benefit: "diminishing" }, { designs: 20 }]) {
    const problem = { ...portfolio(120, 1, shape), required: new Set([3, 50]) };
    assertOptimum(problem, highsOptimum(highs, problem), JSON.stringify(shape));
  }
});

test("large portfolios are proven optimal, however alike their assets", () => {
  for (const shape of [{}, { benefit: "diminishing" }, { designs: 1 }, { designs: 5 }, { designs: 50 }]) {
    const problem = portfolio(10_000, 1, shape);
    const solution = solveKnapsack(problem);
    assertFeasible(problem, solution, JSON.stringify(shape));
    assert.equal(solution.gap, 0, JSON.stringify(shape));
  }
});

test("among identical assets, the earliest are funded", () => {
  const groups = many(5, () => [[10, 7]]);
  assert.deepEqual([...solveKnapsack(problemOf(groups, 29)).chosen], [0, 1, NOTHING, NOTHING, NOTHING]);
});

test("the price is the ratio of the first work that does not fit, or 0 when all of it does", () => {
  const groups = [[[10, 50]], [[21, 42]], [[10, 10]]];
  assert.equal(solveKnapsack(problemOf(groups, 25)).price, 2);
  assert.equal(solveKnapsack(problemOf(groups, 41)).price, 0);
});
