/** Calls a second over stdio. We work out each answer from the demo; the peers return a stored copy of it. */
import assert from "node:assert/strict";
import { fixed, printTable, printTarget } from "../../support/report.js";
import { interleaved } from "../../support/sampling.js";
import { StdioClient } from "../../support/stdio-client.js";
import { eachServer, OURS, serversWith } from "../peers/index.js";

const WARM_UP = 1000;
const MODES = {
  sequential: { label: "one at a time", calls: 3000, inFlight: 1 },
  pipelined: { label: "pipelined", calls: 10_000, inFlight: 64 },
};
type Mode = keyof typeof MODES;

async function callsPerSecond(call: () => Promise<unknown>, calls: number, inFlight: number): Promise<number> {
  let left = calls;
  const lane = async (): Promise<void> => {
    while (left-- > 0) await call();
  };
  const started = performance.now();
  await Promise.all(Array.from({ length: inFlight }, lane));
  return (1000 * calls) / (performance.now() - started);
}

const ours = await StdioClient.connect(OURS);
// With an output schema the peers would validate every result, which we do not.
const tools = (await ours.listTools()).map((tool) => ({ ...tool, outputSchema: undefined }));
const { items } = (await ours.call("capital_get_assets", { limit: 1 })).structuredContent;
const asset = { asset_id: (items as { asset_id: string }[])[0]!.asset_id };
const answers = {
  capital_session_info: await ours.call("capital_session_info"),
  capital_get_asset: await ours.call("capital_get_asset", asset),
};
await ours.close();

/** Prints the table, and gives a function that checks our lead over a peer against a target. */
async function compare(tool: keyof typeof answers, args: object) {
  const results = await interleaved(
    5,
    eachServer(serversWith(tools, answers), (server) => async () => {
      const client = await StdioClient.connect(server);
      const call = () => client.call(tool, args);
      assert.equal(JSON.stringify(await call()).length, JSON.stringify(answers[tool]).length);
      await callsPerSecond(call, WARM_UP, 1);
      const rate = (mode: Mode) => callsPerSecond(call, MODES[mode].calls, MODES[mode].inFlight);
      return { sequential: await rate("sequential"), pipelined: await rate("pipelined"), ...(await client.close()) };
    }),
  );
  printTable(
    [`\`${tool}\``, "One at a time", "Pipelined", "CPU ms", "Peak MiB"],
    Object.entries(results).map(([name, { sequential, pipelined, cpuMs, peakMib }]) => [
      name,
      ...[sequential, pipelined, cpuMs, peakMib].map((figure) => fixed(figure)),
    ]),
  );
  return (peer: "the faster official SDK" | "tmcp", mode: Mode, times: number): void => {
    const theirs = peer === "tmcp" ? results.tmcp[mode] : Math.max(results["SDK v1"][mode], results["SDK v2"][mode]);
    const lead = results.assetwright[mode] / theirs;
    const target = `${times === 1 ? "ahead of" : `${times} times`} ${peer}, ${MODES[mode].label}`;
    printTarget(target, `${fixed(lead, 2)} times`, lead >= times);
  };
}

const sessionInfo = await compare("capital_session_info", {});
sessionInfo("the faster official SDK", "pipelined", 2.5);
sessionInfo("the faster official SDK", "sequential", 1.8);
sessionInfo("tmcp", "pipelined", 1);
sessionInfo("tmcp", "sequential", 1);

const getAsset = await compare("capital_get_asset", asset);
getAsset("the faster official SDK", "pipelined", 1);
getAsset("the faster official SDK", "sequential", 1);
