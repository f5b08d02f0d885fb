import type { Services } from "../pipeline.js";
import type { Route } from "../route.js";

export function benchmarkRoutes(_services: Services): Route[] {
  return [];
}
