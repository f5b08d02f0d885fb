/** The settings that every command shares. A flag beats a variable, which beats the env file. */
import { requireToolsets } from "../registry/dispatcher.js";
import { messageOf } from "../registry/errors.js";
import { allTools, type DispatcherOptions } from "../tools/index.js";
import { absolutePath } from "../workspace/site.js";
import { type Invocation, textFlag, UsageError } from "./arguments.js";

function setting(invocation: Invocation, name: string): string | undefined {
  return textFlag(invocation, name) || process.env[`ASSETWRIGHT_${name.toUpperCase().replace("-", "_")}`] || undefined;
}

export function envFileOf(invocation: Invocation): string | undefined {
  const file = setting(invocation, "env-file");
  return file && absolutePath(file);
}

export function commonOptions(invocation: Invocation): DispatcherOptions {
  const envFile = envFileOf(invocation);
  try {
    if (envFile) process.loadEnvFile(envFile);
  } catch (error) {
    throw new UsageError(`The env file cannot be read: ${messageOf(error)}`);
  }
  const toolsets = setting(invocation, "toolsets")?.match(/[^\s,]+/g) ?? undefined;
  try {
    requireToolsets(allTools, toolsets);
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
  return {
    workspace: setting(invocation, "workspace"),
    state: setting(invocation, "state"),
    toolsets,
    // Any value but a clear "no" switches it on, since a slip should err toward not writing.
    readOnly:
      invocation.flags["read-only"] === true || !/^(0|false|no|off)$/i.test(setting(invocation, "read-only") ?? "no"),
  };
}
