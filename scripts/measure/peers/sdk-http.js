/** An official SDK's server over HTTP at its fastest: one long session, JSON replies, no checks, no sign-in, no log. */
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { tools } from "./zod-tools.js";

const [{ McpServer }, transports] = await Promise.all(
  process.argv[3] === "v1"
    ? [import("@modelcontextprotocol/sdk/server/mcp.js"), import("@modelcontextprotocol/sdk/server/streamableHttp.js")]
    : [import("@modelcontextprotocol/server"), import("@modelcontextprotocol/node")],
);
const Transport = transports.StreamableHTTPServerTransport ?? transports.NodeStreamableHTTPServerTransport;
const transport = new Transport({ sessionIdGenerator: randomUUID, enableJsonResponse: true });
const server = new McpServer({ name: "peer", version: "1" });
for (const { name, details, answer, ...schemas } of tools)
  server.registerTool(name, { ...details, ...schemas }, answer);
await server.connect(transport);

// Handing it the parsed body is quicker than letting it read one.
const listener = createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => transport.handleRequest(request, response, JSON.parse(Buffer.concat(chunks))));
});
listener.listen(0, "127.0.0.1", () => console.error(`http://127.0.0.1:${listener.address().port}`));
