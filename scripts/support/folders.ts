import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

let scratch: string | undefined;

/** A new, empty folder that is removed when the process ends. */
export function scratchFolder(): string {
  if (!scratch) {
    const root = mkdtempSync(join(tmpdir(), "assetwright-measure-"));
    process.on("exit", () => rmSync(root, { recursive: true, force: true }));
    scratch = root;
  }
  return mkdtempSync(join(scratch, "folder-"));
}

/** A folder of real exports. Without it, the measurement says that it skipped and ends. */
export function referenceDataOrSkip(name: string): string {
  const root = process.env.ASSETWRIGHT_REFERENCE_DATA;
  if (root && existsSync(resolve(root, name))) return resolve(root, name);
  console.log(`\nSkipped: needs the ${name} folder under ASSETWRIGHT_REFERENCE_DATA.`);
  process.exit(0);
}
