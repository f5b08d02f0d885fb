/** The team's stored runs, a page at a time. */
import { join } from "node:path";
import { summaryShape } from "../../benchmark/results.js";
import { RunStore } from "../../benchmark/runs.js";
import { variable } from "../../registry/environment.js";
import { messageOf, ToolError } from "../../registry/errors.js";
import { list, record } from "../../registry/schema.js";
import type { Keeper } from "../../registry/tool.js";
import { absolutePath } from "../../workspace/site.js";
import type { Exchange } from "../exchange.js";
import type { Services } from "../pipeline.js";
import type { Route } from "../route.js";
import { Pager, pageShape } from "./pages.js";
import { resultOf, tagged } from "./shared.js";
import { RunWatch, runStatus } from "./watch.js";

const pager = new Pager(100);

function runIds({ site, env }: Keeper): string[] {
  const root = variable(env, "OUTPUT_ROOT");
  return new RunStore(root ? absolutePath(root) : join(site.state, "runs"), true).ids();
}

async function listRuns(keeper: Keeper, exchange: Exchange): Promise<object> {
  // Refused, even with no run to show, where the benchmark is not on offer.
  await exchange.tools.call("list_tasks", { limit: 1 }, exchange);
  const notes: string[] = [];

  async function open(run_id: string): Promise<object | undefined> {
    try {
      const { structured } = await exchange.tools.call("get_run_report", { run_id, limit: 1 }, exchange);
      const run = structured.payload as { status: string };
      if (run.status === "completed") return run;
      const { underWay } = await (await RunWatch.open(keeper, run_id)).standing();
      return { ...run, status: underWay ?? run.status };
    } catch (error) {
      const code = error instanceof ToolError && error.code;
      // One damaged run hides no other, and those on a locked split are passed over in silence.
      if (code === "storage_failed") notes.push(`${run_id} is left out. ${messageOf(error)}`);
      else if (code !== "forbidden") throw error;
      return undefined;
    }
  }

  const { rows, ...page } = await pager.page(exchange, runIds(keeper), open);
  return { notes, ...page, runs: rows };
}

export function runListRoute({ shared }: Services): Route {
  const result = resultOf({ ...pageShape, runs: list(record({ ...summaryShape, status: runStatus })) });
  return {
    method: "GET",
    path: "/v1/runs",
    doc: { ...tagged, summary: "List the team's runs, newest first", query: pager.query, result },
    handle: (exchange) => listRuns(shared.keeper, exchange),
  };
}
