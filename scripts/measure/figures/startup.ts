/** From spawn to the reply to tools/list, handshake included. */
import assert from "node:assert/strict";
import { fixed, printTable, printTarget } from "../../support/report.js";
import { interleaved } from "../../support/sampling.js";
import { StdioClient } from "../../support/stdio-client.js";
import { eachServer, OURS, serversWith } from "../peers/index.js";

const ours = await StdioClient.connect(OURS);
const tools = await ours.listTools();
await ours.close();

const servers = { ...serversWith(tools), "bare loop, no tools": serversWith([])["bare loop"] };
const results = await interleaved(
  21,
  eachServer(servers, (args) => async () => {
    const client = await StdioClient.connect(args);
    const listed = await client.listTools();
    const ms = client.child.elapsedMs();
    assert.equal(listed.length, args === servers["bare loop, no tools"] ? 0 : tools.length);
    return { ms, ...(await client.close()) };
  }),
);

printTable(
  [`Server, ${tools.length} tools`, "ms", "CPU ms", "Peak MiB"],
  Object.entries(results).map(([name, { ms, cpuMs, peakMib }]) => [name, fixed(ms), fixed(cpuMs), fixed(peakMib)]),
);
const times = results.assetwright.ms / results["bare loop"].ms;
printTarget("within 1.3 times a bare readline loop that sends the same list", fixed(times, 2), times <= 1.3);
const share = results.assetwright.ms / Math.min(results["SDK v1"].ms, results["SDK v2"].ms);
printTarget("at most half the time of the faster official SDK", fixed(share, 2), share <= 0.5);
