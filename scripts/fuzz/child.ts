/** Runs a target's cases, and writes each kind of fault and then the tally as lines of JSON. */
import { inspect } from "node:util";
import { Worker } from "node:worker_threads";
import { Random } from "../support/random.js";
import type { Target } from "./kit.js";
import type { Fault, Plan, Tally } from "./supervise.js";

const MOST_FAULTS_SHOWN = 12;

const plan: Plan = JSON.parse(process.argv[3]!);
const target: Target<unknown> = (await import(process.argv[2]!)).default;
const report = (line: Fault | Tally): void => console.log(JSON.stringify(line));
const shown = (input: unknown): string => inspect(input, { depth: 8, maxStringLength: 1500, breakLength: 160 });

const current = new Uint32Array(new SharedArrayBuffer(4)).fill(plan.seed);
new Worker(new URL("watchdog.js", import.meta.url), { workerData: { current, ...plan.caps }, execArgv: [] }).unref();
// Without this, a promise that never settles would end the process before the watchdog could name its case.
const alive = setInterval(() => {}, 60_000);

const kindsSeen = new Set<string>();
const outcomes: Tally["outcomes"] = {};
let input: unknown;

function noteFault(error: unknown): "faults" {
  const problem = error instanceof Error ? (error.stack ?? error.message) : String(error);
  // The same words from the same place are the same fault.
  const kind = problem.split("\n")[0]!.replace(/\d+|".*"/g, "") + /\n +at .*/.exec(problem);
  if (!kindsSeen.has(kind) && kindsSeen.add(kind).size <= MOST_FAULTS_SHOWN) {
    report({ seed: current[0]!, problem: problem.slice(0, 2000), input: shown(input) });
  }
  return "faults";
}
process.on("uncaughtException", noteFault);

const end = performance.now() + plan.minutes * 60_000;
let cases = 0;
for (; cases < plan.cases && performance.now() < end; cases++) {
  Atomics.store(current, 0, plan.seed + cases);
  const random = new Random(plan.seed + cases);
  input = await target.generate(random);
  if (plan.cases === 1) console.error(shown(input));
  const outcome = await (async () => target.check(input, random))().catch(noteFault);
  outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
}
const { user, system } = process.cpuUsage();
report({ cases, cpuSeconds: (user + system) / 1e6, outcomes });
clearInterval(alive);
