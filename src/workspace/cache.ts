/** Keeps the workspace loaded, and reads again only the files that change. */
import { join } from "node:path";
import { digest } from "../registry/digest.js";
import { messageOf, quote, ToolError } from "../registry/errors.js";
import { today } from "./assumptions.js";
import { listTableFiles, statOf, WORKBOOK_NAME, workspaceName } from "./files.js";
import { countKnownHeaders } from "./kinds/headers.js";
import { Report } from "./report.js";
import {
  type ListedSource,
  parseSettings,
  readSettingsDocument,
  type Settings,
  type SettingsDocument,
} from "./settings.js";
import type { SourceEntry } from "./settings-schema.js";
import type { Site } from "./site.js";
import { readTable, type Table } from "./table/read.js";
import { buildWorkspace, type ReadFile, type Workspace } from "./workspace.js";

/** How long an answer may rest on the last look at the disk. */
const RECHECK_MS = 250;
const MAX_FILE_BYTES = 1024 ** 3;
const PROGRESS_BYTES = 8 * 1024 * 1024;

export interface Monitor {
  progress(message: string): void;
  checkpoint(): void;
}

/** A file to read, with a stamp that changes whenever reading it again could give another table. */
interface Stamped extends ListedSource {
  stamp: string;
}

function explain(error: unknown, { encoding = "UTF-8" }: SourceEntry): string {
  const { code } = error as NodeJS.ErrnoException;
  const setting = `Add "encoding" to its entry in assetwright.json: "windows-1252" for Excel's plain CSV, "utf-16le" for its Unicode text.`;
  if (code === "ERR_ENCODING_INVALID_ENCODED_DATA")
    return `Its bytes are not valid ${encoding}. ${setting} Or save it as CSV UTF-8.`;
  if (code === "ERR_ENCODING_NOT_SUPPORTED") return `There is no encoding ${quote(encoding)}. ${setting}`;
  return messageOf(error);
}

export class WorkspaceCache {
  readonly #site: Site;
  #tables = new Map<string, Table>();
  #loaded: { stamp: string; workspace: Workspace } | undefined;
  #checkedAt = -Infinity;

  constructor(site: Site) {
    this.#site = site;
  }

  /** With `proposed`, the workspace as it would be under those settings; the next call looks at the disk again. */
  async current(monitor: Monitor, proposed?: SettingsDocument): Promise<Workspace> {
    const startedAt = performance.now();
    if (this.#loaded && !proposed && startedAt - this.#checkedAt < RECHECK_MS) return this.#loaded.workspace;
    this.#checkedAt = -Infinity;

    const found = listTableFiles(this.#site);
    const settings = parseSettings(proposed ?? readSettingsDocument(this.#site));
    const sources = this.#stamped(settings, found);
    const asOf = settings.assumptions.as_of ?? today();
    const stamp = JSON.stringify([sources, settings, asOf]);
    if (this.#loaded?.stamp !== stamp) {
      this.#loaded = undefined;
      this.#loaded = { stamp, workspace: await this.#load(sources, settings, asOf, monitor) };
    }
    if (!proposed) this.#checkedAt = startedAt;
    return this.#loaded.workspace;
  }

  #stamped(settings: Settings, found: readonly string[]): Stamped[] {
    const listed = settings.sources.map((source) => ({
      ...source,
      entry: { ...source.entry, file: workspaceName(this.#site, source.entry.file) },
    }));
    const identity = (file: string): string => {
      const stats = statOf(join(this.#site.workspace, file));
      return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "absent";
    };
    // Where names ignore case, "mains.csv" in the settings is the "Mains.csv" on disk.
    const taken = new Set(listed.map(({ entry }) => entry.file.toLowerCase() + identity(entry.file)));
    const unlisted = found.filter((file) => taken.size === 0 || !taken.has(file.toLowerCase() + identity(file)));
    return [...listed, ...unlisted.map((file): ListedSource => ({ entry: { file } }))].map((source) => {
      const { file, encoding, missing, columns } = source.entry;
      return { ...source, stamp: JSON.stringify([file, identity(file), encoding, missing, columns]) };
    });
  }

  async #load(sources: readonly Stamped[], settings: Settings, asOf: string, monitor: Monitor): Promise<Workspace> {
    const wanted = new Set(sources.map(({ stamp }) => stamp));
    this.#tables = new Map([...this.#tables].filter(([stamp]) => wanted.has(stamp)));
    const files: ReadFile[] = [];
    for (const source of sources) {
      const report = new Report(source.entry);
      files.push({ report, table: await this.#tableOf(source, report, monitor) });
    }
    monitor.progress("Joining the tables");
    const workspace = buildWorkspace(files, settings, asOf, monitor.checkpoint);
    const used = files.filter(({ report }) => report.kind !== null);
    return {
      ...workspace,
      version: digest([used.map(({ report, table }) => [report.entry, table?.fingerprint]), workspace.assumptions]),
    };
  }

  async #tableOf({ entry, error, stamp }: Stamped, report: Report, monitor: Monitor): Promise<Table | undefined> {
    const path = join(this.#site.workspace, entry.file);
    const stats = statOf(path);
    if (entry.kind === "ignore") report.reject("ignored", "Its entry in assetwright.json says to ignore it.");
    else if (error) report.reject("unread", error);
    else if (stats?.isDirectory())
      report.reject("unread", "It is a folder that cannot be opened. Check its permissions, or move it elsewhere.");
    else if (!stats?.isFile()) report.reject("unread", "There is no such file.");
    else if (WORKBOOK_NAME.test(path)) report.reject("unread", "It is a workbook. Save each sheet as CSV UTF-8.");
    else if (stats.size > MAX_FILE_BYTES)
      report.reject("unread", "It is over the limit of 1 GiB. Split it, or export fewer columns.");
    else {
      try {
        const table = this.#tables.get(stamp) ?? (await readEntry(path, stats.size, entry, monitor));
        this.#tables.set(stamp, table);
        return table;
      } catch (failure) {
        if (failure instanceof ToolError && failure.code === "cancelled") throw failure;
        report.reject("unread", explain(failure, entry));
      }
    }
    return undefined;
  }
}

function readEntry(path: string, size: number, entry: SourceEntry, monitor: Monitor): Promise<Table> {
  const named = new Set(Object.values(entry.columns ?? {}).map((to) => (typeof to === "string" ? to : to?.from)));
  let done = 0;
  monitor.progress(`Reading ${entry.file}`);
  return readTable(path, {
    encoding: entry.encoding ?? "utf-8",
    missing: entry.missing ?? [],
    headerScore: (cells) => countKnownHeaders(cells) + cells.filter((cell) => named.has(cell.trim())).length,
    onBytes(bytes) {
      monitor.checkpoint();
      done += bytes;
      if (done % PROGRESS_BYTES < bytes) monitor.progress(`Reading ${entry.file}: ${Math.floor((100 * done) / size)}%`);
    },
  });
}
