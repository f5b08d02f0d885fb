/** One kept-alive connection, with the least that an HTTP client can be, so that a measurement is of the server. */
import { once } from "node:events";
import { connect, type Socket } from "node:net";

export interface Reply {
  head: string;
  body: string;
}

/** Undefined until all of it has come. The bytes are held as Latin-1, so that lengths are in bytes. */
function wholeReply(received: string): Reply | undefined {
  const end = received.indexOf("\r\n\r\n");
  if (end === -1) return undefined;
  const [head, rest] = [received.slice(0, end), received.slice(end + 4)];
  const length = /^content-length: (\d+)/im.exec(head)?.[1];
  if (length !== undefined) return rest.length < Number(length) ? undefined : { head, body: rest };
  return /(^|\r\n)0\r\n\r\n$/.test(rest)
    ? { head, body: rest.replace(/(^|\r\n)[\da-f]+\r\n(\r\n$)?/g, "") }
    : undefined;
}

export class HttpLane {
  #received = "";
  #resolve: ((reply: Reply) => void) | undefined;

  private constructor(
    private readonly socket: Socket,
    private readonly host: string,
  ) {
    socket.setEncoding("latin1").on("data", (text: string) => {
      this.#received += text;
      const reply = wholeReply(this.#received);
      if (!reply) return;
      this.#received = "";
      this.#resolve?.(reply);
    });
  }

  static async open(url: string): Promise<HttpLane> {
    const { hostname, port, host } = new URL(url);
    const socket = connect({ host: hostname, port: Number(port), noDelay: true });
    await once(socket, "connect");
    return new HttpLane(socket, host);
  }

  /** `headers` is whole lines. */
  post(path: string, headers: string, json: object): Promise<Reply> {
    const body = JSON.stringify(json);
    const start = `POST ${path} HTTP/1.1\r\nHost: ${this.host}\r\nContent-Type: application/json\r\n`;
    this.socket.write(`${start}${headers}Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
    return new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  close(): void {
    this.socket.destroy();
  }
}
