/** `npm run measure [name...]`. Every file in figures/ is a measurement, and runs in a process of its own. */
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus, loadavg, totalmem } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL("figures", import.meta.url));
const known = readdirSync(folder)
  .filter((file) => file.endsWith(".ts"))
  .map((file) => basename(file, ".ts"))
  .sort();
const asked = process.argv.slice(2);
const stranger = asked.find((name) => !known.includes(name));
if (stranger !== undefined) {
  console.error(`There is no measurement "${stranger}". Choose from ${known.join(", ")}.`);
  process.exit(2);
}

// With this set, Node parses its certificates before any program runs, which can double the time that it takes to start.
delete process.env.NODE_EXTRA_CA_CERTS;

const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`${cpus().length} cores of ${cpus()[0]?.model}, ${memory}, ${process.platform}, Node ${process.version}`);
for (const name of asked.length > 0 ? asked : known) {
  console.log(`\n## ${name}`);
  const started = performance.now();
  const { status } = spawnSync(process.execPath, [...process.execArgv, join(folder, `${name}.ts`)], {
    stdio: "inherit",
  });
  if (status !== 0) process.exitCode = 1;
  const seconds = Math.round((performance.now() - started) / 1000);
  console.log(`\n${status === 0 ? "Took" : "FAILED after"} ${seconds} s, at a load of ${loadavg()[0]!.toFixed(1)}.`);
}
