/** Lists of things that are costly to open, so that only a page's worth is. */
import { setImmediate as nextTurn } from "node:timers/promises";
import { ToolError } from "../../registry/errors.js";
import { integer, optional, type Shape, text, withDefault } from "../../registry/schema.js";
import type { Exchange } from "../exchange.js";

const MOST_ROWS = 50_000;

export const pageShape = { count: integer("Of this reply."), next_cursor: optional(text("If more may follow.")) };

interface Page<Row> {
  count: number;
  next_cursor: string | undefined;
  rows: Row[];
}

export class Pager {
  readonly query: Shape;

  constructor(private readonly limit = MOST_ROWS) {
    this.query = { limit: withDefault(Pager.#limits, limit), cursor: optional(text("The last reply's next_cursor.")) };
  }

  static readonly #limits = integer(undefined, { minimum: 1, maximum: MOST_ROWS });

  /** The cursor is an id, so what is added meanwhile shifts no page. `open` gives undefined for one to leave out. */
  async page<Row>(
    { query, signal }: Exchange,
    ids: readonly string[],
    open: (id: string, index: number) => Promise<Row | undefined>,
  ): Promise<Page<Row>> {
    const limit = Pager.#limits.read(query.get("limit") || this.limit, "limit");
    const cursor = query.get("cursor");
    let index = cursor ? ids.indexOf(cursor) + 1 : 0;
    if (cursor && index === 0) throw new ToolError("stale_cursor", "This cursor is not in the list. Start without it.");
    const rows: Row[] = [];
    for (; index < ids.length && rows.length < limit; index++) {
      const row = await open(ids[index]!, index);
      if (row) rows.push(row);
      await nextTurn();
      if (signal.aborted) throw new ToolError("cancelled", "The call was cancelled.");
    }
    return { count: rows.length, next_cursor: index < ids.length ? ids[index - 1] : undefined, rows };
  }
}
