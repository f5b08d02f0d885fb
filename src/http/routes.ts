import { mcpRoutes } from "../mcp/http.js";
import { choice, record } from "../registry/schema.js";
import { benchmarkRoutes } from "./benchmark/routes.js";
import { capitalRoutes } from "./capital.js";
import { chatRoutes } from "./chat/routes.js";
import { docsPage } from "./docs-page.js";
import { type DocumentedRoute, openApi } from "./openapi.js";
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
  const routes = [
    health,
    ...mcpRoutes(services),
    ...capitalRoutes(services),
    ...benchmarkRoutes(services),
    ...services.access.routes,
    ...chatRoutes(services),
    ...toolRoutes(services),
  ];
  const documented = routes.filter((route): route is DocumentedRoute => route.doc !== undefined);
  const securitySchemes = (base: string): Record<string, object> => services.access.securitySchemes(base);
  return [
    ...routes,
    {
      method: "GET",
      path: "/openapi.json",
      open: true,
      handle: ({ base }) => openApi(documented, base, securitySchemes(base)),
    },
    {
      method: "GET",
      path: "/docs",
      open: true,
      handle: (exchange) => exchange.sendPage(200, docsPage(documented, exchange.base, securitySchemes(exchange.base))),
    },
  ];
}
