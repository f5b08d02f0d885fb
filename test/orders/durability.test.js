import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { cleanEnvironment, ROOT } from "../support/command.js";

const skip = process.platform === "win32" && "needs ulimit to fill the disk";

test("killed servers, a torn record and a full disk lose and double nothing", { skip }, () => {
  const script = [
    "--import",
    "tsx",
    "scripts/measure/figures/durability.ts",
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
  const count = (name) => Number(new RegExp(`\\| ${name} +\\| ([\\d,]+)`).exec(stdout)[1].replaceAll(",", ""));
  assert.deepEqual(
    ["kills", "lost", "doubled", "refused but kept", "full disk clear errors"].map(count),
    [9, 0, 0, 0, 2],
  );
  assert.ok(count("acknowledged writes") >= 9);
});
