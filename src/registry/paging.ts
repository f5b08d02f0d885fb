import { digest } from "./digest.js";
import { ToolError } from "./errors.js";
import { SHORTENED_NOTE, shortened, withShortTexts } from "./shorten.js";
import type { Arguments, Rows, Structured, Tool } from "./tool.js";

/** Claude Code cuts a result at 25,000 tokens and warns at 10,000; these keep a page well inside both. */
const PAGE_CHARACTERS = 25_000;
const PAGE_CHARACTERS_WITH_LIMIT = 60_000;

export interface PageRequest {
  page: NonNullable<Tool["page"]>;
  /** In place of the tool's default limit. */
  rows: number | undefined;
  args: Arguments;
  /** Identifies the tool and the data behind the list. */
  version: string;
  /** Given when the page must fit a model's context. `render` gives the text form, which is held to the same size. */
  model: { render(result: Structured): string; notesField: string } | undefined;
}

function offsetOf(cursor: unknown, stamp: string, total: number): number {
  if (cursor === undefined) return 0;
  const [, offset, cursorStamp] = /^(\d+)-([0-9a-f]+)$/.exec(String(cursor)) ?? [];
  if (cursorStamp === stamp && Number(offset) < total) return Number(offset);
  throw new ToolError(
    "stale_cursor",
    "This cursor is stale: it is from other arguments, or the data has changed since. " +
      "Repeat the first page's arguments with it, or start again without a cursor.",
  );
}

/** Replaces a result's list by one page of it. */
export function cutPage(result: Structured, request: PageRequest): Structured {
  const { page, args, version, model } = request;
  const rows = result[page.list] as Rows<unknown>;
  const { limit, cursor, response_format: _format, ...question } = args;
  const stamp = digest([version, rows.version, question]);
  const start = offsetOf(cursor, stamp, rows.length);
  const end = Math.min(rows.length, start + ((limit as number | undefined) ?? request.rows ?? page.defaultLimit));
  const pageOf = (items: unknown[]): Structured => {
    const next = start + items.length;
    const nextCursor = next < rows.length ? `${next}-${stamp}` : null;
    return { ...result, [page.list]: items, total: rows.length, next_cursor: nextCursor };
  };

  const items: unknown[] = [];
  if (!model) {
    for (let index = start; index < end; index++) items.push(rows.at(index));
    return pageOf(items);
  }
  const most = limit === undefined ? PAGE_CHARACTERS : PAGE_CHARACTERS_WITH_LIMIT;
  const shortPageOf = (some: unknown[]): Structured => withShortTexts(pageOf(some), model.notesField);
  const mayBeAdded = JSON.stringify({ [model.notesField]: [SHORTENED_NOTE] }).length + String(rows.length).length;
  let room = most - JSON.stringify(shortPageOf([])).length - mayBeAdded;
  for (let index = start; index < end; index++) {
    const row = rows.at(index);
    room -= JSON.stringify(shortened(row)).length + 1;
    if (room < 0 && items.length > 0) break;
    items.push(row);
  }
  while (items.length > 1 && model.render(shortPageOf(items)).length > most) {
    items.length = Math.floor(items.length * 0.9);
  }
  return shortPageOf(items);
}
