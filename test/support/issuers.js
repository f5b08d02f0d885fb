/** Issuers to test against, on loopback: a real one, and one whose every answer a test can change. */
import { createHash, generateKeyPairSync, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { Browser, postForm } from "./sign-in.js";

export const AUDIENCE = "urn:example:assetwright";
export const PAGE_CLIENT = { id: "page", secret: "a client secret/with+odd:marks%" };
const SCRIPT_REDIRECT = "http://127.0.0.1/done";

async function listen(t) {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  t.after(stop);
  return { server, stop, url: `http://127.0.0.1:${server.address().port}` };
}

/** oidc-provider's own store holds 1,000 things, and a forgotten token could not be seen to be reused. */
class KeepsEverything {
  kept = new Map();
  upsert = async (id, payload) => void this.kept.set(id, payload);
  find = async (id) => this.kept.get(id);
  findByUid = async (uid) => [...this.kept.values()].find((each) => each.uid === uid);
  consume = async (id) => void Object.assign(this.kept.get(id), { consumed: Math.floor(Date.now() / 1000) });
  destroy = async (id) => void this.kept.delete(id);
  async revokeByGrantId(grantId) {
    for (const [id, each] of this.kept) if (each.grantId === grantId) this.kept.delete(id);
  }
}

/** oidc-provider, which rotates at every refresh and revokes the grant on reuse. Any name signs in. */
export async function startOidcProvider(t, seconds) {
  const { default: Provider } = await import("oidc-provider");
  const { server, url } = await listen(t);
  const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
  // A native client's loopback redirect may have any port, and ours is not known yet.
  const client = { application_type: "native", grant_types: ["authorization_code", "refresh_token"] };
  const provider = new Provider(url, {
    adapter: KeepsEverything,
    jwks: { keys: [key] },
    cookies: { keys: [randomBytes(16).toString("hex")] },
    clients: [
      { ...client, client_id: "script", token_endpoint_auth_method: "none", redirect_uris: [SCRIPT_REDIRECT] },
      {
        ...client,
        client_id: PAGE_CLIENT.id,
        client_secret: PAGE_CLIENT.secret,
        redirect_uris: ["http://127.0.0.1/auth/callback"],
      },
    ],
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
    issueRefreshToken: () => true,
    rotateRefreshToken: true,
    clockTolerance: 0,
    ttl: { AccessToken: seconds, RefreshToken: 30, IdToken: 600, Interaction: 600, Session: 3600, Grant: 3600 },
    features: {
      revocation: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: () => ({ scope: "assets:read risk:analyze", accessTokenFormat: "jwt" }),
      },
    },
  });
  server.on("request", provider.callback());
  const counts = { refreshes: 0, refusals: 0, revoked: 0 };
  provider.on("refresh_token.consumed", () => counts.refreshes++);
  provider.on("grant.error", () => counts.refusals++);
  provider.on("grant.revoked", () => counts.revoked++);
  const fields = (login) => Object.entries({ login, password: "any" });

  /** By the code flow, as the public client `script`. */
  async function tokensFor(user, scope = "assets:read risk:analyze") {
    const verifier = randomBytes(32).toString("base64url");
    const shared = { client_id: "script", redirect_uri: SCRIPT_REDIRECT, resource: AUDIENCE };
    const challenge = createHash("sha256").update(verifier).digest("base64url");
    const pkce = { code_challenge: challenge, code_challenge_method: "S256" };
    const query = new URLSearchParams({ ...shared, ...pkce, response_type: "code", scope: `openid ${scope}` });
    const back = await new Browser().signIn(`${url}/auth?${query}`, fields(user), SCRIPT_REDIRECT);
    const grant = { grant_type: "authorization_code", code: back.searchParams.get("code"), code_verifier: verifier };
    return (await postForm(`${url}/token`, { ...shared, ...grant })).body;
  }

  const refresh = ({ refresh_token }) =>
    postForm(`${url}/token`, { grant_type: "refresh_token", client_id: "script", refresh_token });
  const env = { ASSETWRIGHT_ISSUER: url, ASSETWRIGHT_AUDIENCE: AUDIENCE };
  return { url, env, provider, counts, fields, tokensFor, refresh };
}

/** Tokens are made with jose. `answers` holds a function for each path, which gives `[status, body]`. */
export async function startScriptedIssuer(t, path = "") {
  const { server, stop, url: origin } = await listen(t);
  const url = origin + path;
  const [keys, asked] = [[], []];
  const metadata = {
    issuer: url,
    jwks_uri: `${origin}/keys`,
    token_endpoint: `${origin}/token`,
    authorization_endpoint: `${origin}/authorize`,
  };
  const answers = {
    [`/.well-known/oauth-authorization-server${path}`]: () => [200, metadata],
    "/keys": () => [200, { keys }],
  };
  server.on("request", async (request, response) => {
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    asked.push({ path: request.url, form, headers: request.headers });
    const [status, body] = (await answers[request.url]?.(form)) ?? [404, {}];
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });

  /** Publishes a new key, and gives a function that signs with it. */
  async function addKey(alg, kid, { pair, ...jwk } = {}) {
    const { publicKey, privateKey } = pair ?? (await generateKeyPair(alg));
    keys.push({ ...(await exportJWK(publicKey)), kid, ...jwk });
    return (claims = {}, header = {}, options = {}) =>
      new SignJWT({ ...goodClaims(), ...claims }).setProtectedHeader({ alg, kid, ...header }).sign(privateKey, options);
  }

  const goodClaims = () => ({ iss: url, aud: AUDIENCE, sub: "ada", scope: "assets:read", exp: inSeconds(600) });
  const timesAsked = (wanted) => asked.filter((each) => each.path === wanted).length;
  const env = { ASSETWRIGHT_ISSUER: url, ASSETWRIGHT_AUDIENCE: AUDIENCE };
  const sign = await addKey("ES256", "first");
  return { url, env, metadata, keys, answers, asked, timesAsked, goodClaims, addKey, sign, stop };
}

export const inSeconds = (seconds) => Date.now() / 1000 + seconds;
