import { createServer } from "../mcp/server.js";
import type { Invocation } from "./arguments.js";
import { commonOptions } from "./options.js";

export async function run(invocation: Invocation): Promise<number> {
  const server = createServer(commonOptions(invocation));
  if (process.stdin.isTTY)
    console.error("assetwright is waiting for MCP messages on stdin. For the commands, see --help.");
  await server.serve();
  await server.close();
  return 0;
}
