import assert from "node:assert/strict";
import { test } from "node:test";
import { runTeam } from "../../support/team.js";

test("users who race for refreshes all get their own answers, and no token is reused", async (t) => {
  const counts = await runTeam(t, { users: 8, seconds: 5, tokenSeconds: 3, heartbeat: false });
  const { calls, fewestRefreshes, refreshes: _, causes: __, ...faults } = counts;
  assert.deepEqual(
    faults,
    { failed: 0, crossed: 0, refusals: 0, reuses: 0, controlsHeld: true },
    JSON.stringify(counts),
  );
  assert.ok(calls >= 8 * 4 && fewestRefreshes >= 1, JSON.stringify(counts));
});
