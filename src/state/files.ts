import { randomUUID } from "node:crypto";
import { mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { messageOf, ToolError } from "../registry/errors.js";

/** Writes beside the target and renames, so that any reader, and any crash, sees the old file or the new one whole. */
export function writeAtomically(path: string, content: string): void {
  const temporary = join(dirname(path), `.${basename(path)}.${randomUUID()}.tmp`);
  let mayExist = false;
  try {
    mkdirSync(dirname(path), { recursive: true });
    // A client's configuration may hold secrets, so a private file stays private.
    const mode = statSync(path, { throwIfNoEntry: false })?.mode;
    mayExist = true;
    writeFileSync(temporary, content, { flush: true, mode });
    renameSync(temporary, path);
  } catch (error) {
    if (mayExist) rmSync(temporary, { force: true });
    throw new ToolError("storage_failed", `${path} could not be written, and is unchanged: ${messageOf(error)}`);
  }
}
