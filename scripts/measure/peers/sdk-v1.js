import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { tools } from "./zod-tools.js";

const server = new McpServer({ name: "peer", version: "1" });
for (const { name, details, answer, ...schemas } of tools)
  server.registerTool(name, { ...details, ...schemas }, answer);
await server.connect(new StdioServerTransport());
