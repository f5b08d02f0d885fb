import { setTimeout } from "node:timers/promises";
import type { StdioClient } from "./stdio-client.js";

/** Pings the server every 20 ms for as long as the work takes, and gives the slowest answer. */
export async function whilePinging<Result>(
  client: StdioClient,
  work: () => Promise<Result>,
): Promise<{ result: Result; pingMs: number }> {
  let [isOver, pingMs] = [false, 0];
  const ping = async (): Promise<void> => {
    while (!isOver) {
      const sent = performance.now();
      await client.ping();
      pingMs = Math.max(pingMs, performance.now() - sent);
      await setTimeout(20);
    }
  };
  const working = work().finally(() => {
    isOver = true;
  });
  const [result] = await Promise.all([working, ping()]);
  return { result, pingMs };
}
