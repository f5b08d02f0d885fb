import assert from "node:assert/strict";
import { PassThrough } from "node:stream";
import { test } from "node:test";
import { setImmediate as tick } from "node:timers/promises";
import { serveLines } from "../../dist/rpc.js";
import { CLI } from "../support/command.js";
import { pipe, request, startServer } from "../support/mcp.js";

const MIB = 2 ** 20;
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const ping = (id, json) => `{"jsonrpc":"2.0","id":"${id}","method":"ping","params":{"x":${json}}}`;

test("each bad line gets the specification's error, and the next is served", async (t) => {
  const server = startServer(t);
  for (const [line, code, id] of [
    ["{broken", -32700, null],
    ["42", -32600, null],
    ["null", -32600, null],
    ["[]", -32600, null],
    [Array(1001).fill(request("many", "ping")), -32600, null],
    [{ id: "a", method: "ping" }, -32600, "a"],
    [request("a", 7), -32600, "a"],
    [request(null, "ping"), -32600, null],
    [request({}, "ping"), -32600, null],
    [request("a", "ping", "text"), -32600, "a"],
    [request("a", "constructor"), -32601, "a"],
    [request("a", "tools/call", []), -32602, "a"],
    [request("a", "tools/call", {}), -32602, "a"],
    [request("a", "tools/call", { name: "__proto__" }), -32602, "a"],
    [request("a", "tools/call", { name: "summarize", arguments: [1] }), -32602, "a"],
    [request("a", "tools/list", { cursor: "x" }), -32602, "a"],
    [request("a", "prompts/get", { name: "nothing" }), -32602, "a"],
    [request("a", "prompts/get", { name: "plan_capital", arguments: { objective: "x" } }), -32602, "a"],
    [request("a", "prompts/get", { name: "plan_capital", arguments: nested(1e5) }), -32602, "a"],
    [request("a", "resources/read", { uri: "assetwright://assets/%E0" }), -32002, "a"],
  ]) {
    server.received.length = 0;
    server.send(line);
    const reply = await server.next(() => true);
    assert.deepEqual([reply.error?.code, reply.id], [code, id], JSON.stringify(line).slice(0, 200));
  }
  assert.deepEqual((await server.ask("ping")).result, {});
});

test("blank lines, notifications and stray responses get no reply; a byte-order mark and CRLF are fine", () => {
  const cancelled = request(undefined, "notifications/cancelled", { requestId: 99 });
  const stray = { jsonrpc: "2.0", id: 5, result: {} };
  const { replies } = pipe([
    `\uFEFF${ping("é", 1)}\r`,
    "",
    request(undefined, "nothing"),
    cancelled,
    [cancelled],
    stray,
  ]);
  assert.deepEqual(replies, [{ jsonrpc: "2.0", id: "é", result: {} }]);
});

test("a batch gets one array, with an entry for each request and each fault", () => {
  const { replies } = pipe([[request(1, "ping"), request(undefined, "ping"), 7, request(2, "nothing")]]);
  assert.equal(replies.length, 1);
  const outcomes = replies[0].map(({ id, error }) => [id, error?.code]);
  assert.deepEqual(outcomes, [
    [1, undefined],
    [null, -32600],
    [2, -32601],
  ]);
});

test("64 deep and 16 MiB are served, and one more is refused", () => {
  const sized = (id, bytes) => ping(id, `"${"x".repeat(bytes - ping(id, '""').length)}"`);
  const { replies, byId } = pipe([
    ping("deep", nested(62)),
    ping("deeper", nested(63)),
    ping("quoted", JSON.stringify(`\\"${nested(100)}`)),
    sized("long", 16 * MIB),
    sized("longer", 16 * MIB + 1),
    request("next", "ping"),
  ]);
  assert.deepEqual(Object.keys(byId).sort(), ["deep", "long", "next", "null", "quoted"]);
  assert.deepEqual(
    replies.filter(({ id }) => id === null).map(({ error }) => error.code),
    [-32600, -32600],
  );
});

test("a huge line and a very deep one each get one error under a small heap", async (t) => {
  const server = startServer(t, [], ["--max-old-space-size=48", CLI]);
  const chunk = Buffer.alloc(MIB, "x");
  for (let sent = 0; sent < 256; sent++) server.child.stdin.write(chunk);
  // The refusal does not wait for the line to end.
  await server.next(({ error }) => /16 MiB/.test(error.message));
  server.send("");
  server.send(nested(4 * MIB));
  await server.ask("ping");
  assert.deepEqual(
    server.received.map(({ error }) => error?.code),
    [-32600, -32600, undefined],
  );
});

test("large unanswered requests wait in the pipe", async () => {
  const input = new PassThrough();
  let started = 0;
  const neverAnswers = { request: () => new Promise(() => started++) };
  void serveLines(neverAnswers, input, new PassThrough());
  for (let n = 0; n < 8; n++) input.write(`${ping(n, `"${"x".repeat(9 * MIB)}"`)}\n`);
  await tick();
  assert.equal(started, 4);
});

test("deep JSON inside a string is refused as a bad argument, wherever it is", async (t) => {
  const server = startServer(t);
  const deep = `{"material":${nested(200_000)}}`;
  for (const args of [deep, { params: deep }, { where: deep }, { assumptions: deep }, { asset_ids: nested(200_000) }]) {
    const { isError, content } = await server.call("capital_analyze_risk", args);
    assert.equal(isError, true);
    assert.match(content[0].text, /at most 64 deep/);
  }
  const odd = await server.call("capital_get_asset", { asset_id: "a", transformer_id: { toString: 1 } });
  assert.match(odd.content[0].text, /the two differ/);
});
