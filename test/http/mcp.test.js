import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { eventsOf } from "../support/http.js";
import { initialize, request, STATELESS_META } from "../support/mcp.js";
import { heldTool, startApp } from "./embedded.js";

const accept = "application/json, text/event-stream";
const cancellation = (requestId) => ({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } });
const stateless = (name) => ({ "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": name });

async function start(t, options) {
  const { url, ask } = await startApp(t, options);
  const post = (json, headers) => ask("/mcp", { json, headers: { accept, ...headers } });
  const open = (json, headers, signal) =>
    fetch(`${url}/mcp`, {
      method: "POST",
      body: JSON.stringify(json),
      headers: { accept, "content-type": "application/json", ...headers },
      signal,
    });
  const session = async (revision = "2025-11-25") => ({
    "mcp-session-id": (await post(initialize(revision))).headers.get("mcp-session-id"),
  });
  return { ask, post, open, session };
}

test("each revision's rules follow its session, or the version header", async (t) => {
  const { post, session } = await start(t);
  const firstTool = async (headers) => (await post(request(1, "tools/list"), headers)).body.result.tools[0];
  assert.equal((await firstTool(await session("2025-03-26"))).outputSchema, undefined);
  assert.ok((await firstTool(await session("2025-06-18"))).outputSchema);
  assert.ok((await firstTool({ "mcp-protocol-version": "2025-11-25" })).outputSchema);
  assert.equal((await firstTool()).outputSchema, undefined);

  const batch = [request(1, "ping"), request(2, "ping")];
  assert.deepEqual(
    (await post(batch, await session("2025-03-26"))).body.map(({ id }) => id),
    [1, 2],
  );
  assert.equal((await post(batch, await session("2025-06-18"))).status, 400);
  assert.equal((await post(request(1, "ping"), { "mcp-protocol-version": "1999-01-01" })).status, 400);
  const offered = await post(initialize("2099-01-01"), { "mcp-protocol-version": "2099-01-01" });
  assert.equal(offered.body.result.protocolVersion, "2025-11-25");
});

test("what is no request gets 202 or 400, and there is no stream to GET", async (t) => {
  const { ask, post } = await start(t);
  const accepted = await post({ jsonrpc: "2.0", method: "notifications/initialized" });
  assert.deepEqual([accepted.status, accepted.text], [202, ""]);
  assert.equal((await post({ jsonrpc: "2.0", id: 1, result: {} })).status, 202);
  const broken = await ask("/mcp", { method: "POST", body: "{", headers: { "content-type": "application/json" } });
  assert.deepEqual([broken.status, broken.body.error.code], [400, -32700]);
  assert.equal((await ask("/mcp", { method: "POST", body: "{}" })).status, 415);
  assert.equal((await ask("/mcp")).status, 405);
});

test("a session works on another server, until it is ended; a made-up one is not found", async (t) => {
  const headers = await (await start(t)).session();
  const { ask, post } = await start(t);
  assert.equal((await post(request(1, "ping"), headers)).status, 200);
  assert.equal((await ask("/mcp", { method: "DELETE", headers })).status, 204);
  assert.equal((await post(request(1, "ping"), headers)).status, 404);
  assert.equal((await post(request(1, "ping"), { "mcp-session-id": "2025-11-25.a.b" })).status, 404);
  assert.equal((await ask("/mcp", { method: "DELETE" })).status, 400);
});

test("progress arrives while the call is still running", async (t) => {
  const { tool, next } = heldTool();
  const { open, session } = await start(t, { tools: [tool] });
  const headers = await session();
  const opening = open(request(7, "tools/call", { name: "hold", _meta: { progressToken: "p" } }), headers);
  const call = await next();
  call.progress("half way");
  const events = eventsOf(await opening);
  const { params } = JSON.parse((await events.next()).value.data);
  assert.deepEqual(params, { progressToken: "p", progress: 1, message: "half way" });
  call.finish();
  assert.equal(JSON.parse((await events.next()).value.data).result.structuredContent.done, true);
  assert.ok((await events.next()).done);
});

test("a cancellation reaches its own session's call, and no other's of the same id", async (t) => {
  const { tool, next } = heldTool();
  const { post, session } = await start(t, { tools: [tool] });
  const [mine, theirs] = [await session(), await session()];
  const myReply = post(request(1, "tools/call", { name: "hold" }), mine);
  const myCall = await next();
  const theirReply = post(request(1, "tools/call", { name: "hold" }), theirs);
  const theirCall = await next();
  assert.equal((await post(cancellation(1), mine)).status, 202);
  assert.deepEqual([myCall.signal.aborted, theirCall.signal.aborted], [true, false]);
  assert.equal((await myReply).text, "");
  theirCall.finish();
  assert.equal((await theirReply).body.result.structuredContent.done, true);
});

test("a dropped connection cancels a call in 2026-07-28, and not before", async (t) => {
  const { tool, next } = heldTool();
  const { open, post } = await start(t, { tools: [tool] });
  async function dropped(params, headers) {
    const leaving = new AbortController();
    const reply = open(request(1, "tools/call", params), headers, leaving.signal);
    const call = await next();
    leaving.abort();
    await assert.rejects(reply);
    return call;
  }
  const older = await dropped({ name: "hold" });
  const { signal } = await dropped({ name: "hold", _meta: STATELESS_META }, stateless("hold"));
  if (!signal.aborted) await once(signal, "abort");
  await post(request(2, "ping"));
  assert.equal(older.signal.aborted, false);
  older.finish();
});

test("a name in base64 must be the body's, and a missing scope is a 403", async (t) => {
  const { post } = await start(t, { scopes: ["assets:read"] });
  const call = (name, named = name) =>
    post(request(1, "tools/call", { name, arguments: {}, _meta: STATELESS_META }), stateless(named));
  assert.equal((await call("capital_session_info", `=?base64?${btoa("capital_session_info")}?=`)).status, 200);
  const other = await call("capital_session_info", `=?base64?${btoa("list_assets")}?=`);
  assert.deepEqual([other.status, other.body.error.code], [400, -32020]);
  const refused = await call("capital_analyze_risk");
  assert.equal(refused.status, 403);
  assert.match(refused.text, /needs the scope risk:analyze/);
});
