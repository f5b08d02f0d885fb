import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/command.js";
import { initialize, mainsWorkspace, pipe, request, startServer } from "../support/mcp.js";
import { folderWith } from "../support/workspace.js";

const SPINNING = [join(ROOT, "test/support/spinning-server.js")];
const options = { timeout: 120_000 };
const tracked = (id, name, args) => request(id, "tools/call", { name, arguments: args, _meta: { progressToken: id } });
const cancel = (requestId) => request(undefined, "notifications/cancelled", { requestId });
const about = (id) => (message) => message.id === id || message.params?.progressToken === id;

test("cancelling stops a busy worker, and nothing more is sent for the call", options, async (t) => {
  const server = startServer(t, [], SPINNING);
  server.send(tracked("busy", "spin", { mode: "forever" }));
  server.send(tracked("queued", "spin", { mode: "forever" }));
  await server.next(about("busy"));
  assert.deepEqual((await server.ask("ping")).result, {});
  server.send(cancel("queued"));
  server.send(cancel("busy"));
  // Calls run in order, so this one can answer only if both endless ones have stopped.
  assert.deepEqual((await server.call("spin", { mode: "return" })).structuredContent, {});
  server.child.stdin.end();
  assert.equal(await server.closed, 0);
  assert.deepEqual(
    server.received.filter(about("busy")).map(({ params }) => params?.message),
    ["Started"],
  );
  assert.deepEqual(server.received.filter(about("queued")), []);
});

test("a real load answers ping, and a cancelled plan is never saved", options, async (t) => {
  const server = startServer(t, ["--workspace", mainsWorkspace(60_000)]);
  server.send(tracked("plan", "capital_optimize_investments", { budget: 2e6 }));
  await server.next(about("plan"));
  await server.ask("ping");
  server.send(cancel("plan"));
  assert.equal((await server.call("list_saved")).structuredContent.total, 0);
  assert.equal((await server.call("describe_workspace")).structuredContent.assets, 60_000);
  assert.ok(!server.received.some(({ id }) => id === "plan"));
});

for (const [work, next] of [
  ["a loop in the same tool", { name: "quiet", arguments: { mode: "loop" } }],
  ["a wait in the same tool", { name: "quiet", arguments: { mode: "wait" } }],
  ["another tool that never checks in", { name: "stuck" }],
]) {
  test(`finished replies leave in order, and do not wait behind ${work}`, options, async (t) => {
    const server = startServer(t, [], [join(ROOT, "test/protocol/endless-server.js")]);
    const quick = { name: "quiet", arguments: { mode: "return" } };
    // Once warm, the calls are quick enough for their replies to be held.
    for (let call = 0; call < 50; call++) await server.ask("tools/call", quick);
    const ids = ["a", "b", "c"];
    const burst = [...ids.map((id) => request(id, "tools/call", quick)), request("endless", "tools/call", next)];
    server.child.stdin.write(burst.map((message) => `${JSON.stringify(message)}\n`).join(""));
    await server.next(about("c"));
    assert.deepEqual(
      server.received.slice(-3).map(({ id }) => id),
      ids,
    );
    server.child.kill();
  });
}

test("a crashed worker fails its call and is replaced", options, async (t) => {
  const server = startServer(t, [], SPINNING);
  assert.match((await server.call("spin", { mode: "crash" })).content[0].text, /analysis stopped/);
  assert.deepEqual((await server.call("spin", { mode: "return" })).structuredContent, {});
});

test("at the end of stdin everything in flight is answered", () => {
  const calls = Array.from({ length: 5000 }, (_, id) =>
    request(id, "tools/call", { name: "capital_get_asset", arguments: { asset_id: `M${id % 10}` } }),
  );
  const { status, stderr, replies } = pipe(calls, ["--workspace", mainsWorkspace(10)]);
  assert.deepEqual([status, stderr, replies.length], [0, "", 5000]);
  assert.ok(replies.every(({ id }, index) => id === index));
  assert.ok(replies.every(({ id, result }) => result.structuredContent.asset_id === `M${id % 10}`));
});

test("a dead stdout ends the server quietly, with stdin open and the worker busy", options, async (t) => {
  const server = startServer(t, [], SPINNING);
  let stderr = "";
  server.child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  server.send(tracked("busy", "spin", { mode: "forever" }));
  await server.next(about("busy"));
  server.child.stdout.destroy();
  server.send(request(1, "ping"));
  assert.deepEqual([await server.closed, stderr], [0, ""]);
});

test("with stdout and stderr both dead, each command still exits with its own code", options, async (t) => {
  for (const [args, code] of [
    [[], 0],
    [["check"], 0],
    [["nothing"], 2],
  ]) {
    const server = startServer(t, args);
    server.child.stdout.destroy();
    server.child.stderr.destroy();
    server.send(request(1, "ping"));
    assert.equal(await server.closed, code);
  }
});

test("starting and listing write nothing, read no data, start no thread and load no mathematics", () => {
  // Node's permission model refuses every write and thread, and any read but these.
  const flag = process.allowedNodeEnvironmentFlags.has("--permission") ? "--permission" : "--experimental-permission";
  const folders = readdirSync(join(ROOT, "dist")).filter((name) => name !== "domain");
  const readable = [...folders.map((name) => `dist/${name}*`), "package.json", "dist/domain/vocabulary.js"];
  const NODE_OPTIONS = [flag, ...readable.map((path) => `--allow-fs-read="${join(ROOT, path)}"`)].join(" ");
  const lists = ["tools/list", "resources/list", "prompts/list"].map((method) => request(method, method));
  const messages = [initialize("2025-11-25"), ...lists, request("data", "tools/call", { name: "describe_workspace" })];
  const { byId, stderr } = pipe(messages, ["--workspace", folderWith()], { env: { NODE_OPTIONS } });
  for (const { id } of lists) assert.ok(byId[id]?.result, stderr);
  assert.equal(byId.data.result.isError, true, "The restriction must be in force.");
});
