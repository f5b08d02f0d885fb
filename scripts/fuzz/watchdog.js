// Ends the process when one case passes a cap. It is a thread, because a case that spins lets no timer run.
import { writeSync } from "node:fs";
import { workerData } from "node:worker_threads";

const { current, cpuSeconds, wallSeconds, mebibytes } = workerData;

function now() {
  const { user, system } = process.cpuUsage();
  return { seed: Atomics.load(current, 0), cpu: (user + system) / 1e6, wall: performance.now() / 1000 };
}

function stop(seed, problem) {
  writeSync(1, `${JSON.stringify({ seed, problem, input: "Run it alone to see its input." })}\n`);
  process.kill(process.pid, "SIGKILL");
}

let start = now();
setInterval(() => {
  const { seed, cpu, wall } = now();
  if (seed !== start.seed) start = { seed, cpu, wall };
  if (process.memoryUsage.rss() > mebibytes * 2 ** 20) stop(seed, `It took over ${mebibytes} MiB.`);
  if (cpu - start.cpu > cpuSeconds) stop(seed, `It took over ${cpuSeconds} s of processor time.`);
  if (wall - start.wall > wallSeconds) stop(seed, `It did not end in ${wallSeconds} s.`);
}, 50);
