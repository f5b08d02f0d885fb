// What every peer lists, and how it answers a call.
import { readFileSync } from "node:fs";

const { tools, results, notes, caller } = JSON.parse(readFileSync(process.argv[2], "utf8"));

/** Our handlers and our Markdown, without our dispatcher: the peer then differs from us only in being the server. */
async function sameWork() {
  const { allTools } = await import("../../../dist/tools/index.js");
  const { toMarkdown } = await import("../../../dist/views/markdown.js");
  const byName = new Map(allTools.map((tool) => [tool.name, tool]));
  return async (name, args) => {
    const result = await byName.get(name).run(args, { caller });
    const structuredContent = { notes, ...result };
    structuredContent.notes = [...notes, ...(result.notes ?? [])];
    return { content: [{ type: "text", text: toMarkdown(structuredContent) }], structuredContent };
  };
}

const stored = (name, args) => results[name][args.asset_id ?? args.h2] ?? results[name][""];

export { tools };
export const answer = caller ? await sameWork() : stored;
