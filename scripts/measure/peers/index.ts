/** Other MCP servers, dressed in our tools. They are plain JavaScript, so that they start as fast as they can. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CLI } from "../../support/child.js";
import { scratchFolder } from "../../support/folders.js";
import type { CallResult } from "../../support/stdio-client.js";

export const OURS = [CLI, "serve", "--state", scratchFolder()];

/** A tool's answers by `asset_id`, or under "" if it takes none. */
export type Answers = Record<string, CallResult>;

/** Node's arguments for each server. A peer lists `tools`, and answers a call from the tool's entry in `results`. */
export function serversWith(tools: readonly object[], results: Record<string, Answers> = {}) {
  const script = join(scratchFolder(), "script.json");
  writeFileSync(script, JSON.stringify({ tools, results }));
  // The SDK warns of a listener leak whenever its replies fill the pipe.
  const peer = (file: string): string[] => ["--no-warnings", fileURLToPath(new URL(file, import.meta.url)), script];
  return {
    assetwright: OURS,
    "SDK v1": peer("sdk-v1.js"),
    "SDK v2": peer("sdk-v2.js"),
    tmcp: peer("tmcp.js"),
    "bare loop": peer("bare.js"),
  };
}

export function eachServer<Name extends string, T>(
  servers: Record<Name, string[]>,
  make: (args: string[]) => T,
): Record<Name, T> {
  const entries = Object.entries<string[]>(servers).map(([name, args]) => [name, make(args)]);
  return Object.fromEntries(entries);
}
