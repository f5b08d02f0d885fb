import { didYouMean } from "../registry/errors.js";
import { HttpError } from "./errors.js";
import type { Route } from "./route.js";

export interface Match {
  route: Route;
  params: Record<string, string>;
}

function fits(template: string[], segments: string[]): boolean {
  return (
    template.length === segments.length &&
    template.every((part, index) => (part.startsWith("{") ? segments[index] !== "" : part === segments[index]))
  );
}

function matchOf([route, template]: [Route, string[]], segments: string[]): Match | HttpError {
  try {
    const named = template.flatMap((part, index) =>
      part.startsWith("{") ? [[part.slice(1, -1), decodeURIComponent(segments[index]!)]] : [],
    );
    return { route, params: Object.fromEntries(named) };
  } catch {
    return new HttpError(400, "bad_path", "The path has a % that starts no valid escape. Write a percent sign as %25.");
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

  /** Undefined if no route has this path. A refusal is returned, since Host and Origin are checked before it is sent. */
  find(given: string, path: string): Match | HttpError | undefined {
    const method = given === "HEAD" ? "GET" : given;
    const fixed = this.#fixed.get(`${method} ${path}`);
    if (fixed) return fixed;
    const segments = path.replace(/(?<=.)\/$/, "").split("/");
    const matches = this.#templates.filter(([, template]) => fits(template, segments));
    const match = matches.find(([route]) => route.method === method);
    if (match) return matchOf(match, segments);
    if (matches.length === 0) return this.fallback ? this.find(given, this.fallback) : undefined;
    const allow = [...new Set(matches.map(([route]) => route.method))].join(", ");
    return new HttpError(405, "wrong_method", `This path takes ${allow}, and not ${given}.`, { allow });
  }

  notFound(path: string): HttpError {
    const hint = didYouMean(path, new Set(this.routes.filter(({ doc }) => doc).map((route) => route.path)));
    return new HttpError(404, "not_found", `There is no such path.${hint} /docs lists them all.`);
  }
}
