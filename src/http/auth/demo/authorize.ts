/** The demo issuer's authorization endpoint, with its sign-in form. */
import { html } from "../../../views/markup.js";
import type { Exchange } from "../../exchange.js";
import { formOf, type TokenForm } from "../issuer.js";
import { failurePage, signInPage } from "../page.js";
import { OAuthError } from "../refusals.js";
import type { Clients } from "./clients.js";
import { audienceOf, consentOf, type DemoIssuer } from "./issuer.js";
import { requireNoRepeats, withValues } from "./parameters.js";
import { USERS, userFor } from "./users.js";

const CARRIED = [
  ...["response_type", "client_id", "redirect_uri", "scope", "resource"],
  ...["state", "nonce", "code_challenge", "code_challenge_method"],
];
const LONGEST_PARAMETER = 2000;

function formPage(request: URLSearchParams, base: string, isWrong: boolean): string {
  const { protocol, host } = new URL(request.get("redirect_uri")!);
  const carried = [...request].filter(([name]) => CARRIED.includes(name));
  const accounts = USERS.map(
    ({ name, password, may }) => html`<li><code>${name}</code> with <code>${password}</code> may ${may}.</li>`,
  );
  const body = html`
    <aside>This is a demo issuer, for this computer only. Do not type a real password.<ul>${accounts}</ul></aside>
    ${isWrong && html`<p role="alert">The username or the password is wrong.</p>`}
    <form method="post" action="${base}/authorize">
      ${carried.map(([name, value]) => html`<input type="hidden" name="${name}" value="${value}">`)}
      <label for="username">Username</label>
      <input id="username" name="username" autocomplete="username" autocapitalize="none" required autofocus>
      <label for="password">Password</label>
      <input id="password" name="password" type="password" autocomplete="current-password" required>
      <button type="submit">Sign in</button>
    </form>
    <p>You will be sent back to <strong>${protocol}//${host}</strong>, which can then act as that user.</p>`;
  return signInPage("Demo sign-in", body);
}

function check(request: URLSearchParams, base: string): void {
  requireNoRepeats(request);
  if (request.get("response_type") !== "code") {
    throw new OAuthError("unsupported_response_type", "response_type must be code.");
  }
  if (request.get("code_challenge_method") !== "S256" || !/^[\w-]{43}$/.test(request.get("code_challenge") ?? "")) {
    throw new OAuthError("invalid_request", "PKCE is required: send code_challenge, with code_challenge_method S256.");
  }
  if (CARRIED.some((name) => (request.get(name)?.length ?? 0) > LONGEST_PARAMETER)) {
    throw new OAuthError("invalid_request", `A parameter may have at most ${LONGEST_PARAMETER} characters.`);
  }
  if (request.get("prompt") === "none") throw new OAuthError("login_required", "This issuer always shows its form.");
  audienceOf(request, base);
}

export async function authorize(exchange: Exchange, issuer: DemoIssuer, clients: Clients): Promise<void> {
  const { base } = exchange;
  const request = withValues(exchange.query);
  const posted = exchange.request.method === "POST" ? await exchange.form() : new URLSearchParams();
  for (const [name, value] of withValues(posted)) if (CARRIED.includes(name)) request.set(name, value);
  const [clientId, redirectUri] = [request.get("client_id"), request.get("redirect_uri")];
  // An address that we cannot vouch for is never redirected to, even with an error (RFC 6749 §4.1.2.1).
  if (!clientId || !redirectUri || !clients.allows(clientId, redirectUri)) {
    const message = "The demo issuer needs a client_id, and a redirect_uri that is on loopback or that it registered.";
    return exchange.sendPage(400, failurePage(message, base));
  }
  const answer = (fields: TokenForm): void => {
    const url = new URL(redirectUri);
    const state = request.get("state") ?? undefined;
    for (const [name, value] of formOf({ ...fields, state, iss: base })) url.searchParams.set(name, value);
    // 303, so that no browser posts the password on to the client (RFC 9700 §4.12).
    exchange.headers.location = url.href;
    exchange.send(303);
  };
  try {
    check(request, base);
  } catch (error) {
    if (!(error instanceof OAuthError)) throw error;
    return answer({ error: error.code, error_description: error.message });
  }
  const user = userFor(posted);
  const isWrong = posted.has("username");
  if (!user) return exchange.sendPage(isWrong ? 400 : 200, formPage(request, base, isWrong));
  answer({ code: issuer.grants.newCode(consentOf(user, request, base), request.get("code_challenge")!, redirectUri) });
}
