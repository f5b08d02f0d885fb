/** Whether a server's memory grows with its calls, and what 100,000 work orders do to its start-up and its calls. */
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { openDispatcher } from "../../../src/index.js";
import { encodeRecord } from "../../../src/state/journal-format.js";
import { CLI } from "../../support/child.js";
import { scratchFolder } from "../../support/folders.js";
import { fixed, printTable, printTarget } from "../../support/report.js";
import { interleaved, median } from "../../support/sampling.js";
import { StdioClient } from "../../support/stdio-client.js";

const [SOME_CALLS, MANY_CALLS, ORDERS] = [25_000, 100_000, 100_000];
const JOURNAL = "work-orders.journal";
const IN_FLIGHT = 20;

const serve = (state: string, ...flags: string[]): Promise<StdioClient> =>
  StdioClient.connect([CLI, "serve", "--state", state, ...flags]);

type Call = [tool: string, args: Record<string, unknown>];

const FIRST_ASSETS: Call = ["capital_get_assets", { fields: ["type"], limit: 100 }];
const idsIn = (items: unknown): string[] => (items as { asset_id: string }[]).map(({ asset_id }) => asset_id);

async function assetIdsOf(client: StdioClient): Promise<string[]> {
  return idsIn((await client.call(...FIRST_ASSETS)).structuredContent.items);
}

/** The arguments keep changing, so anything that remembers answers without a bound shows. */
function nthCall(nth: number, ids: readonly string[]): Call {
  const some = [ids[nth % ids.length]!, ids[Math.floor(nth / ids.length) % ids.length]!];
  if (nth % 500 === 0) return ["capital_analyze_risk", { assumptions: { discount_rate: nth / 1e6 }, limit: 1 }];
  if (nth % 50 === 0) return ["capital_optimize_investments", { budget: 1e5 + nth, asset_ids: some }];
  if (nth % 50 === 1) return ["summarize", { where: { risk_cost: { min: nth / 10 } }, group_by: ["type"] }];
  if (nth % 10 === 2) return ["capital_get_assets", { where: { replacement_cost: { min: nth } }, limit: 1 }];
  if (nth % 10 === 3) return ["capital_analyze_risk", { asset_ids: some, horizon_months: 1 + (nth % 119) }];
  if (nth % 2 === 0) return ["analyze_dga", { h2: nth / 100, ch4: 120, c2h2: 1, c2h4: 50, c2h6: 65 }];
  return ["capital_get_asset", { asset_id: some[0] }];
}

async function peakAfter(calls: number): Promise<number> {
  const client = await serve(scratchFolder(), "--read-only");
  const ids = await assetIdsOf(client);
  for (let from = 0; from < calls; from += IN_FLIGHT)
    await Promise.all(Array.from({ length: IN_FLIGHT }, (_, at) => client.call(...nthCall(from + at, ids))));
  return (await client.close()).peakMib;
}

/** A peak also counts garbage that V8 has not yet troubled to collect, so this is what is left after collecting it. */
async function heldAfter(counts: readonly number[]): Promise<number[]> {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const tools = openDispatcher({ state: scratchFolder(), readOnly: true });
  const { items } = (await tools.call(...FIRST_ASSETS)).structured;
  const ids = idsIn(items);
  const held: number[] = [];
  for (let nth = 1; held.length < counts.length; nth++) {
    await tools.call(...nthCall(nth, ids));
    if (!counts.includes(nth)) continue;
    collect();
    const { heapUsed, external } = process.memoryUsage();
    held.push((heapUsed + external) / 2 ** 20);
  }
  return held;
}

/** One order is made through the tool, and its record is copied, as 100,000 calls would each wait for the disk. */
async function stateWith(orders: number): Promise<{ state: string; ids: string[] }> {
  const state = scratchFolder();
  const client = await serve(state);
  const ids = await assetIdsOf(client);
  await client.call("create_work_order", { asset_id: ids[0], issue_description: "Leak at the joint" });
  await client.close();
  const text = readFileSync(join(state, JOURNAL), "utf8");
  const record = JSON.parse(text.slice(text.indexOf("{")));
  const copies = Array.from({ length: orders }, (_, nth) => {
    const order = {
      ...record.orders[0],
      work_order_id: `WO-${String(nth).padStart(8, "0")}`,
      asset_id: ids[nth % ids.length],
      issue_description: `Leak at joint ${nth}`,
      due_date: `${2020 + (nth % 9)}-0${1 + (nth % 7)}-1${nth % 10}`,
      assigned_technician: `Crew ${nth % 40}`,
    };
    return encodeRecord({ ...record, record_id: randomUUID(), orders: [order] });
  });
  writeFileSync(join(state, JOURNAL), Buffer.concat(copies));
  return { state, ids };
}

async function timed(work: (nth: number) => Promise<unknown>, times: number): Promise<number> {
  const samples: number[] = [];
  for (let nth = 0; nth < times; nth++) {
    const sent = performance.now();
    await work(nth);
    samples.push(performance.now() - sent);
  }
  return median(samples);
}

async function startUp(state: string) {
  const client = await serve(state);
  await client.listTools();
  return {
    "Spawn to tools/list, ms": client.child.elapsedMs(),
    "Peak until then, MiB": (await client.close()).peakMib,
  };
}

async function useOrders({ state, ids }: { state: string; ids: string[] }, orders: number) {
  const client = await serve(state);
  const list = (args: object) => client.call("list_work_orders", args);
  const figures = {
    "The first list, ms": await timed(
      async () => assert.ok(Number((await list({})).structuredContent.total) >= orders),
      1,
    ),
    "A later list, ms": await timed(() => list({ status: "open" }), 9),
    "Filtered and sorted, ms": await timed(
      (nth) => list({ where: { assigned_technician: { contains: `${nth}` } }, sort: "due_date" }),
      9,
    ),
    "Create, ms": await timed(
      (nth) => client.call("create_work_order", { asset_id: ids[nth], issue_description: "Noise" }),
      9,
    ),
    "Update, ms": await timed(
      (nth) => client.call("update_work_order", { work_order_id: `WO-0000000${nth}`, note: "Seen" }),
      9,
    ),
  };
  return { ...figures, "Peak with them open, MiB": (await client.close()).peakMib };
}

const counts = [SOME_CALLS, MANY_CALLS];
const held = await heldAfter(counts);
const peaks = [await peakAfter(SOME_CALLS), await peakAfter(MANY_CALLS)];
printTable(
  ["Calls", "Held by the tools, MiB", "A server's peak, MiB"],
  counts.map((calls, at) => [fixed(calls), fixed(held[at]!, 1), fixed(peaks[at]!)]),
);
for (const [name, [early, late]] of Object.entries({ held, "at the peak": peaks })) {
  const growth = late! / early!;
  printTarget(`four times the calls, at most a tenth more memory ${name}`, `${fixed(growth, 2)} times`, growth <= 1.1);
}

const [few, many] = [await stateWith(100), await stateWith(ORDERS)];
const starts = await interleaved(11, { few: () => startUp(few.state), many: () => startUp(many.state) });
const uses = await interleaved(3, { few: () => useOrders(few, 100), many: () => useOrders(many, ORDERS) });
const [withFew, withMany] = [
  Object.entries({ ...starts.few, ...uses.few }),
  Object.values({ ...starts.many, ...uses.many }),
];
printTable(
  ["", "100 orders", `${fixed(ORDERS)} orders`],
  withFew.map(([name, figure], at) => [name, fixed(figure), fixed(withMany[at]!)]),
);
const growth = starts.many["Spawn to tools/list, ms"] / starts.few["Spawn to tools/list, ms"];
printTarget("start-up no slower, to within a tenth", `${fixed(growth, 2)} times`, growth <= 1.1);
