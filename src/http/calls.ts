/** What every tool call over HTTP passes through, whichever route made it. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Dispatcher, SharedDispatcher } from "../registry/dispatcher.js";
import { ScopeError, ToolError } from "../registry/errors.js";
import type { CallOptions } from "../registry/runner.js";
import { Secrets } from "../registry/secrets.js";
import { cutText } from "../registry/shorten.js";
import type { Tool } from "../registry/tool.js";
import type { Audit } from "./audit.js";
import { asHttpError } from "./errors.js";
import type { Exchange } from "./exchange.js";
import { openTracing, type Trace } from "./tracing.js";

const LONGEST_ARGUMENTS = 2000;

type Door<Result> = (tools: Dispatcher) => Promise<Result>;

export class Calls {
  readonly #known: Map<string, Tool>;
  readonly #secrets: Secrets;
  #opening: Promise<void> | undefined;
  #trace: Trace | undefined;

  constructor(
    private readonly shared: SharedDispatcher,
    private readonly audit: Audit,
    /** Seconds, by tool. */
    private readonly delays: ReadonlyMap<string, number>,
  ) {
    this.#known = new Map(shared.tools.map((tool) => [tool.name, tool]));
    this.#secrets = Secrets.of(shared.keeper.env);
    this.#opening = openTracing().then((trace) => {
      [this.#trace, this.#opening] = [trace, undefined];
    });
  }

  toolsFor(exchange: Exchange): Dispatcher {
    const { shared } = this;
    return {
      get tools() {
        return shared.as(exchange.caller).tools;
      },
      call: (name, args, options) =>
        this.#call(exchange, name, args, options, (tools) => tools.call(name, args, options)),
      callEncoded: (name, args, options) =>
        this.#call(exchange, name, args, options, (tools) => tools.callEncoded(name, args, options)),
      close: async () => undefined,
    };
  }

  async #call<Result>(
    exchange: Exchange,
    name: string,
    args: unknown,
    options: CallOptions | undefined,
    door: Door<Result>,
  ): Promise<Result> {
    const started = performance.now();
    const known = this.#known.get(name);
    // A name that is no tool's is the caller's own text, which could be anything.
    const tool = known?.name ?? "(unknown)";
    const run = (): Promise<Result> => this.#run(exchange, name, options, door);
    let outcome = "ok";
    exchange.tool = tool;
    try {
      if (this.#opening) await this.#opening;
      return await (this.#trace ? this.#trace(tool, exchange, run) : run());
    } catch (error) {
      outcome = asHttpError(error).code;
      if (error instanceof ScopeError) exchange.refusal = error;
      throw error;
    } finally {
      const hasChanged = outcome === "ok" && known?.effect !== "read";
      this.audit.add({
        request_id: exchange.id,
        user: exchange.caller.userId,
        address: exchange.request.socket.remoteAddress,
        route: exchange.route?.path,
        tool,
        outcome,
        ms: Math.round(performance.now() - started),
        arguments: hasChanged ? cutText(this.#secrets.hide(JSON.stringify(args ?? {})), LONGEST_ARGUMENTS) : undefined,
      });
    }
  }

  /** The token is checked as a call arrives, so a long call survives its expiry. */
  async #run<Result>(
    exchange: Exchange,
    name: string,
    options: CallOptions | undefined,
    door: Door<Result>,
  ): Promise<Result> {
    if (exchange.identity?.renew) await exchange.identity.renew();
    const tools = this.shared.as(exchange.caller);
    const seconds = this.delays.get(name);
    if (seconds && tools.tools.some((tool) => tool.name === name)) {
      await sleep(seconds * 1000, undefined, { signal: options?.signal }).catch(() => {
        throw new ToolError("cancelled", "The call was cancelled.");
      });
    }
    return door(tools);
  }
}
