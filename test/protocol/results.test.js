import assert from "node:assert/strict";
import { test } from "node:test";
import { openDispatcher } from "../../dist/index.js";
import { startServer } from "../support/mcp.js";
import { folderWith } from "../support/workspace.js";

const serverWith = (t, csv) => startServer(t, ["--workspace", folderWith({ "assets.csv": csv })]);
const sizeOf = ({ structuredContent, content }) =>
  Math.max(JSON.stringify(structuredContent).length, content[0].text.length);

test("a huge cell is shortened for a model, visibly, and is whole for a program", async (t) => {
  const name = `x${"🚰".repeat(17_500)}`;
  const workspace = folderWith({
    "assets.csv": `asset_id,name,type,install_year\nA,${name},pump,1970\nB,Short,pump,1980\n`,
  });
  const server = startServer(t, ["--workspace", workspace]);
  const short = `x${"🚰".repeat(499)}... [cut from 35001 characters]`;
  for (const [tool, args, rowsOf] of [
    ["capital_get_asset", { asset_id: "A" }, (result) => [result]],
    ["capital_get_assets", {}, ({ items }) => items],
    ["capital_analyze_risk", { response_format: "json" }, ({ risks }) => risks],
  ]) {
    const result = await server.call(tool, args);
    const { structuredContent: structured, content } = result;
    assert.ok(sizeOf(result) <= 25_000, tool);
    assert.equal(rowsOf(structured).find(({ asset_id }) => asset_id === "A").name, short);
    assert.ok(!structured.next_cursor, "A page is measured by its shortened rows.");
    assert.match(structured.notes.at(-1), /are shortened/);
    assert.ok(content[0].text.includes(short) && content[0].text.includes("are shortened"));
  }
  assert.doesNotMatch((await server.call("capital_get_asset", { asset_id: "B" })).content[0].text, /shortened/);
  const { structured } = await openDispatcher({ workspace }).call("capital_get_asset", { asset_id: "A" });
  assert.equal(structured.name, name);
});

test("an asset with 900 columns fits, and says how to reach the rest", async (t) => {
  const headers = Array.from({ length: 900 }, (_, index) => `survey_answer_${index}`);
  const server = serverWith(
    t,
    `asset_id,type,${headers}\nA,pump,${headers.map((header) => `the reply to ${header}`)}\n`,
  );
  const result = await server.call("capital_get_asset", { asset_id: "A" });
  const { other_columns, notes } = result.structuredContent;
  assert.ok(sizeOf(result) <= 25_000);
  assert.match(notes.at(-1), new RegExp(`leaves out ${900 - Object.keys(other_columns).length} more columns.* fields`));
  const { items } = (await server.call("capital_get_assets", { fields: ["survey_answer_899"] })).structuredContent;
  assert.equal(items[0].survey_answer_899, "the reply to survey_answer_899");
});

test("other_columns repeats no field, and keeps a cell that the field of its name does not show", async (t) => {
  const server = serverWith(
    t,
    "asset_id,type,replacement_cost,install_date,notes,zone\nA,pump,5000.0,unsure,Noisy,East\n",
  );
  const { other_columns } = (await server.call("capital_get_asset", { asset_id: "A" })).structuredContent;
  assert.deepEqual(other_columns, { install_date: "unsure", notes: "Noisy", zone: "East" });
});

test("each asset has its own caveats, whichever were asked for before, and they follow the assumptions", async (t) => {
  const rows = ["water_main", "pump"].flatMap((type) =>
    ["", 900].flatMap((cost) => ["", 70].flatMap((loss) => ["", 50].map((length) => [type, cost, loss, length]))),
  );
  const server = serverWith(
    t,
    `asset_id,type,replacement_cost,failure_cost,length_m\n${rows.map((row, index) => `A${index},${row}\n`).join("")}`,
  );
  for (const currentPrice of [undefined, 1800]) {
    if (currentPrice) assert.ok(!(await server.call("set_assumptions", { cost_per_m: currentPrice })).isError);
    for (const index of rows.keys()) {
      const asset_id = `A${index}`;
      const one = await server.call("capital_get_asset", { asset_id });
      const listed = await server.call("capital_get_assets", { where: { asset_id } });
      assert.deepEqual(one.structuredContent.notes, listed.structuredContent.notes);
      assert.deepEqual(one.structuredContent.assumptions, listed.structuredContent.assumptions);
      const [ours, theirs] = [one, listed].map(({ content }) => /## assumptions[\s\S]*/.exec(content[0].text)[0]);
      assert.equal(ours, theirs);
    }
  }
});

test("tools that only add are not called destructive", async (t) => {
  const { tools } = (await serverWith(t, "asset_id\nA\n").ask("tools/list")).result;
  for (const [name, expected] of [
    ["create_work_order", [false, false, false]],
    ["create_plan_work_orders", [false, false, true]],
    ["update_work_order", [false, true, false]],
  ]) {
    const { annotations } = tools.find((tool) => tool.name === name);
    const { readOnlyHint, destructiveHint, idempotentHint = false } = annotations;
    assert.deepEqual([readOnlyHint, destructiveHint, idempotentHint], expected, name);
  }
});
