/**
 * A team on short tokens. Each user signs in at oidc-provider, which rotates at every refresh and revokes on reuse, hands
 * the tokens over twice at once, and then makes four calls at a time, a second apart. Half of them may not analyse risk, and each asks for
 * a neighbour's session too. With the heartbeat off, every refresh is one that those four calls race for.
 */
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { runNode } from "../../support/child.js";
import { fixed, printTable, printTarget } from "../../support/report.js";

const TEAM = fileURLToPath(new URL("../../../test/support/team.js", import.meta.url));
const SETUP = { users: 100, seconds: 120, tokenSeconds: 10 };
const COLUMNS = {
  calls: "Calls",
  failed: "Failed",
  crossed: "Crossed",
  refreshes: "Refreshes",
  fewestRefreshes: "Fewest for a user",
  refusals: "Refused refreshes",
  reuses: "Reuses",
};
type Counts = Record<keyof typeof COLUMNS, number> & { controlsHeld: boolean; causes: Record<string, number> };

async function run(heartbeat: boolean): Promise<Counts> {
  const counts: Counts = JSON.parse((await runNode([TEAM, JSON.stringify({ ...SETUP, heartbeat })])).output);
  assert.ok(counts.controlsHeld, "The first tokens must have expired, and a replay must count as a reuse.");
  return counts;
}

const runs = { "By heartbeat": await run(true), "On demand": await run(false) };
printTable(
  [`${SETUP.users} users, ${SETUP.seconds} s, ${SETUP.tokenSeconds} s tokens`, ...Object.values(COLUMNS)],
  Object.entries(runs).map(([name, counts]) => [
    name,
    ...Object.keys(COLUMNS).map((column) => fixed(counts[column as keyof typeof COLUMNS])),
  ]),
);
for (const [name, { causes }] of Object.entries(runs)) {
  for (const [cause, times] of Object.entries(causes)) console.log(`- ${name}, ${fixed(times)} times: ${cause}`);
}
const targets = { failed: "no failed call", reuses: "no reuse detected", crossed: "nothing crosses between users" };
for (const [column, target] of Object.entries(targets)) {
  const total = Object.values(runs).reduce((sum, counts) => sum + counts[column as keyof typeof targets], 0);
  printTarget(target, fixed(total), total === 0);
}
