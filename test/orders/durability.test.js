import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { cleanEnvironment, ROOT } from "../support/command.js";

const skip = process.platform === "win32" && "needs ulimit to fill the disk";

test("killed servers, a torn record and a full disk lose and double nothing", { skip }, () => {
  const script = [
    "--import",
    "tsx",
    "scripts/measure/durability.ts",
    "--processes",
    "3",
    "--kills",
    "9",
    "--seed",
    "7",
  ];
  const { status, stdout, stderr } = spawnSync(process.execPath, script, {
    cwd: ROOT,
    encoding: "utf8",
    env: cleanEnvironment(),
    timeout: 300_000,
  });
  assert.equal(status, 0, stdout + stderr);
  const result = JSON.parse(stdout);
  assert.deepEqual(result, {
    ...result,
    kills: 9,
    lost: 0,
    doubled: 0,
    refused_but_kept: 0,
    full_disk_clear_errors: 2,
  });
  assert.ok(result.acknowledged_writes >= 9);
});
