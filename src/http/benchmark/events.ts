/** A run's steps as server-sent events: those so far, and then the rest as they are made. */
import { once } from "node:events";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { JobView } from "../../jobs/jobs.js";
import { errorOf } from "../../jobs/tool.js";
import { asHttpError, type HttpError } from "../errors.js";
import type { Exchange } from "../exchange.js";
import type { Services } from "../pipeline.js";
import type { Route } from "../route.js";
import { tagged } from "./shared.js";
import { RunWatch } from "./watch.js";

const POLL_MS = 100;

type Ending = Pick<HttpError, "code"> & { detail: string };

const SHUTTING_DOWN: Ending = { code: "shutting_down", detail: "The server is shutting down." };

function whyIncomplete(job: JobView | undefined, { caller }: Exchange): Ending {
  const rest = "The run is incomplete. Its report says what is not scored, and run_benchmark can resume it.";
  if (!job || job.state === "completed") return { code: "incomplete", detail: rest };
  const isTheirs = job.user === caller.userId;
  const why = isTheirs && job.state === "failed" ? ` ${errorOf(job)}` : "";
  return { code: job.state, detail: `Its job ended as ${job.state}.${why} ${rest}` };
}

async function streamRun({ shared, closing }: Services, exchange: Exchange): Promise<void> {
  const run_id = exchange.params.id!;
  await exchange.tools.call("get_run_report", { run_id, limit: 1 }, exchange);
  const watch = await RunWatch.open(shared.keeper, run_id);
  const stream = exchange.events();
  const { response, signal } = exchange;
  if (exchange.request.method === "HEAD") return;
  let steps = 0;

  async function sendNews(): Promise<void> {
    for (const news of watch.follower.news()) {
      if (news.isRestart) stream.send("restart", news.attempt);
      for (const step of news.steps) stream.send("step", { index: steps++, step, ...news.attempt });
      // A long replay goes at its reader's pace, and lets other requests in.
      await (response.writableNeedDrain ? once(response, "drain", { signal }) : nextTurn(undefined, { signal }));
    }
  }

  async function follow(): Promise<Ending | undefined> {
    for (;;) {
      // Asked first, so that whatever was written before the end is sent.
      const { underWay, job } = await watch.standing();
      await sendNews();
      if (!underWay) return watch.follower.isComplete ? undefined : whyIncomplete(job, exchange);
      if (closing.aborted) return SHUTTING_DOWN;
      await sleep(POLL_MS, undefined, { signal });
    }
  }

  const ending = await follow().catch((error: unknown): Ending => {
    const { code, message } = asHttpError(error);
    return { code, detail: message };
  });
  if (!signal.aborted) stream.send(ending ? "error" : "done", { run_id, steps, ...ending });
}

export function eventsRoute(services: Services): Route {
  return {
    method: "GET",
    path: "/v1/runs/{id}/events",
    doc: {
      ...tagged,
      summary: "Follow a run's steps",
      description: "It starts from the first step, whenever you connect, and ends with done or error.",
      events: {
        step: "{index, step, task_id, seed, repeat}. The step is as in the trace, and index counts from 0.",
        restart: "{task_id, seed, repeat}. That attempt has begun again, so its earlier steps are void.",
        done: "{run_id, steps}. Every attempt is scored.",
        error: "{run_id, steps, code, detail}. The code is failed, canceled, interrupted, incomplete or shutting_down.",
      },
    },
    handle: (exchange) => streamRun(services, exchange),
  };
}
