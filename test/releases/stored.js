/** What a release stored, with the folders' own paths kept out of the repository. */
import { hash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/command.js";

const inJson = (path) => JSON.stringify(path).slice(1, -1);
const pathsOf = (folder) => [
  ["<folder>", inJson(folder)],
  ["<package>", inJson(ROOT.slice(0, -1))],
  ["<node>", inJson(process.execPath)],
];

export const withNames = (text, folder) =>
  pathsOf(folder).reduce((rest, [name, path]) => rest.replaceAll(path, name), text);
export const withPaths = (text, folder) =>
  pathsOf(folder).reduce((rest, [name, path]) => rest.replaceAll(name, path), text);

/** A journal's line opens with a checksum of the rest. */
function changedJournal(text, change) {
  return text.replace(/^[\da-f]{16} (.*)$/gm, (line, json) => {
    const changed = change(json);
    return changed === json ? line : `${hash("sha256", changed).slice(0, 16)} ${changed}`;
  });
}

/** Copies a folder, passing its JSON through `change`. */
export function copyChanging(from, to, change) {
  cpSync(from, to, { recursive: true, filter: (path) => !path.endsWith(".lock") });
  for (const name of readdirSync(to, { recursive: true }).filter((each) => /\.(json|journal)$/.test(each))) {
    const text = readFileSync(join(to, name), "utf8");
    writeFileSync(join(to, name), name.endsWith(".json") ? change(text) : changedJournal(text, change));
  }
}
