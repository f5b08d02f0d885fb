// Writes the list that a server answers from until its first call. See src/tools/listed.ts.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { allTools } from "../../dist/tools/index.js";
import { LIST_FILE, listText, TOOLSETS } from "../../dist/tools/listed.js";

const toolsets = [...new Set(allTools.map(({ toolset }) => toolset))];
assert.deepEqual(TOOLSETS, toolsets, `TOOLSETS in src/tools/listed.ts must be ${toolsets.join(", ")}.`);
for (const { name, attach } of allTools) assert.ok(!attach, `${name} has attach, which the list cannot hold.`);
writeFileSync(LIST_FILE, listText(allTools));
