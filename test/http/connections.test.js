import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { createApp, defineTool, schema } from "../../dist/index.js";
import { folderWith } from "../support/workspace.js";
import { startApp } from "./embedded.js";

test("a shutdown lets a slow reader have the whole of its reply", async (t) => {
  // More than the sockets' buffers hold.
  const description = "x".repeat(24e6);
  const input = {};
  const output = { done: schema.flag() };
  const facts = { name: "big", title: "Big", toolset: "test", scope: null, effect: "read" };
  const tool = defineTool({ ...facts, description, input, output, run: () => ({ done: true }) });
  const { app, url, ask } = await startApp(t, { tools: [tool] });
  const [response] = await once(request(`${url}/v1/tools`, { agent: false }).end(), "response");
  const closed = app.close();
  const refused = await ask("/health").catch(() => undefined);
  const { tools } = JSON.parse(await text(response));
  assert.equal(tools.find(({ name }) => name === "big").description.length, 24e6);
  assert.equal(refused?.status, 503);
  await closed;
  await assert.rejects(ask("/health"));
});

test("a request whose client left before its body was read is not waited for", async (t) => {
  const log = new PassThrough();
  const app = createApp({ state: folderWith(), env: { ASSETWRIGHT_SHUTDOWN_SECONDS: "1" }, log });
  const server = createServer().listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const headers = { "content-type": "application/json" };
  const url = `http://127.0.0.1:${server.address().port}/risk/analyze`;
  const sent = request(url, { method: "POST", headers }).on("error", () => undefined);
  sent.write("{");
  const [incoming, response] = await once(server, "request");
  sent.destroy();
  await new Promise((resolve) => incoming.once("close", resolve));
  app(incoming, response);
  await app.close();
  assert.match(await text(log.end()), /"code":"bad_body"/);
});

test("a wrong method or path is checked for its origin, and told, like any other request", async (t) => {
  const origin = "https://gis.example.org";
  const { ask } = await startApp(t, { env: { ASSETWRIGHT_ALLOWED_ORIGINS: origin } });
  for (const [path, method, expected] of [
    ["/mcp", "PUT", 405],
    ["/assets/50%", "GET", 400],
  ]) {
    const { status, headers } = await ask(path, { method, headers: { origin } });
    assert.deepEqual([status, headers.get("access-control-allow-origin")], [expected, origin]);
    assert.ok(headers.has("x-request-id"));
    assert.equal((await ask(path, { method, headers: { origin: "https://other.example" } })).status, 403);
  }
});

test("each request in a batch counts against the rate", async (t) => {
  const key = "0123456789abcdefghijklmn";
  const { ask } = await startApp(t, {
    env: { ASSETWRIGHT_API_KEYS: `${key}:viewer`, ASSETWRIGHT_RATE_LIMIT_PER_MIN: "3" },
  });
  const json = [1, 2, 3, 4, 5].map((id) => ({ jsonrpc: "2.0", id, method: "ping" }));
  const post = () => ask("/mcp", { json, headers: { "x-api-key": key } });
  assert.deepEqual(
    (await post()).body.map(({ error }) => error?.code),
    [undefined, undefined, undefined, -32600, -32600],
  );
  assert.equal((await post()).status, 429);
});

test("a notification in an unknown revision is a 400, as a request is", async (t) => {
  const { ask } = await startApp(t);
  const json = { jsonrpc: "2.0", method: "notifications/initialized" };
  const statusIn = async (version) =>
    (await ask("/mcp", { json, headers: { "mcp-protocol-version": version } })).status;
  assert.deepEqual([await statusIn("2025-11-25"), await statusIn("1999-01-01")], [202, 400]);
});
