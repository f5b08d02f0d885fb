import assert from "node:assert/strict";
import { test } from "node:test";
import { site } from "./fixtures.js";

process.env.TZ = "America/Vancouver";

test("orders fall due by the local date, which is still the 10th when it is the 11th in Greenwich", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.parse("2025-03-11T03:00:00Z") });
  const { call, create } = site();
  assert.equal((await create({ priority: "high" })).due_date, "2025-03-17");
  const { work_order_id } = await create({ priority: "low" });
  assert.equal((await call("update_work_order", { work_order_id, priority: "critical" })).due_date, "2025-03-11");
  assert.equal((await create({ due_date: "2025-03-10" })).overdue, false);
  assert.equal((await create({ due_date: "2025-03-09" })).overdue, true);
  assert.equal((await call("list_work_orders", { where: { overdue: true } })).total, 1);
});
