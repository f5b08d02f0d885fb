import { ZodJsonSchemaAdapter } from "@tmcp/adapter-zod";
import { StdioTransport } from "@tmcp/transport-stdio";
import { McpServer } from "tmcp";
import { tools } from "./zod-tools.js";

const server = new McpServer(
  { name: "peer", version: "1", description: "peer" },
  { adapter: new ZodJsonSchemaAdapter(), capabilities: { tools: {} } },
);
for (const { name, details, inputSchema, outputSchema, answer } of tools) {
  server.tool({ name, ...details, schema: inputSchema, outputSchema }, answer);
}
new StdioTransport(server).listen();
