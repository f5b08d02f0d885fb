import { choice, record } from "../registry/schema.js";
import { benchmarkRoutes } from "./benchmark/routes.js";
import { chatRoutes } from "./chat/routes.js";
import type { Services } from "./pipeline.js";
import type { Route } from "./route.js";
import { toolRoutes } from "./tools.js";

const health: Route = {
  method: "GET",
  path: "/health",
  open: true,
  doc: { tag: "server", summary: "Is the server up?", result: record({ status: choice(["ok"]) }).json },
  handle: () => ({ status: "ok" }),
};

export function allRoutes(services: Services): Route[] {
  return [
    health,
    ...services.access.routes,
    ...toolRoutes(services),
    ...benchmarkRoutes(services),
    ...chatRoutes(services),
  ];
}
