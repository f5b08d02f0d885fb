import { OAuthError } from "../refusals.js";

/** One with no value counts as left out (RFC 6749 §3.1). */
export const withValues = (given: URLSearchParams): URLSearchParams =>
  new URLSearchParams([...given].filter(([, value]) => value));

/** Only `resource` may come twice (RFC 8707 §2). */
export function requireNoRepeats(parameters: URLSearchParams): void {
  const names = [...parameters.keys()].filter((name) => name !== "resource");
  if (new Set(names).size < names.length) throw new OAuthError("invalid_request", "A parameter is repeated.");
}
