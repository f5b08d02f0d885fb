import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { test } from "node:test";
import { discoverOAuthProtectedResourceMetadata } from "@modelcontextprotocol/sdk/client/auth.js";
import { Browser, demoFields } from "../../support/sign-in.js";
import { startApp } from "../embedded.js";

test("two servers behind one proxy's prefixes are found by clients, and keep their sign-ins apart", async (t) => {
  const behind = new Map();
  const proxy = createServer((given, reply) => {
    const [, wellKnown, prefix, rest] = /^(\/\.well-known\/[\w-]+)?\/(\w*)(.*)/.exec(given.url);
    if (!behind.has(prefix)) return reply.writeHead(404).end();
    const { host: _, ...headers } = given.headers;
    const sent = request(behind.get(prefix) + (wellKnown ? given.url : rest), { method: given.method, headers });
    given.pipe(sent).on("response", (got) => got.pipe(reply.writeHead(got.statusCode, got.headers)));
  }).listen(0, "127.0.0.1");
  t.after(() => proxy.close().closeAllConnections());
  await once(proxy, "listening");
  const baseOf = (prefix) => `http://127.0.0.1:${proxy.address().port}/${prefix}`;

  const browser = new Browser();
  const users = Object.entries({ water: "admin_user", power: "limited_user" });
  for (const [prefix, user] of users) {
    const base = baseOf(prefix);
    behind.set(prefix, (await startApp(t, { demoAuth: true, env: { ASSETWRIGHT_PUBLIC_URL: base } })).url);
    assert.equal((await discoverOAuthProtectedResourceMetadata(`${base}/mcp`)).resource, `${base}/mcp`);
    await browser.ask(await browser.signIn(`${base}/auth/login`, demoFields(user), `${base}/auth/callback`));
  }
  for (const [prefix, user] of users) {
    assert.equal((await browser.ask(`${baseOf(prefix)}/auth/me`)).body.session?.user_id, user);
  }
});
