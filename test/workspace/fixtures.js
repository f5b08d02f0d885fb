import assert from "node:assert/strict";
import { folderWith, toolsOn } from "../support/workspace.js";

/** A workspace of these files, with short ways to ask what was read. */
export function open(files) {
  const folder = folderWith(files);
  const call = toolsOn(folder);
  return {
    folder,
    call,
    source: async (file) => (await call("describe_workspace", {})).sources.find((each) => each.file === file),
    asset: (id) => call("capital_get_asset", { asset_id: id }),
    ids: async (args) => (await call("capital_get_assets", args)).items.map((each) => each.asset_id),
  };
}

export function assertHas(actual, expected) {
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, actual[key]])), expected);
}
