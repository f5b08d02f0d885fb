import { HttpError } from "../errors.js";

/**
 * `not_signed_in`: nothing was presented. `token_expired` and `login_ended`: what was presented was once good.
 * The others may be guesses, and count against the address.
 */
type Reason = "not_signed_in" | "token_expired" | "login_ended" | "invalid_token" | "invalid_key" | "invalid_session";

/** A 401. Its message never quotes what was presented. */
export class Unauthorized extends HttpError {
  constructor(reason: Reason, message: string) {
    super(401, reason, message);
  }

  get mayBeGuess(): boolean {
    return this.code.startsWith("invalid_");
  }
}

export const isExpiry = (error: unknown): boolean => error instanceof Unauthorized && error.code === "token_expired";

export const badToken = (why: string): Unauthorized => new Unauthorized("invalid_token", `The token ${why}.`);

export const loginEnded = (why: string): Unauthorized =>
  new Unauthorized("login_ended", `Your sign-in has ended, since ${why}. Sign in again.`);

/** The caller's credentials may be good, so a 401 would make a client throw them away. */
export function issuerDown(why: string): HttpError {
  return new HttpError(503, "issuer_unavailable", `The sign-in service cannot be used: ${why}.`, {
    "retry-after": "2",
  });
}

/** An error of OAuth's own (RFC 6749 §5.2), from an issuer or from ours. */
export class OAuthError extends Error {
  constructor(
    readonly code: string,
    message: string = code,
  ) {
    super(message);
  }
}
