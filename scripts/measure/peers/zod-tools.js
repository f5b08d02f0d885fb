import { z } from "zod";
import { answer, tools as listed } from "./answers.js";

export const tools = listed.map(({ name, inputSchema, outputSchema, ...details }) => ({
  name,
  details,
  inputSchema: z.fromJSONSchema(inputSchema),
  outputSchema: outputSchema && z.fromJSONSchema(outputSchema),
  answer: async (args) => answer(name, args),
}));
