import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { assetwright, ROOT } from "../support/command.js";

test("the README shows what the demo really prints", () => {
  const [plan, triage] = [...readFileSync(join(ROOT, "README.md"), "utf8").matchAll(/```text\n(.*?)```/gs)];
  assert.ok(assetwright(["plan", "--budget", "2000000"]).stdout.includes(plan[1]));
  assert.ok(assetwright(["triage"]).stdout.includes(triage[1]));
});

test("every link between the pages leads somewhere", () => {
  for (const page of ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)]) {
    for (const [, target] of readFileSync(join(ROOT, page), "utf8").matchAll(/\]\((?!https?:|#)([^)#]+)/g)) {
      assert.ok(existsSync(join(ROOT, dirname(page), target)), `${page} links to ${target}`);
    }
  }
});
