/** Jobs on disk. Each has a journal of its own, so that opening one costs the same however many there are. */
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { digest } from "../registry/digest.js";
import { isMissingFile, messageOf, ToolError } from "../registry/errors.js";
import type { Caller } from "../registry/tool.js";
import { writeAtomically } from "../state/files.js";
import { Journal } from "../state/journal.js";
import { isLive } from "./job.js";
import { type Details, isJobId, JobBook, type JobEntry, type JobView, noDetails } from "./record.js";
import { entriesWith } from "./shared-journal.js";

const VERSION = 1;
const LISTS_KEPT = 64;

type Listed = { id: string; scope: string };

function known<Stored extends { version: number }>(stored: Stored): Stored {
  if (stored.version <= VERSION) return stored;
  throw new Error(`a later release wrote it, in format version ${stored.version}. Update assetwright.`);
}

/** Undefined if there is no such file. */
function opening<T>(path: string, read: (path: string) => T): T | undefined {
  try {
    return read(path);
  } catch (error) {
    if (isMissingFile(error)) return undefined;
    throw new ToolError("storage_failed", `${path} cannot be opened: ${messageOf(error)}`);
  }
}

export class JobStore {
  /** Earlier releases kept every job here. It is searched, and never held in memory. */
  readonly #shared: string;
  readonly #folder: string;
  readonly #lists = new Map<string, { stamp: string; jobs: Listed[] }>();

  constructor(state: string) {
    this.#shared = join(state, "jobs.journal");
    this.#folder = join(state, "jobs");
  }

  #pathOf(id: string, ending: "journal" | "json"): string {
    return join(this.#folder, `${id}.${ending}`);
  }

  #listOf(user: string): string {
    return join(this.#folder, "users", `${digest(user)}.txt`);
  }

  #journal(id: string, path = this.#pathOf(id, "journal")): Journal<JobEntry, JobBook> {
    return new Journal(path, VERSION, () => new JobBook(id));
  }

  #sharedEntries(field: "job_id" | "user", value: string, take: (entry: JobEntry) => void): void {
    opening(this.#shared, (path) => {
      for (const entry of entriesWith(path, `"${field}":${JSON.stringify(value)}`)) take(known(entry));
    });
  }

  /** The user's list goes last, so that it names no job that is not there. */
  create(entry: JobEntry & { event: "queued" }): void {
    const { job_id, user, scope, folder } = entry;
    this.#journal(job_id).append(entry);
    const list = this.#listOf(user);
    try {
      mkdirSync(dirname(list), { recursive: true });
      appendFileSync(list, `\n${VERSION} ${job_id} ${scope ?? "-"};`, { flush: true });
    } catch (error) {
      throw new ToolError("storage_failed", `Nothing was started: ${list} could not be written (${messageOf(error)}).`);
    }
    if (folder) writeAtomically(join(this.#folder, "awaited", job_id), "");
  }

  append(entry: JobEntry): void {
    const { job_id, event } = entry;
    const isInShared = event === "cancel_requested" && !existsSync(this.#pathOf(job_id, "journal"));
    this.#journal(job_id, isInShared ? this.#shared : undefined).append(entry);
    if (event !== "ended") return;
    rmSync(this.#pathOf(job_id, "json"), { force: true });
    this.stopAwaiting(job_id);
  }

  /** For as long as it runs. Its last record then takes them over. */
  saveDetails(id: string, details: Details): void {
    writeAtomically(this.#pathOf(id, "json"), JSON.stringify({ version: VERSION, ...details }));
  }

  open(id: string): JobView | undefined {
    if (!isJobId(id)) return undefined;
    // Read first, since it is removed once the journal has the ending.
    const saved = opening(this.#pathOf(id, "json"), (path) => known(JSON.parse(readFileSync(path, "utf8"))));
    const book = this.#journal(id).read();
    if (!book.record) this.#sharedEntries("job_id", id, (entry) => book.apply(entry));
    const { progress, log, result }: Details = book.details ?? saved ?? noDetails();
    return book.record && { ...book.record, progress, log, result };
  }

  isCancelRequested(id: string): boolean {
    const { record } = this.#journal(id).read();
    return Boolean(record?.cancelRequested && isLive(record.state));
  }

  /** A door that follows a job asks for its user's list many times a second. */
  #listed(path: string, user: string, read: (add: (id: string, scope: string) => void) => void): Listed[] {
    const stats = opening(path, (each) => statSync(each));
    if (!stats) return [];
    const [key, stamp] = [`${path} ${user}`, `${stats.size} ${stats.mtimeMs}`];
    const kept = this.#lists.get(key);
    if (kept?.stamp === stamp) return kept.jobs;
    const jobs: Listed[] = [];
    read((id, scope) => jobs.push({ id, scope }));
    if (!kept && this.#lists.size >= LISTS_KEPT) this.#lists.clear();
    this.#lists.set(key, { stamp, jobs });
    return jobs;
  }

  /** Oldest first. */
  ids({ userId, scopes }: Caller): string[] {
    const earlier = this.#listed(this.#shared, userId, (add) =>
      this.#sharedEntries("user", userId, (entry) => {
        if (entry.event === "queued" && entry.user === userId) add(entry.job_id, entry.scope ?? "-");
      }),
    );
    const list = this.#listOf(userId);
    const later = this.#listed(list, userId, (add) =>
      opening(list, () => {
        for (const [, version, id, scope] of readFileSync(list, "utf8").matchAll(/^(\d+) (\S+) (\S+);/gm)) {
          known({ version: Number(version) });
          add(id!, scope!);
        }
      }),
    );
    const held = new Set<string>(["-", ...scopes]);
    const theirs = earlier.concat(later).filter(({ scope }) => held.has(scope));
    return theirs.map(({ id }) => id);
  }

  /** The workers' jobs whose endings have not come back yet. */
  awaited(): string[] {
    return opening(join(this.#folder, "awaited"), (path) => readdirSync(path).filter(isJobId)) ?? [];
  }

  stopAwaiting(id: string): void {
    rmSync(join(this.#folder, "awaited", id), { force: true });
  }
}
