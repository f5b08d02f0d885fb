/** Many users at once on oidc-provider's short tokens. As a program, it takes its options as JSON and prints the counts. */
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { startHttp } from "./http.js";
import { startOidcThread } from "./oidc-thread.js";
import { bearer, callWithSession, openSession } from "./sign-in.js";

const PAUSE_MS = 1000;

export async function runTeam(t, { users: size, seconds, tokenSeconds, heartbeat }) {
  const issuer = await startOidcThread(t, tokenSeconds);
  const server = await startHttp(t, [], {
    ...issuer.env,
    ...(!heartbeat && { ASSETWRIGHT_HEARTBEAT_SECONDS: "3600" }),
  });
  const warmUp = await openSession(server.url, await issuer.tokensFor("warm-up"));
  // Those in service: the others have no risk.
  const assets = (await callWithSession(server.url, warmUp, "capital_analyze_risk")).result.structuredContent.risks;

  const users = [];
  const counts = { calls: 0, failed: 0, crossed: 0 };
  const causes = {};
  const note = (cause) => (causes[cause] = (causes[cause] ?? 0) + 1);
  const answered = (reply, ...statuses) => {
    if (!statuses.includes(reply.status)) throw new Error(`${reply.status}: ${reply.body?.detail}`);
    return reply;
  };
  const call = async (user, turn, ...rest) =>
    answered(await callWithSession(server.url, user.secrets[turn % 2], ...rest), 200).result;
  const own = (user) => ({ headers: { "x-session-id": user.secrets[0] } });
  const assetFor = (user, turn) => assets[(user.index + turn) % assets.length].asset_id;
  /** Each says whether the answer was this user's own, and throws if there was none. */
  const lanes = [
    async (user, turn) => {
      const info = (await call(user, turn, "capital_session_info")).structuredContent;
      user.refreshes = info.refresh_count;
      return info.user_id === user.name && info.scopes.join() === user.scopes.join();
    },
    async (user, turn) => {
      const asset_id = assetFor(user, turn);
      return (await call(user, turn + 1, "capital_get_asset", { asset_id })).structuredContent.id === asset_id;
    },
    async (user, turn) => {
      const id = assetFor(user, turn);
      const result = await call(user, turn, "capital_analyze_risk", { asset_ids: [id] });
      if (user.scopes.includes("risk:analyze")) return result.structuredContent.risks[0].asset_id === id;
      return result.isError === true && result.content[0].text.includes("risk:analyze");
    },
    async (user, turn) => {
      const neighbour = users[user.index - 1]?.secrets[0] ?? warmUp;
      if (turn % 2) return answered(await server.ask(`/sessions/${neighbour}`, own(user)), 200, 404).status === 404;
      const { sessions } = answered(await server.ask("/sessions", own(user)), 200).body;
      return sessions.length === 2 && sessions.every(({ user_id }) => user_id === user.name);
    },
  ];
  let end = Infinity;
  async function work(user) {
    for (let turn = 0; Date.now() < end; turn++) {
      const outcomes = await Promise.allSettled(lanes.map((lane) => lane(user, turn)));
      for (const [lane, { status, value, reason }] of outcomes.entries()) {
        counts.calls++;
        if (status === "rejected") counts.failed++;
        else if (!value) counts.crossed++;
        if (!value) note(reason ? (reason.cause?.code ?? reason.message) : `crossed in lane ${lane}`);
      }
      await sleep(PAUSE_MS);
    }
  }

  const working = [];
  try {
    for (let index = 0; index < size; index++) {
      const [name, scopes] = [`user-${index}`, index % 2 ? ["assets:read"] : ["assets:read", "risk:analyze"]];
      const tokens = await issuer.tokensFor(name, scopes.join(" "));
      // Handed over twice at once: two sessions, which must share one refresh.
      const secrets = await Promise.all([openSession(server.url, tokens), openSession(server.url, tokens)]);
      users.push({ name, scopes, tokens, secrets, index, refreshes: 0 });
      working.push(work(users[index]));
    }
  } finally {
    // The time runs from when the last user has joined.
    end = Date.now() + seconds * 1000;
  }
  await Promise.all(working);

  const { refreshes, refusals, revoked } = await issuer.counts();
  // The controls: the first tokens really have expired, and a replay really is seen.
  const firstToken = await server.ask("/assets", { headers: bearer(users[0].tokens.access_token) });
  await server.stop();
  for (const line of server.lines.filter((each) => each.includes('"event":"issuer_unavailable"'))) {
    note(`issuer: ${JSON.parse(line).detail}`);
  }
  const spent = await issuer.tokensFor("control");
  for (let times = 0; times < 2; times++) await issuer.refresh(spent);
  return {
    ...counts,
    causes,
    refreshes,
    fewestRefreshes: Math.min(...users.map((user) => user.refreshes)),
    refusals,
    reuses: revoked,
    controlsHeld: firstToken.body.code === "token_expired" && (await issuer.counts()).revoked === revoked + 1,
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const ends = [];
  try {
    console.log(JSON.stringify(await runTeam({ after: (end) => ends.push(end) }, JSON.parse(process.argv[2]))));
  } finally {
    await Promise.all(ends.map((end) => end()));
  }
}
