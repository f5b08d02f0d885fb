import { didYouMean } from "../registry/errors.js";
import { HttpError } from "./errors.js";
import type { Route } from "./route.js";

export interface Match {
  route: Route;
  params: Record<string, string>;
}

function paramsOf(template: string[], segments: string[]): Match["params"] | undefined {
  const fits = (part: string, index: number): boolean =>
    part.startsWith("{") ? segments[index] !== "" : part === segments[index];
  if (template.length !== segments.length || !template.every(fits)) return undefined;
  try {
    const named = template.flatMap((part, index) =>
      part.startsWith("{") ? [[part.slice(1, -1), decodeURIComponent(segments[index]!)]] : [],
    );
    return Object.fromEntries(named);
  } catch {
    throw new HttpError(400, "bad_path", "The path has a % that starts no valid escape. Write a percent sign as %25.");
  }
}

export class Router {
  readonly #fixed = new Map<string, Match>();
  readonly #templates: [Route, string[]][];

  constructor(
    readonly routes: readonly Route[],
    /** The path that any unknown one stands for. */
    private readonly fallback?: string,
  ) {
    this.#templates = routes.map((route) => [route, route.path.split("/")]);
    for (const route of routes.filter(({ path }) => !path.includes("{"))) {
      this.#fixed.set(`${route.method} ${route.path}`, { route, params: {} });
    }
  }

  /** Undefined if no route has this path. */
  find(given: string, path: string): Match | undefined {
    const method = given === "HEAD" ? "GET" : given;
    const fixed = this.#fixed.get(`${method} ${path}`);
    if (fixed) return fixed;
    const segments = path.replace(/(?<=.)\/$/, "").split("/");
    const matches = this.#templates.flatMap(([route, template]) => {
      const params = paramsOf(template, segments);
      return params ? [{ route, params }] : [];
    });
    const match = matches.find(({ route }) => route.method === method);
    if (match) return match;
    if (matches.length === 0) return this.fallback ? this.find(given, this.fallback) : undefined;
    const allow = [...new Set(matches.map(({ route }) => route.method))].join(", ");
    throw new HttpError(405, "wrong_method", `This path takes ${allow}, and not ${given}.`, { allow });
  }

  notFound(path: string): HttpError {
    const hint = didYouMean(path, new Set(this.routes.filter(({ doc }) => doc).map((route) => route.path)));
    return new HttpError(404, "not_found", `There is no such path.${hint} /docs lists them all.`);
  }
}
