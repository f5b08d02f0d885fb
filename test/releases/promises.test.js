/** The two promises, held against every release that scripts/freeze-release.js has recorded here. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assetwright, ROOT } from "../support/command.js";
import { folderWith } from "../support/workspace.js";
import { copyChanging, withPaths } from "./stored.js";
import { breaks, currentSurface } from "./surface.js";

const HERE = join(ROOT, "test/releases");
const releases = readdirSync(HERE).filter((name) => /^\d+\.\d+\.\d+$/.test(name));
const linesOf = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const surface = await currentSurface();

test("this version is recorded", () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  assert.ok(releases.includes(version), "Run node scripts/freeze-release.js.");
});

for (const release of releases) {
  const read = (name) => readFileSync(join(HERE, release, name), "utf8");

  test(`a program written against ${release} still works`, () => {
    const entries = linesOf(read("surface.jsonl"));
    const broken = entries.flatMap(([kind, name, facts]) =>
      breaks(facts, surface[kind][name], `${kind}: ${name}`, true),
    );
    assert.deepEqual(broken, []);
  });

  test(`what ${release} stored opens whole`, () => {
    const folder = folderWith();
    copyChanging(join(HERE, release, "stored"), folder, (text) => withPaths(text, folder));
    const where = ["--workspace", join(folder, "workspace"), "--state", join(folder, "state")];
    for (const { tool, args, result } of linesOf(withPaths(read("answers.jsonl"), folder))) {
      const { stdout, stderr } = assetwright(["call", tool, JSON.stringify(args), ...where]);
      assert.ok(stdout, stderr);
      assert.deepEqual(breaks(result, JSON.parse(stdout), tool), []);
    }
  });
}

test("each kind of break is caught, and no addition is", () => {
  const before = surface.tools.capital_optimize_investments;
  const after = (change) => {
    const now = structuredClone(before);
    change(now, now.input.properties, now.output.properties);
    return breaks(before, now, "", true).join();
  };
  for (const [change, expected] of [
    [(_, input) => delete input.exclude, "input.exclude is gone"],
    [({ input }) => input.required.push("name"), "input.name is now required"],
    [(_, input) => input.objective.enum.pop(), "input.objective changed its values"],
    [(_, input) => Object.assign(input.objective, { default: "npv" }), "input.objective changed its default"],
    [(_, input) => Object.assign(input.horizon_months, { maximum: 60 }), "input.horizon_months changed its range"],
    [(_, input) => Object.assign(input.budget, { type: "integer" }), "input.budget changed its type"],
    [
      (_, __, output) => delete output.selected_investments.items.properties.cost,
      "output.selected_investments[].cost is gone",
    ],
    [
      (_, __, output) => Object.assign(output, { gap: { anyOf: [output.gap, { type: "null" }] } }),
      "output.gap changed its type",
    ],
    [({ output }) => output.required.splice(output.required.indexOf("gap"), 1), "output.gap is now optional"],
    [(now) => Object.assign(now, { scope: "training:run" }), 'scope was "investments:write", and is "training:run"'],
    [(_, input) => Object.assign(input, { region: { type: "string" } }), ""],
    [(_, input) => input.objective.enum.push("equity"), ""],
    [
      ({ output }, __, fields) => Object.assign(fields, { extra: { type: "string" } }) && output.required.push("extra"),
      "",
    ],
  ]) {
    assert.equal(after(change), expected);
  }
  assert.deepEqual(breaks({ items: [1, 2], name: "a" }, { items: [1], more: 1 }), [
    "items had 2 items, and has 1",
    "name is gone",
  ]);
});
