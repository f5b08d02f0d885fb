// The command lists its tools from a file that the build wrote, and the library from their definitions.
import assert from "node:assert/strict";
import { Readable, Writable } from "node:stream";
import { test } from "node:test";
import { createServer } from "../../dist/index.js";
import { initialize, pipe, request, STATELESS_META } from "../support/mcp.js";

async function fromLibrary(messages, options) {
  let text = "";
  const write = (chunk, _encoding, done) => {
    text += chunk;
    done();
  };
  const input = Readable.from(messages.map((message) => `${JSON.stringify(message)}\n`));
  await createServer(options).serve(input, new Writable({ write }));
  const replies = text.trim().split("\n");
  return Object.fromEntries(replies.map((line) => JSON.parse(line)).map((reply) => [reply.id, reply]));
}

for (const [revision, args, options] of [
  ["2025-11-25", [], {}],
  ["2025-06-18", ["--read-only"], { readOnly: true }],
  ["2024-11-05", ["--toolsets", "wo,skillopt"], { toolsets: ["wo", "skillopt"] }],
]) {
  test(`the command lists what the library does, in ${revision} with [${args.join(" ")}]`, async () => {
    const lists = ["tools/list", "resources/list", "prompts/list"].map((method) => request(method, method));
    const messages = [initialize(revision), ...lists, request("stateless", "tools/list", { _meta: STATELESS_META })];
    const { byId } = pipe(messages, args);
    assert.ok(byId["tools/list"].result.tools.length > 0);
    assert.deepEqual(byId, await fromLibrary(messages, options));
  });
}
