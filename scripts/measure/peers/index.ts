/** Other MCP servers, dressed in our tools. They are plain JavaScript, so that they start as fast as they can. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Caller } from "../../../src/registry/tool.js";
import { CLI } from "../../support/child.js";
import { scratchFolder } from "../../support/folders.js";
import type { CallResult } from "../../support/stdio-client.js";

export const OURS = [CLI, "serve", "--state", scratchFolder()];

/**
 * A peer either returns a stored result, by tool and then by `asset_id`, `h2` or "", or runs our handler for this caller
 * and puts these notes first, as our dispatcher does.
 */
export type Answering = { results: Record<string, Record<string, CallResult>> } | { caller: Caller; notes: string[] };

/** Node's arguments for each server. */
export function serversWith(tools: readonly object[], answering: Answering = { results: {} }) {
  const script = join(scratchFolder(), "script.json");
  writeFileSync(script, JSON.stringify({ tools, ...answering }));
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
