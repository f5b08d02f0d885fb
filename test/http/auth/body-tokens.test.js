import assert from "node:assert/strict";
import { test } from "node:test";
import { openAccess } from "../../../dist/http/auth/access.js";
import { Exchange } from "../../../dist/http/exchange.js";
import { inSeconds, startScriptedIssuer } from "../../support/issuers.js";
import { bearer, skipTime } from "../../support/sign-in.js";

test("a pair that comes with every message is one session, which tells of its refreshes", async (t) => {
  const issuer = await startScriptedIssuer(t);
  const env = { ...issuer.env, ASSETWRIGHT_HEARTBEAT_SECONDS: "3600" };
  const access = openAccess({ env, log: { write() {} }, demoAuth: false });
  t.after(() => access.close());
  const skip = skipTime(t);
  const send = (body, headers = {}) =>
    access.identifyWith(new Exchange({ headers, socket: {} }, {}, "1", { baseOf: () => "http://localhost" }), body);
  const pair = async (name) => ({ access_token: await issuer.sign({ exp: inSeconds(10) }), refresh_token: name });
  issuer.answers["/token"] = async (form) => [200, await pair(`${form.refresh_token}+`)];

  const first = await pair("r");
  const [identity, twin] = await Promise.all([send({ ...first, user_id: "eve" }), send(first)]);
  assert.deepEqual([identity.caller.userId, identity.caller.login.id], ["ada", twin.caller.login.id]);
  const told = [];
  const stop = identity.onRefresh(({ login }) => told.push(login.refreshCount));
  skip(11);
  await Promise.all([identity.renew(), send(first), send(first)]);
  stop();
  skip(11);
  assert.equal((await send(first)).caller.login.refreshCount, 2);
  assert.deepEqual(told, [1]);
  assert.deepEqual(
    issuer.asked.flatMap(({ form }) => form.refresh_token ?? []),
    ["r", "r+"],
  );

  const eve = await issuer.sign({ sub: "eve" });
  assert.equal((await send({ access_token: eve })).caller.userId, "eve");
  assert.equal((await send({}, bearer(eve))).caller.userId, "eve");
  for (const refused of [
    () => send(first, bearer(eve)),
    () => send({ access_token: first.access_token }),
    () => send({}),
  ]) {
    await assert.rejects(refused, { status: 401 });
  }
});
