/** How long a run of quick calls may keep its replies back. */
const HOLD_MS = 2;

/** Messages on their way to another thread. Waking it costs more than a quick call does, so they may share a trip. */
export class Outbox<Message> {
  #held: Message[] = [];
  #dueAt = 0;

  constructor(private readonly post: (messages: Message[]) => void) {}

  add(message: Message): void {
    this.#held.push(message);
  }

  /** Marks the start of the work whose replies may be held, so that a slow call's reply is due as soon as it is made. */
  beginWork(): void {
    if (this.#held.length === 0) this.#dueAt = performance.now() + HOLD_MS;
  }

  flushIfDue(): void {
    if (this.#held.length > 0 && performance.now() >= this.#dueAt) this.flush();
  }

  /** Holds the messages until they are due, or until the thread has nothing to do. */
  flushSoon(): void {
    this.flushIfDue();
    if (this.#held.length === 1) setImmediate(() => this.flush());
  }

  flush(): void {
    if (this.#held.length > 0) this.post(this.#held.splice(0));
  }
}
