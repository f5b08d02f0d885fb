/** A Node process under measurement. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const USAGE_HOOK = fileURLToPath(new URL("usage.cjs", import.meta.url));

export interface Usage {
  /** Of all its threads, from start to exit. */
  cpuMs: number;
  peakMib: number;
}

export interface Child {
  stdin: Writable;
  stdout: Readable;
  elapsedMs(): number;
  /** Rejects unless it exits with 0. */
  ended: Promise<Usage>;
}

export function startNode(args: readonly string[]): Child {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("ASSETWRIGHT_")));
  const started = performance.now();
  const child = spawn(process.execPath, ["--require", USAGE_HOOK, ...args], {
    env,
    stdio: ["pipe", "pipe", "inherit", "pipe"],
  });
  const ended = Promise.all([text(child.stdio[3] as Readable), once(child, "exit")]).then(([usage, [code]]): Usage => {
    if (code !== 0) throw new Error(`node ${args.join(" ")} exited with ${code}.`);
    return JSON.parse(usage);
  });
  return { stdin: child.stdin!, stdout: child.stdout!, elapsedMs: () => performance.now() - started, ended };
}

/** Runs to the end, and gives what it printed. */
export async function runNode(args: readonly string[]): Promise<Usage & { ms: number; output: string }> {
  const child = startNode(args);
  child.stdin.end();
  const [output, usage] = await Promise.all([text(child.stdout), child.ended]);
  return { ms: child.elapsedMs(), ...usage, output };
}
