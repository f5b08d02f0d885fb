import assert from "node:assert/strict";
import fs, { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { test } from "node:test";
import { creating, framed, idsOf, site } from "./fixtures.js";

function siteWith(content) {
  const made = site();
  mkdirSync(made.state);
  writeFileSync(made.journal, content);
  return made;
}

/** Stands in for one of Node's file calls until `run` ends, to stage what a disk or a rival does at that instant. */
async function withFileCall(name, standIn, run) {
  const real = fs[name];
  fs[name] = (...args) => standIn(real, ...args);
  syncBuiltinESMExports();
  try {
    return await run();
  } finally {
    fs[name] = real;
    syncBuiltinESMExports();
  }
}

function beatenBy(rival, run) {
  let raced = false;
  const write = (real, file, bytes, ...rest) => {
    if (!raced) real(file, rival(JSON.parse(bytes.subarray(18))));
    raced = true;
    return real(file, bytes, ...rest);
  };
  return withFileCall("writeSync", write, run);
}

const [A, B] = ["WO-0000000A", "WO-0000000B"];
const updating = (expected_version, changes) =>
  framed({ action: "update", work_order_id: A, expected_version, changes });

test("a version 1 journal opens whole, and its keys still hold", async () => {
  const { call } = siteWith(readFileSync(new URL("version-1.journal", import.meta.url)));
  const { items, notes } = await call("list_work_orders");
  assert.deepEqual(notes, []);
  assert.deepEqual(
    items.map((each) => [each.asset_id, each.status, each.priority, each.due_date, each.estimated_cost, each.version]),
    [
      ["T-2", "open", "medium", "2027-06-30", 2000, 1],
      ["T-1", "open", "medium", "2027-06-30", 1000, 1],
      ["T-1", "in_progress", "high", "2027-01-15", null, 2],
    ],
  );
  const order = items[2];
  assert.deepEqual([order.assigned_technician, order.notes[0].text], ["Zoë", "Gasket ordered"]);
  assert.deepEqual(
    order.history.map((each) => each.requested_by),
    ["Ana", "Ben"],
  );
  const args = { asset_id: "T-1", issue_description: "Oil leak", priority: "high", due_date: "2027-01-15" };
  const again = await call("create_work_order", { ...args, requested_by: "Ana", idempotency_key: "leak" });
  assert.deepEqual([again.work_order_id, again.created], [order.work_order_id, false]);
  assert.equal((await call("create_plan_work_orders", { plan_id: items[0].plan_id })).created, false);
});

test("the first valid record in file order wins", async () => {
  const creations = framed(creating(A, { key: "k" })) + framed(creating(B, { key: "k" })) + framed(creating(A));
  const { call } = siteWith(creations + updating(1, { priority: "high" }) + updating(1, { status: "closed" }));
  const { items } = await call("list_work_orders");
  assert.deepEqual(
    items.map((each) => [each.work_order_id, each.priority, each.status]),
    [[A, "high", "open"]],
  );
});

test("a record cut at any byte harms no other, and once another follows it is reported as torn", async () => {
  const { call, journal } = siteWith("");
  const cut = framed(creating("WO-0000000C"));
  for (let length = 2; length < cut.length - 1; length++) {
    rmSync(journal);
    assert.equal((await call("list_work_orders")).total, 0);
    writeFileSync(journal, framed(creating(A)) + cut.slice(0, length));
    assert.match((await call("list_work_orders")).notes[0], /incomplete record/);
    appendFileSync(journal, framed(creating(B)));
    const list = await call("list_work_orders");
    assert.deepEqual(idsOf(list), [B, A]);
    assert.match(list.notes.join(), /^Skipped 1 torn record/);
  }
});

test("a record that is still being written counts once it is finished", async () => {
  const record = framed(creating(A));
  const { call, journal } = siteWith(record.slice(0, 100));
  assert.equal((await call("list_work_orders")).total, 0);
  appendFileSync(journal, record.slice(100));
  const list = await call("list_work_orders");
  assert.deepEqual([idsOf(list), list.notes], [[A], []]);
});

test("a changed byte fails the checksum, and CRLF line ends do not", async () => {
  const content = framed(creating(A)).replace("Oil", "Oit") + framed(creating(B));
  const list = await siteWith(content.replaceAll("\n", "\r\n")).call("list_work_orders");
  assert.deepEqual(idsOf(list), [B]);
  assert.match(list.notes[0], /1 torn record/);
});

test("a later format stops reading and writing", async () => {
  const content = framed(creating(A)) + framed({ version: 2, action: "merge" });
  const { call, create, journal } = siteWith(content);
  const refusal = { code: "storage_failed", message: /format version 2\. Update assetwright/ };
  await assert.rejects(call("list_work_orders"), refusal);
  await assert.rejects(create(), refusal);
  assert.equal(readFileSync(journal, "utf8"), content);
});

test("a journal restored from a backup is read afresh", async () => {
  const { call, journal } = siteWith(framed(creating(A)));
  await call("list_work_orders");
  writeFileSync(journal, framed(creating(B)));
  assert.deepEqual(idsOf(await call("list_work_orders")), [B]);
});

test("a short write is an error that never becomes an order, unless only the newline is missing", async () => {
  const { create, another } = site();
  const shortBy = (missing, issue_description) =>
    withFileCall(
      "writeSync",
      (real, file, bytes) => real(file, bytes.subarray(0, -missing)),
      () => create({ issue_description }),
    );
  await assert.rejects(shortBy(2, "refused"), { code: "storage_failed", message: /^Nothing was saved.*disk space/ });
  await shortBy(1, "whole");
  await create({ issue_description: "later" });
  const { items } = await another()("list_work_orders");
  assert.deepEqual(
    items.map((each) => each.issue_description),
    ["later", "whole"],
  );
});

test("a failed fsync is not acknowledged, and a retry with the key makes no second order", async () => {
  const { create, call } = site();
  const fail = () => {
    throw new Error("EIO");
  };
  const attempt = () => create({ idempotency_key: "k" });
  await assert.rejects(withFileCall("fsyncSync", fail, attempt), /may or may not be kept/);
  await assert.rejects(withFileCall("fsyncSync", fail, attempt), /may or may not be kept/);
  await attempt();
  assert.equal((await call("list_work_orders")).total, 1);
});

test("an update that loses a race is checked and applied again", async () => {
  const { call } = siteWith(framed(creating(A)));
  const update = (args) => () => call("update_work_order", { work_order_id: A, ...args });
  const order = await beatenBy(() => updating(1, { priority: "high" }), update({ note: "mine" }));
  assert.deepEqual([order.priority, order.notes.length, order.version], ["high", 1, 3]);
  await assert.rejects(
    beatenBy(() => updating(3, { status: "closed" }), update({ status: "in_progress" })),
    /is closed/,
  );
});

test("a creation that loses a race for its key answers with the winner", async () => {
  const { create, call } = site();
  const order = await beatenBy(
    ({ key, request }) => framed(creating(A, { key, request })),
    () => create({ idempotency_key: "k" }),
  );
  assert.deepEqual([order.work_order_id, order.created], [A, false]);
  assert.equal((await call("list_work_orders")).total, 1);
});
