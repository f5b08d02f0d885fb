/** What the commands that run until they are stopped have in common. */

const SIGNALS = ["SIGINT", "SIGTERM"] as const;

/** Aborted by the first signal. With the listeners gone, a second ends the process at once. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  const stop = (): void => {
    for (const signal of SIGNALS) process.off(signal, stop);
    controller.abort();
  };
  for (const signal of SIGNALS) process.on(signal, stop);
  return controller.signal;
}

export function logLine(level: string, event: string, message: string, facts?: object): void {
  console.error(JSON.stringify({ time: new Date().toISOString(), level, event, message, ...facts }));
}
