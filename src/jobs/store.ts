/** Jobs on disk: each change of state in one journal, and what is large or changes often in a file for each job. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isMissingFile, messageOf, ToolError } from "../registry/errors.js";
import type { Scope, Structured } from "../registry/tool.js";
import { writeAtomically } from "../state/files.js";
import { Journal, type Ledger } from "../state/journal.js";
import { type Failure, isLive, type JobSpec, type JobState } from "./job.js";

const VERSION = 1;

export interface Origin {
  tool: string;
  user: string;
  /** What the tool needed, and so what a reader of its result needs. */
  scope: Scope | null;
  about?: JobSpec["about"];
}

export type JobEntry = { job_id: string; at: string } & (
  | ({ event: "queued"; owner: string } & Origin)
  | { event: "started" | "cancel_requested" }
  | { event: "ended"; state: "completed" | "failed" | "canceled"; failure?: Failure | undefined }
);

export interface JobRecord extends Origin {
  job_id: string;
  owner: string;
  state: JobState;
  created_at: string;
  started_at?: string;
  ended_at?: string;
  cancelRequested?: boolean;
  failure?: Failure | undefined;
}

export interface Details {
  progress: string | null;
  log: string[];
  result: Structured | null;
}

export class JobBook implements Ledger<JobEntry> {
  readonly jobs = new Map<string, JobRecord>();

  apply(entry: JobEntry): boolean {
    const { job_id, at } = entry;
    const job = this.jobs.get(job_id);
    if (entry.event === "queued") {
      const { tool, user, scope, about, owner } = entry;
      if (!job) this.jobs.set(job_id, { job_id, tool, user, scope, about, owner, state: "queued", created_at: at });
      return !job;
    }
    if (!job || !isLive(job.state)) return false;
    if (entry.event === "ended") Object.assign(job, { state: entry.state, ended_at: at, failure: entry.failure });
    else if (entry.event === "started") Object.assign(job, { state: "running", started_at: at });
    else job.cancelRequested = true;
    return true;
  }
}

export class JobStore {
  readonly journal: Journal<JobEntry, JobBook>;

  constructor(private readonly state: string) {
    this.journal = new Journal(join(state, "jobs.journal"), VERSION, () => new JobBook());
  }

  #pathOf(id: string): string {
    return join(this.state, "jobs", `${encodeURIComponent(id)}.json`);
  }

  saveDetails(id: string, details: Details): void {
    writeAtomically(this.#pathOf(id), JSON.stringify({ version: VERSION, ...details }));
  }

  details(id: string): Details {
    try {
      const { version, progress, log, result } = JSON.parse(readFileSync(this.#pathOf(id), "utf8"));
      if (version <= VERSION) return { progress, log, result };
      throw new Error(`a later release wrote it, in format version ${version}. Update assetwright.`);
    } catch (error) {
      if (isMissingFile(error)) return { progress: null, log: [], result: null };
      throw new ToolError("storage_failed", `${this.#pathOf(id)} cannot be opened: ${messageOf(error)}`);
    }
  }
}
