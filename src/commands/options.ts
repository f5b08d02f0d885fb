/** The settings that every command shares. A flag beats a variable, which beats the env file. */
import { readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { isSwitchedOn } from "../registry/environment.js";
import { messageOf } from "../registry/errors.js";
import { requireToolsets } from "../registry/offer.js";
import type { DispatcherOptions } from "../tools/index.js";
import { TOOLSETS } from "../tools/listed.js";
import { absolutePath } from "../workspace/site.js";
import { type Invocation, textFlag, UsageError } from "./arguments.js";

export function setting(invocation: Invocation, name: string): string | undefined {
  return textFlag(invocation, name) || process.env[`ASSETWRIGHT_${name.toUpperCase().replace("-", "_")}`] || undefined;
}

export function switchOf(invocation: Invocation, name: string): boolean {
  return invocation.flags[name] === true || isSwitchedOn(setting(invocation, name));
}

export function envFileOf(invocation: Invocation): string | undefined {
  const file = setting(invocation, "env-file");
  return file && absolutePath(file);
}

export function readEnvFile(file: string): Record<string, string> {
  let text: string;
  try {
    // This drops a byte-order mark, which Node's own loader would make part of the first name.
    text = new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    throw new UsageError(`The env file cannot be read: ${messageOf(error)}`);
  }
  if (text.includes("\0")) throw new UsageError(`The env file ${file} is not UTF-8. Save it again as UTF-8.`);
  return parseEnv(text) as Record<string, string>;
}

export function commonOptions(invocation: Invocation): DispatcherOptions {
  const envFile = envFileOf(invocation);
  if (envFile) {
    for (const [name, value] of Object.entries(readEnvFile(envFile))) process.env[name] ||= value;
    // So that the message for a missing key can name the file, in a job too.
    process.env.ASSETWRIGHT_ENV_FILE = envFile;
  }
  const toolsets = setting(invocation, "toolsets")?.match(/[^\s,]+/g) ?? undefined;
  try {
    requireToolsets(TOOLSETS, toolsets);
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
  return {
    workspace: setting(invocation, "workspace"),
    state: setting(invocation, "state"),
    toolsets,
    // A slip in its value should err toward not writing.
    readOnly: switchOf(invocation, "read-only"),
  };
}
