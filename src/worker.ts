/** The worker thread's entry. */
import { parentPort, workerData } from "node:worker_threads";
import { serveThread } from "./registry/thread.js";
import { allTools } from "./tools/index.js";

serveThread(parentPort!, workerData, allTools);
