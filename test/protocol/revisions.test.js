import assert from "node:assert/strict";
import { test } from "node:test";
import { initialize, META, pipe, request, STATELESS_META } from "../support/mcp.js";

for (const [revision, expected] of Object.entries({
  "2024-11-05": { batches: false, annotations: false, schemas: false, messages: false, argumentResults: false },
  "2025-03-26": { batches: true, annotations: true, schemas: false, messages: true, argumentResults: false },
  "2025-06-18": { batches: false, annotations: true, schemas: true, messages: true, argumentResults: false },
  "2025-11-25": { batches: false, annotations: true, schemas: true, messages: true, argumentResults: true },
})) {
  test(`revision ${revision} gets its own rules`, () => {
    const { byId, replies } = pipe([
      initialize(revision),
      { jsonrpc: "2.0", method: "notifications/initialized" },
      request("list", "tools/list"),
      request("bad", "tools/call", { name: "capital_optimize_investments", arguments: { budget: "lots" } }),
      request("plan", "tools/call", {
        name: "capital_optimize_investments",
        arguments: { budget: 1e6 },
        _meta: { progressToken: 0 },
      }),
      request("gone", "resources/read", { uri: "assetwright://assets/nothing" }),
      [request("batched", "ping")],
    ]);
    const [tool] = byId.list.result.tools;
    const progress = replies.filter(({ method }) => method === "notifications/progress");
    assert.equal(byId.init.result.protocolVersion, revision);
    assert.deepEqual(
      {
        batches: replies.some(Array.isArray),
        annotations: "annotations" in tool,
        schemas: "outputSchema" in tool && "title" in tool,
        messages: "message" in progress[0].params,
        argumentResults: byId.bad.result?.isError === true,
      },
      expected,
    );
    if (!expected.batches) assert.equal(byId.null.error.code, -32600);
    if (!expected.argumentResults) assert.equal(byId.bad.error.code, -32602);
    assert.equal(byId.gone.error.code, -32002);
    assert.ok(!("resultType" in byId.list.result));
    assert.ok(progress.every(({ params }, n) => params.progressToken === 0 && params.progress === n + 1));
    assert.ok(replies.indexOf(progress.at(-1)) < replies.indexOf(byId.plan));
  });
}

test("initialize offers the newest revision with a handshake in place of any other", () => {
  for (const asked of ["2026-07-28", "1999-01-01"]) {
    assert.equal(pipe([initialize(asked)]).byId.init.result.protocolVersion, "2025-11-25");
  }
});

test("revision 2026-07-28 is served request by request, even after an old handshake", () => {
  const modern = (method, params) => request(method, method, { _meta: STATELESS_META, ...params });
  const lists = ["server/discover", "tools/list", "prompts/list", "resources/list", "resources/templates/list"];
  const removed = ["ping", "initialize", "logging/setLevel"];
  const { byId, replies } = pipe([
    initialize("2024-11-05"),
    ...[...lists, ...removed].map((method) => modern(method)),
    modern("resources/read", { uri: "assetwright://workspace" }),
    modern("tools/call", { name: "capital_get_asset" }),
    modern("prompts/get", { name: "plan_capital" }),
    modern("subscriptions/listen", { notifications: { toolsListChanged: true } }),
    request("gone", "resources/read", { uri: "assetwright://nothing", _meta: STATELESS_META }),
    request("future", "tools/list", { _meta: { ...STATELESS_META, [`${META}protocolVersion`]: "2099-01-01" } }),
    request("half", "tools/list", { _meta: { [`${META}protocolVersion`]: "2026-07-28" } }),
    request("bare", "server/discover"),
  ]);
  const cacheable = [...lists, "resources/read"];
  for (const method of [...cacheable, "tools/call", "prompts/get", "subscriptions/listen"]) {
    const { resultType, _meta, ttlMs, cacheScope } = byId[method].result;
    assert.equal(resultType, "complete");
    assert.equal(_meta[`${META}serverInfo`].name, "assetwright");
    assert.equal(ttlMs >= 0 && cacheScope === "private", cacheable.includes(method), method);
  }
  for (const method of removed) assert.equal(byId[method].error.code, -32601);
  for (const id of ["gone", "half", "bare"]) assert.equal(byId[id].error.code, -32602);
  assert.equal(byId["tools/call"].result.isError, true);
  assert.ok(byId["tools/list"].result.tools[0].outputSchema);
  assert.equal(byId.future.error.code, -32022);
  const supported = byId["server/discover"].result.supportedVersions;
  assert.deepEqual(byId.future.error.data, { supported, requested: "2099-01-01" });
  const acknowledged = replies.find(({ method }) => method === "notifications/subscriptions/acknowledged");
  assert.equal(acknowledged.params._meta[`${META}subscriptionId`], "subscriptions/listen");
});
