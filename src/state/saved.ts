/** Saved results: one JSON file each, named by its id, so that processes sharing the folder never collide. */

import { existsSync, readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { didYouMean, isMissingFile, messageOf, quote, ToolError } from "../registry/errors.js";
import { isRecord } from "../rpc.js";
import { writeAtomically } from "./files.js";

/** A plan for one budget is stored in the first format, and one over several years, a programme, in the second. */
const VERSION_OF = { plan: 1, programme: 2 };
const ID = /^plan-[0-9a-f]{16}$/;

export interface Saved<Result> {
  id: string;
  kind: keyof typeof VERSION_OF;
  saved_at: string;
  arguments: Record<string, unknown>;
  result: Result;
}

const folderOf = (state: string): string => join(state, "plans");
const pathOf = (state: string, id: string): string => join(folderOf(state), `${id}.json`);

function makeNewest(path: string): void {
  try {
    utimesSync(path, new Date(), new Date());
  } catch {
    // Another user's file cannot be touched, and is saved all the same.
  }
}

/** An id is a hash of everything that made the result, so one that is already there only becomes the newest. */
export function save<Result>(state: string, saved: Omit<Saved<Result>, "saved_at">): void {
  const path = pathOf(state, saved.id);
  if (!existsSync(path)) {
    const stored = { version: VERSION_OF[saved.kind], saved_at: new Date().toISOString(), ...saved };
    writeAtomically(path, JSON.stringify(stored));
  }
  makeNewest(path);
}

/** Newest first. */
export function savedIds(state: string): string[] {
  try {
    const names = readdirSync(folderOf(state)).map((name) => name.replace(/\.json$/, ""));
    const saved = names.filter((id) => ID.test(id)).map((id) => ({ id, time: statSync(pathOf(state, id)).mtimeMs }));
    return saved.sort((a, b) => b.time - a.time || (a.id < b.id ? -1 : 1)).map(({ id }) => id);
  } catch (error) {
    if (isMissingFile(error)) return [];
    throw new ToolError("storage_failed", `The saved plans cannot be listed: ${messageOf(error)}`);
  }
}

export function openSaved<Result>(state: string, id: string): Saved<Result> {
  const path = pathOf(state, id);
  if (!ID.test(id) || !existsSync(path)) {
    const hint = didYouMean(id, savedIds(state));
    throw new ToolError("not_found", `Nothing is saved as ${quote(id)}.${hint} list_saved shows what is.`);
  }
  const unreadable = (why: string): ToolError => new ToolError("storage_failed", `${path} cannot be opened: ${why}`);
  const damaged = "Delete it and make the plan again.";
  let stored: unknown;
  try {
    stored = JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    throw unreadable(`${messageOf(error)}. ${damaged}`);
  }
  if (isRecord(stored) && Number(stored.version) > VERSION_OF[stored.kind === "programme" ? "programme" : "plan"]) {
    throw unreadable(`a later release saved it, in format version ${stored.version}. Update assetwright.`);
  }
  if (!isRecord(stored) || !isRecord(stored.result)) throw unreadable(`it is damaged. ${damaged}`);
  return stored as unknown as Saved<Result>;
}
