/** What a release stored, with the folders' own paths kept out of the repository. */
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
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

/** Copies a folder, passing each JSON file through `change`. */
export function copyChanging(from, to, change) {
  cpSync(from, to, { recursive: true, filter: (path) => !path.endsWith(".lock") });
  for (const name of readdirSync(to, { recursive: true })) {
    const path = join(to, name);
    if (name.endsWith(".json") && statSync(path).isFile()) writeFileSync(path, change(readFileSync(path, "utf8")));
  }
}
