/** Which files are in the workspace, and which paths a tool argument may name. */
import { readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { didYouMean, isMissingFile, messageOf, quote, ToolError } from "../registry/errors.js";
import { REPORTS_FOLDER, type Site } from "./site.js";

const MAX_FOLDER_DEPTH = 4;
const MAX_ENTRIES = 10_000;
const TABLE_NAME = /\.(csv|tsv|txt|dat|tab)$/i;
export const WORKBOOK_NAME = /\.(xlsx|xlsm|xls|ods)$/i;

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** A path as reports and settings spell it: relative to the workspace, with forward slashes. */
export function workspaceName(site: Site, path: string): string {
  return relative(site.workspace, resolve(site.workspace, path.replaceAll("\\", "/"))).replaceAll(sep, "/");
}

/** The files that may hold tables, in a stable order. Hidden folders, links to folders and our own output are passed over. */
export function listTableFiles(site: Site): string[] {
  const found: string[] = [];
  const ours = [site.state, join(site.workspace, REPORTS_FOLDER)];
  let seen = 0;
  const visit = (folder: string, depth: number): void => {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (++seen > MAX_ENTRIES) throw new Error(`it holds over ${MAX_ENTRIES} files`);
      const path = join(folder, entry.name);
      if (/^[.~]|^(node_modules|__MACOSX)$/.test(entry.name)) continue;
      if (!entry.isDirectory()) {
        if (TABLE_NAME.test(entry.name) || WORKBOOK_NAME.test(entry.name)) found.push(workspaceName(site, path));
      } else if (depth < MAX_FOLDER_DEPTH && !ours.includes(path)) visit(path, depth + 1);
    }
  };
  try {
    visit(site.workspace, 1);
  } catch (error) {
    const why = isMissingFile(error) ? "there is no such folder" : messageOf(error);
    const fix = "Point --workspace at a folder that holds just your asset files.";
    throw new ToolError("bad_workspace", `The workspace ${site.workspace} cannot be read: ${why}. ${fix}`);
  }
  return found.sort();
}

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** Checks a file that a tool argument names: it must be one of the workspace's own, even after following links. */
export function namedFile(site: Site, file: string): string {
  const name = workspaceName(site, file);
  const path = resolve(site.workspace, name);
  const outside = new ToolError(
    "forbidden",
    `${quote(file)} is outside the workspace. Copy it into the workspace folder first.`,
  );
  if (!isInside(site.workspace, path)) throw outside;
  if (!statOf(path)?.isFile() || name.split("/").some((part) => part.startsWith("."))) {
    throw new ToolError(
      "not_found",
      `The workspace has no table ${quote(file)}.${didYouMean(name, listTableFiles(site))}`,
    );
  }
  if (!isInside(realpathSync(site.workspace), realpathSync(path))) throw outside;
  return name;
}
