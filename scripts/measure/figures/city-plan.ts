/** Kitchener, from process start to a finished and saved $2M plan, and the same with ten times the pipes. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { CLI, runNode } from "../../support/child.js";
import { referenceDataOrSkip, scratchFolder } from "../../support/folders.js";
import { type CsvRow, readCsv, writeCsv } from "../../support/plain-csv.js";
import { fixed, printTable, printTarget } from "../../support/report.js";
import { interleaved } from "../../support/sampling.js";
import { StdioClient } from "../../support/stdio-client.js";

const BUDGET = 2_000_000;
const city = referenceDataOrSkip("water");

/** Each copy has ids and lengths of its own, so that neither reading nor solving gains from repeats. */
function tenfold(): string {
  const folder = scratchFolder();
  const multiply = (file: string, ids: string[]): void => {
    const rows = readCsv(join(city, file));
    const copyOf = (row: CsvRow, copy: number): CsvRow => ({
      ...row,
      ...Object.fromEntries(ids.map((id) => [id, row[id] && `${row[id]}${copy}`])),
      ...(row.Shape__Length && { Shape__Length: (Number(row.Shape__Length) * (1 + copy / 1000)).toPrecision(15) }),
    });
    const copies = Array.from({ length: 10 }, (_, copy) => rows.map((row) => copyOf(row, copy)));
    writeCsv(join(folder, file), copies.flat());
  };
  multiply("Water_Mains.csv", ["OBJECTID", "WATMAINID", "ROADSEGMENTID", "GlobalID"]);
  multiply("Water_Main_Breaks.csv", ["OBJECTID", "WATBREAKINCIDENTID", "ASSETID", "ROADSEGMENTID", "GLOBALID"]);
  return folder;
}

const flags = (workspace: string): string[] => ["--workspace", workspace, "--state", scratchFolder()];

function assetsIn(plan: Record<string, unknown>): number {
  assert.ok(plan.optimal && plan.saved, "The plan must be proven optimal, and saved.");
  return plan.assets_considered as number;
}

async function byCommand(workspace: string) {
  const { output, ...usage } = await runNode([CLI, "plan", "--budget", `${BUDGET}`, "--json", ...flags(workspace)]);
  return { assets: assetsIn(JSON.parse(output)), ...usage };
}

async function overMcp(workspace: string) {
  const client = await StdioClient.connect([CLI, "serve", ...flags(workspace)]);
  const { structuredContent } = await client.call("capital_optimize_investments", { budget: BUDGET });
  return { assets: assetsIn(structuredContent), ms: client.child.elapsedMs(), ...(await client.close()) };
}

async function emptyNode() {
  const { output: _, ...usage } = await runNode(["--eval", "0"]);
  return { assets: 0, ...usage };
}

const large = tenfold();
const results = await interleaved(5, {
  command: () => byCommand(city),
  MCP: () => overMcp(city),
  "command, tenfold": () => byCommand(large),
  "MCP, tenfold": () => overMcp(large),
  "Node doing nothing": emptyNode,
});

printTable(
  ["Run", "Pipes", "ms", "CPU ms", "Peak MiB"],
  Object.entries(results).map(([name, { assets, ms, cpuMs, peakMib }]) => [
    name,
    ...[assets, ms, cpuMs, peakMib].map((figure) => fixed(figure)),
  ]),
);
for (const door of ["command", "MCP"] as const) {
  const { ms, peakMib } = results[door];
  const growth = results[`${door}, tenfold`].ms / ms;
  printTarget(`${door}, under 1 s and 150 MiB`, `${fixed(ms)} ms, ${fixed(peakMib)} MiB`, ms < 1000 && peakMib < 150);
  printTarget(`${door}, tenfold in at most 12 times the time`, `${fixed(growth, 1)} times`, growth <= 12);
}
