/** AOBench's REST routes, as calls to the `benchmark` and `jobs` tools. */
import type { Services } from "../pipeline.js";
import type { Route } from "../route.js";
import { catalogueRoutes } from "./catalogue.js";
import { eventsRoute } from "./events.js";
import { jobRoutes } from "./jobs.js";
import { reportRoutes } from "./reports.js";
import { runRoutes } from "./runs.js";

export function benchmarkRoutes(services: Services): Route[] {
  return [
    ...runRoutes(services),
    ...reportRoutes(services),
    eventsRoute(services),
    ...jobRoutes(services),
    ...catalogueRoutes,
  ];
}
