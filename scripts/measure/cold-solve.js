// Solves the problem in a JSON file as the first thing that a process does, and prints how long the solve took.
import { readFileSync } from "node:fs";
import { solveKnapsack } from "assetwright";

const problem = JSON.parse(readFileSync(process.argv[2], "utf8"));
const started = performance.now();
solveKnapsack(problem);
console.log(performance.now() - started);
