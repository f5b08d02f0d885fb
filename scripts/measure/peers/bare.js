// The floor: a readline loop that checks nothing.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const { tools, results } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const serverInfo = { name: "peer", version: "1" };
const methods = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo }),
  "tools/list": () => ({ tools }),
  "tools/call": ({ name, arguments: args }) => results[name][args.asset_id ?? ""],
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined)
    process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, result: methods[method](params) })}\n`);
});
