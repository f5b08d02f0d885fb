import type { Services } from "../pipeline.js";
import type { Route } from "../route.js";

export function chatRoutes(_services: Services): Route[] {
  return [];
}
