/** oidc-provider on a thread of its own, so that a refresh never queues behind the calls of those who wait for it. */
import { once } from "node:events";
import { isMainThread, MessageChannel, parentPort, Worker, workerData } from "node:worker_threads";
import { startOidcProvider } from "./issuers.js";

export async function startOidcThread(t, seconds) {
  // Its notices stay out of our output.
  const worker = new Worker(new URL(import.meta.url), { workerData: seconds, stdout: true, stderr: true });
  t.after(() => worker.terminate());
  const [env] = await once(worker, "message");
  const remote =
    (name) =>
    async (...args) => {
      const { port1, port2: port } = new MessageChannel();
      worker.postMessage({ name, args, port }, [port]);
      const [{ value, error }] = await once(port1, "message");
      port1.close();
      if (error) throw new Error(error);
      return value;
    };
  return { env, tokensFor: remote("tokensFor"), refresh: remote("refresh"), counts: remote("counts") };
}

if (!isMainThread) {
  const issuer = await startOidcProvider({ after() {} }, workerData);
  const methods = {
    tokensFor: issuer.tokensFor,
    refresh: async (tokens) => (await issuer.refresh(tokens)).status,
    counts: async () => issuer.counts,
  };
  parentPort.on("message", ({ name, args, port }) =>
    methods[name](...args).then(
      (value) => port.postMessage({ value }),
      (error) => port.postMessage({ error: String(error) }),
    ),
  );
  parentPort.postMessage(issuer.env);
}
