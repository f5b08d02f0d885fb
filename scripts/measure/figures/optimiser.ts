/** The optimum and the time to prove it, beside HiGHS at zero gap. */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { solveKnapsack } from "assetwright";
import { runNode } from "../../support/child.js";
import { scratchFolder } from "../../support/folders.js";
import { highsOptimum, integerProgram, loadHighs } from "../../support/highs.js";
import { portfolio } from "../../support/knapsacks.js";
import { fixed, printTable, printTarget } from "../../support/report.js";
import { interleaved, median, timed } from "../../support/sampling.js";

const COLD_SOLVE = fileURLToPath(new URL("../cold-solve.js", import.meta.url));
const highs = await loadHighs();

async function race(assets: number, seed: number) {
  const problem = portfolio(assets, seed);
  const program = integerProgram(problem);
  const file = join(scratchFolder(), "problem.json");
  writeFileSync(file, JSON.stringify(problem));
  const theirs = timed(() => highsOptimum(highs, problem, program));
  const { cold, warm } = await interleaved(5, {
    cold: async () => ({ ms: Number((await runNode([COLD_SOLVE, file])).output) }),
    warm: async () => ({ ms: timed(() => solveKnapsack(problem)).ms }),
  });
  const { value, gap } = solveKnapsack(problem)!;
  assert.equal(gap, 0, "The optimum must be proven.");
  return { seed, ours: value, theirs: theirs.result, highsMs: theirs.ms, coldMs: cold.ms, warmMs: warm.ms };
}

// HiGHS is WebAssembly, which is compiled as it runs.
highsOptimum(highs, portfolio(100, 0));
for (const assets of [1000, 10_000]) {
  const races = [await race(assets, 1), await race(assets, 2), await race(assets, 3)];
  printTable(
    [`${fixed(assets)} assets`, "Optimum", "Less HiGHS's", "HiGHS ms", "First call ms", "Later calls ms"],
    races.map(({ seed, ours, theirs, highsMs, coldMs, warmMs }) => [
      `seed ${seed}`,
      fixed(ours, 2),
      fixed(ours - theirs, 2),
      fixed(highsMs),
      fixed(coldMs, 1),
      fixed(warmMs, 1),
    ]),
  );
  const equal = races.filter(({ ours, theirs }) => ours === theirs).length;
  printTarget("the same optimum", `${equal} of ${races.length}`, equal === races.length);
  const leads = races.map(({ highsMs, coldMs }) => highsMs / coldMs);
  const [middle, least] = [median(leads), Math.min(...leads)];
  const result = `median ${fixed(middle)} times, least ${fixed(least)}`;
  printTarget("a first call 100 times as fast as HiGHS, and never under 30", result, middle >= 100 && least >= 30);
}
