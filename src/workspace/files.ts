/** Which files are in the workspace, and which paths a tool argument may name. */
import { type Dirent, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { didYouMean, isMissingFile, messageOf, quote, ToolError } from "../registry/errors.js";
import { REPORTS_FOLDER, type Site } from "./site.js";

export const MAX_FOLDER_DEPTH = 4;
const MAX_ENTRIES = 10_000;
const TABLE_NAME = /\.(csv|tsv|txt|dat|tab)$/i;
const PASSED_OVER = /^[.~]|^(node_modules|__MACOSX|lost\+found|System Volume Information|\$RECYCLE\.BIN)$/;
export const WORKBOOK_NAME = /\.(xlsx|xlsm)$/i;
/** Listed only so that their owner is told how to save them. */
export const OTHER_WORKBOOK_NAME = /\.(xls|xlsb|ods)$/i;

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

/** Windows and macOS ignore a name's case, and macOS also how its accents are encoded. */
export const foldedName = (name: string): string => name.normalize().toLowerCase();

const mayBeTable = (name: string): boolean =>
  [TABLE_NAME, WORKBOOK_NAME, OTHER_WORKBOOK_NAME].some((kind) => kind.test(name));

function entriesIfReadable(folder: string): Dirent[] | undefined {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return undefined;
  }
}

/**
 * The files that may hold tables, in a stable order. Hidden folders, links to folders and our own output are passed over.
 * A subfolder that cannot be opened, or that is too deep and may hold tables, is listed itself, so that it is reported as unread.
 */
export function listTableFiles(site: Site): string[] {
  const found: string[] = [];
  const ours = [site.state, join(site.workspace, REPORTS_FOLDER)];
  let seen = 0;
  const visit = (folder: string, entries: readonly Dirent[], depth: number): void => {
    for (const entry of entries) {
      if (++seen > MAX_ENTRIES) throw new Error(`it holds over ${MAX_ENTRIES} files`);
      const path = join(folder, entry.name);
      if (PASSED_OVER.test(entry.name)) continue;
      if (!entry.isDirectory()) {
        if (mayBeTable(entry.name)) found.push(workspaceName(site, path));
      } else if (!ours.includes(path)) {
        const inside = entriesIfReadable(path);
        if (inside && depth < MAX_FOLDER_DEPTH) visit(path, inside, depth + 1);
        else if (!inside || inside.some((each) => each.isDirectory() || mayBeTable(each.name)))
          found.push(workspaceName(site, path));
      }
    }
  };
  try {
    visit(site.workspace, readdirSync(site.workspace, { withFileTypes: true }), 1);
  } catch (error) {
    const why = isMissingFile(error) ? "there is no such folder" : messageOf(error);
    const fix = "Point --workspace at a folder that holds just your asset files.";
    throw new ToolError("bad_workspace", `The workspace ${site.workspace} cannot be read: ${why}. ${fix}`);
  }
  return found.sort();
}

/** Whether an entry's `file` covers this one. A * in it stands for any part of a name. */
export function matchesPattern(pattern: string, file: string): boolean {
  const [first = "", ...rest] = foldedName(pattern).split("*");
  const name = foldedName(file);
  if (rest.length === 0 || pattern.split("/").length !== file.split("/").length) return false;
  let at = name.startsWith(first) ? first.length : -1;
  for (const part of rest.slice(0, -1))
    at = at === -1 || !name.includes(part, at) ? -1 : name.indexOf(part, at) + part.length;
  return at !== -1 && name.slice(at).endsWith(rest.at(-1)!);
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
  if (name.includes("*") && listTableFiles(site).some((each) => matchesPattern(name, each))) return name;
  if (!statOf(path)?.isFile() || name.split("/").some((part) => part.startsWith("."))) {
    throw new ToolError(
      "not_found",
      `The workspace has no table ${quote(file)}.${didYouMean(name, listTableFiles(site))}`,
    );
  }
  if (!isInside(realpathSync(site.workspace), realpathSync(path))) throw outside;
  return name;
}
