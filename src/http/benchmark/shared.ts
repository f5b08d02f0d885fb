import { callForAll } from "../../commands/pages.js";
import { type InferShape, type JsonSchema, list, optional, record, type Shape, text } from "../../registry/schema.js";
import type { Arguments } from "../../registry/tool.js";
import type { Exchange } from "../exchange.js";

export const tagged = { tag: "benchmark", scope: "benchmark:run" } as const;

export function resultOf(shape: Shape): JsonSchema {
  return record({ notes: optional(list(text())), ...shape }).json;
}

export function readQuery<S extends Shape>(exchange: Exchange, shape: S): InferShape<S> {
  return record(shape).read(Object.fromEntries(exchange.query), "");
}

/** A tool's result with the whole of its list, and without the fields of a page. */
export async function callWhole<Result>(exchange: Exchange, name: string, args: Arguments): Promise<Result> {
  const { total: _, next_cursor: __, ...whole } = await callForAll<Arguments>(exchange.tools, name, args);
  return whole as Result;
}
