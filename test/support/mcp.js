import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";
import { assetwright, CLI, cleanEnvironment } from "./command.js";
import { folderWith } from "./workspace.js";

export const META = "io.modelcontextprotocol/";
export const STATELESS_META = { [`${META}protocolVersion`]: "2026-07-28", [`${META}clientCapabilities`]: {} };

export const request = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });
export const initialize = (protocolVersion) =>
  request("init", "initialize", { protocolVersion, capabilities: {}, clientInfo: { name: "test", version: "1" } });
const lineOf = (message) => `${typeof message === "string" ? message : JSON.stringify(message)}\n`;

/** Pipes messages or raw lines through a server until it exits: `{status, stderr, replies, byId}`. */
export function pipe(messages, args = [], options = {}) {
  const { status, stdout, stderr } = assetwright(args, { input: messages.map(lineOf).join(""), ...options });
  const replies = stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  return { status, stderr, replies, byId: Object.fromEntries(replies.map((reply) => [reply.id, reply])) };
}

/** A running server, started in / as Claude Desktop does, and ended with the test. */
export function startServer(t, args = [], program = [CLI]) {
  const child = spawn(process.execPath, [...program, ...args], { cwd: "/", env: cleanEnvironment() });
  t.after(() => child.kill());
  child.stdin.on("error", () => undefined);
  const received = [];
  const events = new EventEmitter().setMaxListeners(0);
  const closed = once(child, "close").then(([code]) => code);
  createInterface({ input: child.stdout }).on("line", (line) => {
    received.push(JSON.parse(line));
    events.emit("message");
  });
  const died = closed.then((code) => new Error(`The server exited with ${code}.`));
  const send = (message) => child.stdin.write(lineOf(message));
  async function next(matches) {
    while (!received.some(matches)) {
      const outcome = await Promise.race([once(events, "message"), died]);
      if (outcome instanceof Error) throw outcome;
    }
    return received.find(matches);
  }
  let lastId = 0;
  function ask(method, params) {
    const id = ++lastId;
    send(request(id, method, params));
    return next((message) => message.id === id);
  }
  const call = async (name, given) => (await ask("tools/call", { name, arguments: given })).result;
  return { child, received, closed, send, next, ask, call };
}

/** A register of `count` synthetic mains, M0 onward. */
export function mainsCsv(count) {
  const row = (n) => `M${n},Main ${n},water_main,${1920 + (n % 90)}-06-01,Cast iron,150,${50 + (n % 200)}\n`;
  const rows = Array.from({ length: count }, (_, n) => row(n));
  return `asset_id,name,type,install_date,material,diameter_mm,length_m\n${rows.join("")}`;
}

export const mainsWorkspace = (count) => folderWith({ "assets.csv": mainsCsv(count) });
