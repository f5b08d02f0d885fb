/** From spawn to the reply to tools/list, handshake included. */
import assert from "node:assert/strict";
import { fixed, printTable, printTarget } from "../../support/report.js";
import { interleaved } from "../../support/sampling.js";
import { StdioClient } from "../../support/stdio-client.js";
import { eachServer, OURS, serversWith } from "../peers/index.js";

const ours = await StdioClient.connect(OURS);
const tools = await ours.listTools();
await ours.close();

const results = await interleaved(
  11,
  eachServer(serversWith(tools), (args) => async () => {
    const client = await StdioClient.connect(args);
    const listed = await client.listTools();
    const ms = client.child.elapsedMs();
    assert.equal(listed.length, tools.length);
    return { ms, ...(await client.close()) };
  }),
);

printTable(
  [`Server, ${tools.length} tools`, "ms", "CPU ms", "Peak MiB"],
  Object.entries(results).map(([name, { ms, cpuMs, peakMib }]) => [name, fixed(ms), fixed(cpuMs), fixed(peakMib)]),
);
const share = results.assetwright.ms / Math.min(results["SDK v1"].ms, results["SDK v2"].ms);
printTarget("at most half the time of the faster official SDK", fixed(share, 2), share <= 0.5);
