/** A million synthetic pipes and their breaks: from process start to a ranking and a plan, and then further questions. */
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { CLI, runNode } from "../../support/child.js";
import { writeCity } from "../../support/city.js";
import { scratchFolder } from "../../support/folders.js";
import { whilePinging } from "../../support/pinging.js";
import { fixed, percent, printTable, printTarget } from "../../support/report.js";
import { interleaved, median } from "../../support/sampling.js";
import { StdioClient } from "../../support/stdio-client.js";

const PEER = fileURLToPath(new URL("../peers/papaparse-rows.js", import.meta.url));
const [RANK, PLAN] = ["capital_analyze_risk", "capital_optimize_investments"];
const PIPES = 1_000_000;
/** As much for each pipe as $2M is for Kitchener's. */
const budget = 125_000_000;

const folder = scratchFolder();
const city = writeCity(folder, PIPES);
const flags = (): string[] => ["--workspace", folder, "--state", scratchFolder()];

async function byCommand() {
  const { output, ...usage } = await runNode([CLI, "plan", "--budget", `${budget}`, ...flags()]);
  assert.match(output, /proven optimal/i);
  return { ...usage, pingMs: 0 };
}

async function rankAndPlan(client: StdioClient) {
  const ranking = (await client.call(RANK, {})).structuredContent;
  const plan = (await client.call(PLAN, { budget })).structuredContent;
  assert.ok(Number(ranking.total) > 0.98 * PIPES, "Every pipe in service must be ranked.");
  assert.ok(plan.gap === 0 && plan.saved, "The plan must be proven optimal, and saved.");
  return { ranking, plan, ms: client.child.elapsedMs() };
}

async function overMcp() {
  const client = await StdioClient.connect([CLI, "serve", ...flags()]);
  const { result, pingMs } = await whilePinging(client, () => rankAndPlan(client));
  return { ms: result.ms, pingMs, ...(await client.close()) };
}

async function papaparse() {
  const { output, ...usage } = await runNode([PEER, ...city.files]);
  assert.equal(Number(output), city.pipes + city.breaks + city.files.length);
  return { ...usage, pingMs: 0 };
}

/** Each is asked once of a server, in this order, so none is answered from the memory of itself. */
async function laterQuestions(): Promise<{ shares: Map<string, [ms: number, share: number]>; peakMib: number }> {
  const client = await StdioClient.connect([CLI, "serve", ...flags()]);
  const { ranking, plan, ms: firstMs } = await rankAndPlan(client);
  const questions: [string, string, object][] = [
    ["Another budget", PLAN, { budget: 2 * budget }],
    ["Another objective", PLAN, { budget, objective: "npv" }],
    ["A plan for cast iron", PLAN, { budget, where: { material: "CI" } }],
    ["The ranking in one zone", RANK, { where: { PRESSURE_ZONE: "ZONE 7" } }],
    ["The ranking over five years", RANK, { horizon_months: 60 }],
    ["The ranking by breaks a km", RANK, { sort: "-failures_per_km_year" }],
    ["One asset's risk", RANK, { asset_ids: [city.idOf(12_345)] }],
    ["One asset's record", "capital_get_asset", { asset_id: city.idOf(54_321) }],
    ["Totals by material", "summarize", { group_by: ["material"] }],
    ["The plan's spend by decade", "summarize", { plan_id: plan.plan_id, group_by: ["install_decade"] }],
    ["The ranking's next page", RANK, { cursor: ranking.next_cursor }],
    ["The plan's next page", PLAN, { budget, cursor: plan.next_cursor }],
    ["What if: another discount rate", PLAN, { budget, assumptions: { discount_rate: 0.05 } }],
  ];
  const shares = new Map<string, [number, number]>();
  for (const [name, tool, args] of questions) {
    const sent = performance.now();
    await client.call(tool, args);
    const ms = performance.now() - sent;
    shares.set(name, [ms, ms / firstMs]);
  }
  return { shares, peakMib: (await client.close()).peakMib };
}

const megabytes = city.files.reduce((sum, file) => sum + statSync(file).size, 0) / 1e6;
console.log(`${fixed(city.pipes)} pipes and ${fixed(city.breaks)} break records, ${fixed(megabytes)} MB.`);
const results = await interleaved(3, { command: byCommand, MCP: overMcp, "papaparse, only parsing": papaparse });
printTable(
  ["Run", "ms", "CPU ms", "Peak MiB"],
  Object.entries(results).map(([name, { ms, cpuMs, peakMib }]) => [name, fixed(ms), fixed(cpuMs), fixed(peakMib)]),
);
for (const door of ["command", "MCP"] as const) {
  const { ms, peakMib } = results[door];
  printTarget(`${door}, under 15 s and 1 GiB`, `${fixed(ms)} ms, ${fixed(peakMib)} MiB`, ms < 15_000 && peakMib < 1024);
}
printTarget("ping answered within 100 ms", `${fixed(results.MCP.pingMs)} ms`, results.MCP.pingMs < 100);

const rounds = [await laterQuestions(), await laterQuestions(), await laterQuestions()];
const later = [...rounds[0]!.shares.keys()].map((name) => ({
  name,
  ms: median(rounds.map(({ shares }) => shares.get(name)![0])),
  share: median(rounds.map(({ shares }) => shares.get(name)![1])),
}));
printTable(
  ["Second question", "ms", "Of the first's time"],
  later.map(({ name, ms, share }) => [name, fixed(ms), percent(share)]),
);
console.log(`After all of them the peak is ${fixed(median(rounds.map(({ peakMib }) => peakMib)))} MiB.`);
const slow = later.filter(({ share }) => share >= 0.1).map(({ name }) => name);
printTarget(
  "each under a tenth of the first",
  slow.length > 0 ? `all but: ${slow.join("; ")}` : "all",
  slow.length === 0,
);
