// A server whose one tool never ends unless it is cancelled. The file is also its own worker thread.
import { isMainThread, parentPort, workerData } from "node:worker_threads";
import { defineTool, schema } from "../../dist/index.js";
import { McpSession } from "../../dist/mcp/session.js";
import { createDispatcher } from "../../dist/registry/dispatcher.js";
import { serveThread } from "../../dist/registry/thread.js";
import { serveLines } from "../../dist/rpc.js";

const spin = defineTool({
  name: "spin",
  toolset: "test",
  scope: null,
  effect: "read",
  input: { mode: schema.choice(["forever", "return", "crash"]) },
  output: {},
  async run({ mode }, { progress, checkpoint }) {
    if (mode === "crash") await new Promise(() => setImmediate(() => JSON.parse("crash")));
    progress("Started");
    try {
      while (mode === "forever") checkpoint();
    } finally {
      progress("Stopped");
    }
    return {};
  },
});

if (isMainThread) {
  const dispatcher = createDispatcher({
    tools: [spin],
    site: {},
    caller: { scopes: [] },
    threadEntry: new URL(import.meta.url),
  });
  await serveLines(new McpSession(dispatcher), process.stdin, process.stdout);
  await dispatcher.close();
} else serveThread(parentPort, workerData, [spin]);
