import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { PassThrough } from "node:stream";
import { createApp, defineTool, schema } from "../../dist/index.js";
import { ask } from "../support/http.js";
import { folderWith } from "../support/workspace.js";

/** A tool, `hold`, whose calls wait until the test lets them go. `next()` gives `{signal, progress, finish}`. */
export function heldTool() {
  const calls = new EventEmitter();
  const tool = defineTool({
    name: "hold",
    title: "Hold",
    toolset: "test",
    description: "Waits.",
    scope: null,
    effect: "read",
    usesData: false,
    input: {},
    output: { done: schema.flag() },
    run: (_args, { signal, progress }) =>
      new Promise((resolve, reject) => {
        signal.addEventListener("abort", () => reject(signal.reason));
        calls.emit("call", { signal, progress, finish: () => resolve({ done: true }) });
      }),
  });
  return { tool, next: async () => (await once(calls, "call"))[0] };
}

/** The app in this process, listening, and closed with the test. */
export async function startApp(t, options = {}) {
  const app = createApp({ state: folderWith(), env: {}, log: new PassThrough().resume(), ...options });
  t.after(() => app.close());
  const url = await app.listen(0);
  return { app, url, ask: (path, request) => ask(url + path, request) };
}

/** The address of a user's own server. */
export async function listening(t, listener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}`;
}
