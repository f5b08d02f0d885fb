/** `npm run fuzz -- [NAME…] [--minutes N | --cases N] [--seed N]`. Every file in targets/ is a target. */
import { randomInt } from "node:crypto";
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { fuzz } from "./supervise.js";

const folder = new URL("targets/", import.meta.url);
const known = readdirSync(folder).map((file) => basename(file, ".ts"));
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { minutes: { type: "string" }, cases: { type: "string" }, seed: { type: "string" } },
});
const seed = Number(values.seed ?? randomInt(2 ** 31));
const cases = Number(values.cases ?? Number.MAX_SAFE_INTEGER);
const minutes = Number(values.minutes ?? (values.cases ? 60 : 1));
if (positionals.some((name) => !known.includes(name)) || !(seed >= 0 && cases > 0 && minutes > 0)) {
  console.error(`Usage: npm run fuzz -- [${known.join("|")}]… [--minutes N | --cases N] [--seed N]`);
  process.exit(2);
}

for (const name of positionals.length > 0 ? positionals : known) {
  const started = performance.now();
  const { faults, tally } = await fuzz(new URL(`${name}.ts`, folder), { seed, cases, minutes }, (fault) => {
    console.log(`\nFAULT: npm run fuzz -- ${name} --seed ${fault.seed} --cases 1\n${fault.problem}\n${fault.input}\n`);
  });
  if (faults.length > 0) process.exitCode = 1;
  const wall = ((performance.now() - started) / 60_000).toFixed(1);
  const outcomes = Object.entries(tally?.outcomes ?? {}).map(([outcome, count]) => `${count} ${outcome}`);
  const done = tally ? `${tally.cases} cases, ${(tally.cpuSeconds / 60).toFixed(1)} min of CPU` : "stopped";
  console.log(`${name}, from seed ${seed}, for ${wall} min: ${done}. ${outcomes.sort().join(", ")}`);
}
