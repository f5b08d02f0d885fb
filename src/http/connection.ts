/** What a client may hold of the server through one connection. */
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";

const MAX_PIPELINED = 100;

const waiting = new WeakMap<Socket, number>();

/**
 * A request that was sent before the last one's reply hears nothing of its client leaving, and its own reply would
 * pile up unsent. So it waits for the connection. If that ends first, this never resolves, and is collected with it.
 */
export async function takeConnection({ socket }: IncomingMessage, response: ServerResponse): Promise<void> {
  const ahead = waiting.get(socket) ?? 0;
  if (ahead >= MAX_PIPELINED) socket.destroy();
  waiting.set(socket, ahead + 1);
  await once(response, "socket");
  waiting.set(socket, waiting.get(socket)! - 1);
}

/** Frees a reply of which the client has taken nothing for this long. A stream that is merely quiet stays. */
export function dropIfUnread(response: ServerResponse, seconds: number): void {
  response.setTimeout(seconds * 1000, () => {
    if (response.writableLength > 0) response.destroy();
  });
}
