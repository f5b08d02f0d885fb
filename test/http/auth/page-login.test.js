import assert from "node:assert/strict";
import { test } from "node:test";
import { startScriptedIssuer } from "../../support/issuers.js";
import { Browser, demoFields, signedInBrowser, skipTime, startApp } from "../../support/sign-in.js";

const OTHER_PAGE = "http://localhost:7777";

test("the page's cookie is a session that refreshes, on its own origin only, until logout", async (t) => {
  const server = await startApp(t, { ASSETWRIGHT_ALLOWED_ORIGINS: OTHER_PAGE }, { demoAuth: true });
  const skip = skipTime(t);
  const anonymous = { mode: "issuer", demo: true, accepts_keys: false, signed_in: false, session: null };
  assert.deepEqual((await server.ask("/auth/me")).body, anonymous);
  for (const url of [server.url, server.url.replace("127.0.0.1", "localhost")]) {
    const browser = await signedInBrowser(url, demoFields("limited_user"));
    assert.match(browser.seen.at(-1).headers.getSetCookie().at(-1), /^\w+=[\w-]{43}; Path=\/; HttpOnly; SameSite=Lax$/);
    assert.equal(browser.cookies.size, 1);
    skip(11);
    const { session } = (await browser.ask(`${url}/auth/me`)).body;
    assert.deepEqual([session.user_id, session.refresh_count], ["limited_user", 1]);
    assert.doesNotMatch(JSON.stringify(browser.seen.map(({ text, headers }) => [text, [...headers]])), /eyJ/);

    const { cookie } = browser;
    const statusWith = async (headers) =>
      (await new Browser().ask(`${url}/v1/tools`, { headers: { cookie, ...headers } })).status;
    assert.equal(await statusWith({ origin: url, "sec-fetch-site": "same-origin" }), 200);
    assert.equal(await statusWith({ origin: OTHER_PAGE }), 401);
    assert.equal(await statusWith({ "sec-fetch-site": "same-site" }), 401);
    await browser.ask(`${url}/auth/logout`, { method: "POST" });
    assert.deepEqual([browser.cookie, await statusWith()], ["", 401]);
    const after = (await new Browser().ask(`${url}/auth/me`, { headers: { cookie } })).body;
    assert.deepEqual([after.signed_in, after.session], [false, null]);
    assert.match(after.detail, /you signed out/);
  }
});

test("a callback that cannot be trusted gives a readable page, and no session", async (t) => {
  const issuer = await startScriptedIssuer(t);
  issuer.metadata.authorization_response_iss_parameter_supported = true;
  const server = await startApp(t, { ...issuer.env, ASSETWRIGHT_CLIENT_ID: "page" });
  async function comeBack(changes, idClaims, reply) {
    const browser = new Browser();
    const sent = new URL((await browser.ask(`${server.url}/auth/login`)).headers.get("location")).searchParams;
    const id_token = await issuer.sign({ aud: "page", nonce: sent.get("nonce"), ...idClaims });
    issuer.answers["/token"] = async () => reply ?? [200, { access_token: await issuer.sign(), id_token }];
    const fields = Object.entries({ code: "c", state: sent.get("state"), iss: issuer.url, ...changes });
    const page = await browser.ask(
      `${server.url}/auth/callback?${new URLSearchParams(fields.filter(([, value]) => value))}`,
    );
    return { ...page, signedIn: (await browser.ask(`${server.url}/auth/me`)).body.signed_in };
  }
  const early = [
    [[{ state: "forged" }], /not begun in this browser/],
    [[{ iss: "https://id.example.org" }], /did not come from/],
    [[{ iss: "" }], /did not come from/],
    [[{ code: "", error: "access_denied", error_description: "<script>" }], /access_denied: &#60;script/],
  ];
  const late = [
    [[{}, { nonce: "old" }], /another sign-in/],
    [[{}, { aud: "other" }], /another client/],
    [[{}, {}, [400, { error: "invalid_client" }]], /invalid_client/],
    [[{}, {}, [200, { access_token: "opaque" }]], /not a signed JWT/],
  ];
  for (const [args, why] of [...early, ...late]) {
    const { status, headers, text, signedIn } = await comeBack(...args);
    assert.deepEqual([status, headers.get("content-type"), signedIn], [400, "text/html; charset=utf-8", false]);
    assert.match(text, why);
  }
  assert.equal(issuer.timesAsked("/token"), late.length);
  assert.equal((await comeBack()).signedIn, true);
});

test("behind https the cookie is Secure and bound to the public host", async (t) => {
  const issuer = await startScriptedIssuer(t);
  const env = { ...issuer.env, ASSETWRIGHT_PUBLIC_URL: "https://assets.example.org" };
  assert.match((await (await startApp(t, env)).ask("/auth/login?moved")).text, /set ASSETWRIGHT_CLIENT_ID/);
  const extra = { ASSETWRIGHT_LOGIN_SCOPES: "openid", ASSETWRIGHT_LOGIN_PARAMETERS: "audience=assets&state=fixed" };
  const server = await startApp(t, { ...env, ...extra, ASSETWRIGHT_CLIENT_ID: "page" });
  assert.equal(
    (await server.ask("/auth/login")).headers.get("location"),
    "https://assets.example.org/auth/login?moved",
  );
  const { headers } = await server.ask("/auth/login?moved");
  assert.match(headers.get("set-cookie"), /^__Host-.*; Secure/);
  const { redirect_uri, scope, audience, state } = Object.fromEntries(new URL(headers.get("location")).searchParams);
  assert.deepEqual([redirect_uri, scope, audience], ["https://assets.example.org/auth/callback", "openid", "assets"]);
  assert.notEqual(state, "fixed");
});
