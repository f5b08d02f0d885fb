/** Long work of each kind, cancelled at several moments: the slowest `ping` meanwhile, and how soon the thread is free. */
import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import ExcelJS from "exceljs";
import { CLI } from "../../support/child.js";
import { writeCity } from "../../support/city.js";
import { scratchFolder } from "../../support/folders.js";
import { whilePinging } from "../../support/pinging.js";
import { Random } from "../../support/random.js";
import { fixed, printTable, printTarget } from "../../support/report.js";
import { StdioClient } from "../../support/stdio-client.js";

const MOMENTS_MS = [100, 300, 700, 1500, 3000, 5000];

function cityOf(pipes: number): string {
  const folder = scratchFolder();
  writeCity(folder, pipes);
  return folder;
}

function logOf(minutes: number): string {
  const folder = scratchFolder();
  const file = openSync(join(folder, "readings.csv"), "w");
  const random = new Random(1);
  writeSync(file, "timestamp,asset,sensor,value\n");
  for (let minute = 0; minute < minutes; minute++) {
    const time = new Date(Date.UTC(2020, 0, 1, 0, minute)).toISOString();
    const daily = 10 * Math.sin((2 * Math.PI * minute) / 1440);
    const rows = [1, 2, 3, 4].map(
      (unit) => `${time},TX-${unit},oil_temp,${(daily + random.between(50, 55)).toFixed(2)}\n`,
    );
    writeSync(file, rows.join(""));
  }
  closeSync(file);
  return folder;
}

async function workbookOf(pipes: number): Promise<string> {
  const folder = scratchFolder();
  const book = new ExcelJS.stream.xlsx.WorkbookWriter({ filename: join(folder, "mains.xlsx"), useSharedStrings: true });
  const sheet = book.addWorksheet("Mains");
  const random = new Random(1);
  sheet.addRow(["asset_id", "install_year", "material", "diameter_mm", "length_m"]).commit();
  for (let pipe = 0; pipe < pipes; pipe++)
    sheet
      .addRow([`M${pipe}`, random.whole(1900, 2020), random.pick(["CI", "PVC"]), 150, random.between(5, 200)])
      .commit();
  await book.commit();
  return folder;
}

const rows: { name: string; cancelled: number; freeMs: number; pingMs: number }[] = [];

/** `args` may differ from one try to the next, so that none is answered from memory. */
async function cancelAtEachMoment(client: StdioClient, name: string, tool: string, args: (nth: number) => object) {
  const send = (message: object): boolean =>
    client.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const row = { name, cancelled: 0, freeMs: 0 };
  const { pingMs } = await whilePinging(client, async () => {
    for (const [nth, moment] of MOMENTS_MS.entries()) {
      const requestId = `${name} ${nth}`;
      send({ id: requestId, method: "tools/call", params: { name: tool, arguments: args(nth) } });
      // Calls that use data run in order, so this is answered only once the thread is free.
      const free = client.call("list_saved", {});
      if (await Promise.race([free, setTimeout(moment)])) break;
      const sent = performance.now();
      send({ method: "notifications/cancelled", params: { requestId } });
      await free;
      row.cancelled++;
      row.freeMs = Math.max(row.freeMs, performance.now() - sent);
    }
  });
  rows.push({ ...row, pingMs });
}

type Work = [name: string, tool: string, args: (nth: number) => object];

async function tryOn(folder: string, load: string | undefined, later: Work[]): Promise<void> {
  const client = await StdioClient.connect([CLI, "serve", "--workspace", folder, "--state", scratchFolder()]);
  await client.call("list_saved", {});
  if (load) await cancelAtEachMoment(client, load, "describe_workspace", () => ({}));
  const { pingMs } = await whilePinging(client, () => client.call("describe_workspace", {}));
  if (load) rows.at(-1)!.pingMs = Math.max(rows.at(-1)!.pingMs, pingMs);
  for (const work of later) await cancelAtEachMoment(client, ...work);
  await client.close();
}

const whatIf = (nth: number): object => ({ assumptions: { as_of: `${2024 - nth}-01-01` } });
await tryOn(cityOf(1_000_000), "Load a million pipes", [
  ["Fit and rank them", "capital_analyze_risk", whatIf],
  ["Plan them", "capital_optimize_investments", (nth) => ({ budget: 5e9 + nth })],
  ["Plan two years for them", "capital_plan_years", (nth) => ({ budgets: [1e8, 1e8 + nth] })],
  ["Export their ranking", "write_report", () => ({ kind: "risks", format: "csv", overwrite: true })],
]);
await tryOn(cityOf(100_000), undefined, [
  ["Plan ten years for 100,000", "capital_plan_years", (nth) => ({ budgets: Array(10).fill(1e7 + nth) })],
  ["Their budget curve", "capital_budget_curve", (nth) => ({ years: 5 + nth })],
  ["Their backtest", "capital_backtest", (nth) => ({ cut: `${2010 + nth}-01-01` })],
  ["Their report", "write_report", () => ({ kind: "risks", format: "html", overwrite: true })],
]);
const series = (nth: number): object => ({ asset_id: `TX-${1 + (nth % 4)}`, sensor_id: "oil_temp" });
await tryOn(logOf(1_000_000), "Load 4 million readings", [
  ["Forecast from a million", "forecast_sensor", (nth) => ({ ...series(nth), horizon: 100 + nth })],
  ["Find anomalies in a million", "detect_anomalies", series],
]);
await tryOn(await workbookOf(300_000), "Load a workbook of 300,000 rows", []);

printTable(
  ["Work", "Times cancelled", "Slowest to stop, ms", "Slowest ping, ms"],
  rows.map(({ name, cancelled, freeMs, pingMs }) => [
    name,
    fixed(cancelled),
    cancelled ? fixed(freeMs) : "",
    fixed(pingMs),
  ]),
);
const [pingMs, freeMs] = [Math.max(...rows.map((row) => row.pingMs)), Math.max(...rows.map((row) => row.freeMs))];
printTarget("ping answered within 100 ms", `${fixed(pingMs)} ms at worst`, pingMs < 100);
printTarget("cancelling frees the thread within 1 s", `${fixed(freeMs)} ms at worst`, freeMs < 1000);
