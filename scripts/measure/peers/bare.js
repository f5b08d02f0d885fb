// The floor: a readline loop that checks nothing.
import { createInterface } from "node:readline";
import { answer, tools } from "./answers.js";

const serverInfo = { name: "peer", version: "1" };
const methods = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo }),
  "tools/list": () => ({ tools }),
  "tools/call": ({ name, arguments: args }) => answer(name, args),
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined)
    process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, result: await methods[method](params) })}\n`);
});
