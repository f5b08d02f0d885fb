import type { Dispatcher } from "../registry/dispatcher.js";
import { ToolError } from "../registry/errors.js";
import type { Arguments, Structured } from "../registry/tool.js";
import { UsageError } from "./arguments.js";

/** A tool's result with every page of its list. */
export async function callForAll<Result>(dispatcher: Dispatcher, name: string, args: Arguments): Promise<Result> {
  const call = async (cursor?: unknown): Promise<Structured> =>
    (await dispatcher.call(name, { ...args, cursor })).structured;
  const pages = [await call()];
  while (pages.at(-1)!.next_cursor) pages.push(await call(pages.at(-1)!.next_cursor));
  const { list } = dispatcher.tools.find((tool) => tool.name === name)!.page!;
  return { ...pages.at(-1), [list]: pages.flatMap((page) => page[list]) } as Result;
}

/** For a command whose flags are a tool's arguments, a bad argument is a usage error. */
export function asUsageError(error: unknown): never {
  throw error instanceof ToolError && error.code === "invalid_arguments" ? new UsageError(error.message) : error;
}
