import { readFileSync } from "node:fs";
import { z } from "zod";

const script = JSON.parse(readFileSync(process.argv[2], "utf8"));

export const tools = script.tools.map(({ name, inputSchema, outputSchema, ...details }) => ({
  name,
  details,
  inputSchema: z.fromJSONSchema(inputSchema),
  outputSchema: outputSchema && z.fromJSONSchema(outputSchema),
  answer: async (args) => script.results[name][args.asset_id ?? ""],
}));
