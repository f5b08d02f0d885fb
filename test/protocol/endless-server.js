// A server whose tools can run for ever and report no progress. The file is also its own worker thread.
import { isMainThread, parentPort, workerData } from "node:worker_threads";
import { defineTool, schema } from "../../dist/index.js";
import { McpSession } from "../../dist/mcp/session.js";
import { createDispatcher } from "../../dist/registry/dispatcher.js";
import { serveThread } from "../../dist/registry/thread.js";
import { serveLines } from "../../dist/rpc.js";

const facts = { toolset: "test", scope: null, effect: "read", output: {} };
const tools = [
  defineTool({
    ...facts,
    name: "quiet",
    input: { mode: schema.choice(["return", "loop", "wait"]) },
    async run({ mode }, { checkpoint }) {
      if (mode === "wait") await new Promise(() => undefined);
      while (mode === "loop") checkpoint();
      return {};
    },
  }),
  defineTool({
    ...facts,
    name: "stuck",
    input: {},
    run: async () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  }),
];

if (isMainThread) {
  const dispatcher = createDispatcher({
    tools,
    site: {},
    caller: { scopes: [] },
    threadEntry: new URL(import.meta.url),
  });
  await serveLines(new McpSession(dispatcher), process.stdin, process.stdout);
  await dispatcher.close();
} else serveThread(parentPort, workerData, tools);
