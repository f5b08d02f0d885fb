// Runs every test/**/*.test.js, or those whose path contains an argument. Node 20 expands no globs itself.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL("../test", import.meta.url));
const filters = process.argv.slice(2);
const files = readdirSync(folder, { recursive: true })
  .filter((file) => file.endsWith(".test.js") && (filters.length === 0 || filters.some((part) => file.includes(part))))
  .map((file) => join(folder, file));
if (files.length === 0) throw new Error(`No test file matches ${filters.join(", ")}.`);

const flags = ["--test", "--test-reporter=spec", "--test-concurrency=2"];
process.exitCode = spawnSync(process.execPath, [...flags, ...files.sort()], { stdio: "inherit" }).status ?? 1;
