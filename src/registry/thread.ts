/** Both ends of the worker thread that loads, fits and solves, so that the main thread is always free to answer. */
import { type MessagePort, Worker } from "node:worker_threads";
import type { Site } from "../workspace/site.js";
import { type ErrorCode, messageOf, ToolError } from "./errors.js";
import { asToolError, localRunner, type Runner, type RunOptions, type ToolResult } from "./runner.js";
import type { Arguments, Caller, Tool } from "./tool.js";

export interface ThreadData {
  site: Site;
  /** A busy thread reads no messages, so a cancelled call's id is written here, at `id % length`. */
  cancelled: Int32Array;
}

type Call = { id: number; name: string; args: Arguments; caller: Caller; forModel: boolean; wantsProgress: boolean };
type ToThread = Call | { cancel: number };
type FromThread = { id: number } & (
  | { progress: string }
  | { result: ToolResult }
  | { code: ErrorCode; message: string }
);

interface Waiting {
  options: RunOptions;
  settle(outcome: ToolResult | ToolError): void;
}

const CANCEL_SLOTS = 8192;

export function threadRunner(entry: URL, site: Site): Runner {
  const cancelled = new Int32Array(new SharedArrayBuffer(CANCEL_SLOTS * Int32Array.BYTES_PER_ELEMENT));
  const waiting = new Map<number, Waiting>();
  let worker: Worker | undefined;
  let lastId = 0;

  function failAll(error: ToolError): void {
    worker = undefined;
    for (const call of waiting.values()) call.settle(error);
  }

  function start(): Worker {
    // The parent's flags, such as --input-type, are about the parent's program.
    const started = new Worker(entry, { workerData: { site, cancelled } satisfies ThreadData, execArgv: [] });
    started.on("message", (message: FromThread) => {
      const call = waiting.get(message.id);
      if ("progress" in message) call?.options.progress?.(message.progress);
      else call?.settle("result" in message ? message.result : new ToolError(message.code, message.message));
    });
    return started.on("error", (error) => {
      const advice = "If it ran out of memory, use smaller files or raise Node's --max-old-space-size.";
      failAll(new ToolError("internal", `The analysis stopped: ${messageOf(error)}. ${advice}`));
    });
  }

  return {
    run: (tool, args, caller, options) =>
      new Promise((resolve, reject) => {
        const id = ++lastId;
        const { signal } = options;
        const settle = (outcome: ToolResult | ToolError): void => {
          signal?.removeEventListener("abort", cancel);
          waiting.delete(id);
          if (waiting.size === 0) worker?.unref();
          if (outcome instanceof ToolError) reject(outcome);
          else resolve(outcome);
        };
        const cancel = (): void => {
          Atomics.store(cancelled, id % CANCEL_SLOTS, id);
          worker?.postMessage({ cancel: id } satisfies ToThread);
          settle(new ToolError("cancelled", "The call was cancelled."));
        };
        if (signal?.aborted) return cancel();

        worker ??= start();
        const wishes = { forModel: options.forModel === true, wantsProgress: options.progress !== undefined };
        worker.postMessage({ id, name: tool.name, args, caller, ...wishes } satisfies ToThread);
        if (waiting.size === 0) worker.ref();
        waiting.set(id, { options, settle });
        signal?.addEventListener("abort", cancel);
      }),

    async close() {
      const running = worker;
      failAll(new ToolError("cancelled", "The server is closing."));
      await running?.terminate();
    },
  };
}

export function serveThread(port: MessagePort, { site, cancelled }: ThreadData, tools: readonly Tool[]): void {
  const runner = localRunner(site);
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const controllers = new Map<number, AbortController>();
  const reply = (message: FromThread): void => port.postMessage(message);

  async function answer({ id, name, args, caller, forModel, wantsProgress }: Call): Promise<void> {
    const controller = new AbortController();
    controllers.set(id, controller);
    try {
      const result = await runner.run(byName.get(name)!, args, caller, {
        forModel,
        get signal() {
          return controller.signal;
        },
        isCancelled: () => Atomics.load(cancelled, id % CANCEL_SLOTS) === id,
        progress: wantsProgress ? (progress) => reply({ id, progress }) : undefined,
      });
      reply({ id, result });
    } catch (error) {
      const { code, message } = asToolError(error);
      reply({ id, code, message });
    }
    controllers.delete(id);
  }

  port.on("message", (message: ToThread) => {
    if ("cancel" in message) controllers.get(message.cancel)?.abort();
    else void answer(message);
  });
}
