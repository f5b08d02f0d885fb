import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { folderWith } from "../../support/workspace.js";
import { heldProvider, MODEL, serve } from "./fixtures.js";

test("runs are listed newest first, in pages, and a damaged one hides no other", async (t) => {
  const root = folderWith();
  const { ask, get, post } = await serve(t, { AOBENCH_OUTPUT_ROOT: root });
  assert.deepEqual((await get("/v1/runs")).runs, []);
  const made = [];
  while (made.length < 3) made.push((await post("/v1/runs", { task_id: "cost" })).run_id);
  made.sort().reverse();
  const idsOf = ({ runs }) => runs.map(({ run_id }) => run_id);
  const first = await get("/v1/runs?limit=2");
  const rest = await get(`/v1/runs?limit=2&cursor=${first.next_cursor}`);
  assert.deepEqual([idsOf(first), idsOf(rest), rest.next_cursor], [made.slice(0, 2), made.slice(2), undefined]);
  assert.deepEqual([(await ask("/v1/runs?limit=0")).status, (await ask("/v1/runs?cursor=x")).status], [422, 409]);

  writeFileSync(join(root, made[1], "run.json"), "{");
  const damaged = await get("/v1/runs");
  assert.deepEqual(idsOf(damaged), [made[0], made[2]]);
  assert.match(damaged.notes[0], /left out.*damaged/);
});

test("jobs come in pages when asked, and a run that is under way says so", async (t) => {
  const provider = await heldProvider(t);
  const { url, get, start, follow } = await serve(t, provider.env);
  const held = await start(MODEL);
  const refused = await start({ task_id: "none such" });
  const first = await get("/v1/jobs?limit=1");
  const rest = await get(`/v1/jobs?cursor=${first.next_cursor}`);
  assert.deepEqual(
    [first, rest].map(({ count, jobs }) => [count, jobs[0].job_id, jobs[0].seq]),
    [
      [1, held.job_id, 1],
      [1, refused.job_id, 2],
    ],
  );
  const leaving = new AbortController();
  await (await follow(held.run_id, leaving.signal))(1);
  leaving.abort();
  assert.equal((await get("/v1/runs")).runs[0].status, "running");

  // A HEAD of its events ends at once, so the connection serves the next request.
  const socket = connect(new URL(url).port, "127.0.0.1").setTimeout(10_000, () => socket.destroy());
  socket.write(`HEAD /v1/runs/${held.run_id}/events HTTP/1.1\r\nHost: localhost\r\n\r\n`);
  socket.write("GET /health HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
  assert.match(await text(socket), /text\/event-stream.*"status":"ok"/s);
});
