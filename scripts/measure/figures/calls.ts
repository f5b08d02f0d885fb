/**
 * Calls a second over stdio. Every server lists the same tools, with their input and output schemas, and each call asks
 * for the demo's next asset. We work out each answer; the peers return a stored copy of it. A peer checks its result
 * against the output schema and we do not, so the SDKs are also shown without one.
 */
import assert from "node:assert/strict";
import { fixed, printTable, printTarget } from "../../support/report.js";
import { interleaved } from "../../support/sampling.js";
import { StdioClient } from "../../support/stdio-client.js";
import { type Answers, eachServer, OURS, serversWith } from "../peers/index.js";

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
const tools = await ours.listTools();
const { items } = (await ours.call("capital_get_assets", { limit: 1000 })).structuredContent;
const questions: Record<string, { asset_id?: string }[]> = {
  capital_session_info: [{}],
  capital_get_asset: (items as { asset_id: string }[]).map(({ asset_id }) => ({ asset_id })),
};
const answers: Record<string, Answers> = {};
for (const [tool, asked] of Object.entries(questions)) {
  const entries = asked.map(async (args) => [args.asset_id ?? "", await ours.call(tool, args)]);
  answers[tool] = Object.fromEntries(await Promise.all(entries));
}
await ours.close();

const unchecked = serversWith(
  tools.map((tool) => ({ ...tool, outputSchema: undefined })),
  answers,
);
const servers = {
  ...serversWith(tools, answers),
  "SDK v1, no output schemas": unchecked["SDK v1"],
  "SDK v2, no output schemas": unchecked["SDK v2"],
};

/** Prints the table, and gives a function that checks our lead over a peer against a target. */
async function compare(tool: string) {
  const asked = questions[tool]!;
  const results = await interleaved(
    5,
    eachServer(servers, (server) => async () => {
      const client = await StdioClient.connect(server);
      let turn = 0;
      const call = () => client.call(tool, asked[turn++ % asked.length]);
      // Lengths, because the session's start time differs from one process to the next.
      for (const { asset_id: id = "" } of asked) {
        assert.equal(JSON.stringify(await call()).length, JSON.stringify(answers[tool]![id]).length);
      }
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

const sessionInfo = await compare("capital_session_info");
sessionInfo("the faster official SDK", "pipelined", 2.5);
sessionInfo("the faster official SDK", "sequential", 1.8);
sessionInfo("tmcp", "pipelined", 1);
sessionInfo("tmcp", "sequential", 1);

const getAsset = await compare("capital_get_asset");
getAsset("the faster official SDK", "pipelined", 1);
getAsset("the faster official SDK", "sequential", 1);
