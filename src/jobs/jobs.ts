/** One server's jobs, and its view of those that other servers on the same state have started. */
import { setTimeout as sleep } from "node:timers/promises";
import { countSetting, type Environment, LONGEST_TIMER_SECONDS, secondsSetting } from "../registry/environment.js";
import { didYouMean, messageOf, quote, ScopeError, ToolError } from "../registry/errors.js";
import type { Caller } from "../registry/tool.js";
import type { Site } from "../workspace/site.js";
import { isLive, type JobSpec, type Outcome } from "./job.js";
import { findNode } from "./node.js";
import { OwnJob } from "./own-job.js";
import { announce, knock, type Presence } from "./presence.js";
import { runProcess } from "./process.js";
import { type Details, type JobRecord, JobStore, type Origin } from "./store.js";

const DEFAULT_TIMEOUT_SECONDS = 6 * 3600;
const DEFAULT_AT_ONCE = 2;
const MAX_QUEUED = 1000;
/** Older ones are read from the store. */
const ENDED_KEPT_IN_MEMORY = 50;
const POLL_MS = 200;

export type JobView = JobRecord & Details;

export interface WaitOptions {
  seconds: number;
  signal?: AbortSignal | undefined;
  onProgress?: ((message: string) => void) | undefined;
}

export class Jobs {
  readonly #store: JobStore;
  readonly #own = new Map<string, OwnJob>();
  readonly #queue = new Map<OwnJob, () => Promise<Outcome | undefined>>();
  readonly #running = new Set<OwnJob>();
  readonly #ended: string[] = [];
  #atOnce = DEFAULT_AT_ONCE;
  #node: Promise<string> | undefined;
  #presence: Promise<Presence> | undefined;
  #closed = false;

  constructor(
    private readonly site: Site,
    private readonly env: Environment,
  ) {
    this.#store = new JobStore(site.state);
  }

  /** Resolves with the job's id once it is recorded. */
  async start(spec: JobSpec, origin: Origin): Promise<string> {
    const { site, env } = this;
    this.#atOnce = countSetting(env, "ASSETWRIGHT_MAX_JOBS", 1) ?? DEFAULT_AT_ONCE;
    const seconds = spec.timeoutSeconds ?? secondsSetting(env, "ASSETWRIGHT_JOB_TIMEOUT") ?? DEFAULT_TIMEOUT_SECONDS;
    const timeoutSeconds = Math.min(seconds, LONGEST_TIMER_SECONDS);
    this.#node ??= findNode(env);
    this.#presence ??= announce(() => this.#obeyCancellations());
    const [node, { owner }] = await Promise.all([this.#node, this.#presence]);
    if (this.#closed) throw new ToolError("cancelled", "The server is closing.");
    if (this.#queue.size >= MAX_QUEUED) {
      throw new ToolError("conflict", `${MAX_QUEUED} jobs are waiting already. Try again once some have ended.`);
    }
    // A journal that cannot be read must be refused before it is added to.
    if (!site.readOnly) this.#store.journal.read();
    const job = new OwnJob({ ...origin, about: spec.about, owner }, site.readOnly ? undefined : this.#store);
    const { onProgress, onOutput, stopping } = job;
    const setup = { ...spec, timeoutSeconds, node, site, env, onProgress, onOutput, signal: stopping.signal };
    this.#own.set(job.id, job);
    this.#queue.set(job, () => runProcess(setup));
    this.#startNext();
    return job.id;
  }

  /** Another user's job is not found, so that its id gives nothing away. */
  async view(id: string, caller: Caller): Promise<JobView> {
    const own = this.#own.get(id);
    const record = own?.record ?? this.#stored().get(id);
    if (!record || record.user !== caller.userId) {
      const known = [...this.#stored().values()].filter(({ user }) => user === caller.userId);
      const hint = didYouMean(
        id,
        known.map(({ job_id }) => job_id),
      );
      throw new ToolError("not_found", `There is no job ${quote(id)}.${hint} Use the job_id that started it.`);
    }
    if (record.scope && !caller.scopes.includes(record.scope)) {
      throw new ScopeError(record.scope, "This job");
    }
    if (own) return { ...record, ...own.details };
    const isOwnerGone = isLive(record.state) && !(await knock(record.owner));
    // The owner may have finished the job, and left, since the journal was read.
    const latest = this.#stored().get(id) ?? record;
    const state = isOwnerGone && isLive(latest.state) ? "interrupted" : latest.state;
    return { ...latest, ...this.#store.details(id), state };
  }

  /** The ids of the caller's jobs, oldest first. */
  ids(caller: Caller): string[] {
    const records = new Map(this.#stored());
    for (const [id, { record }] of this.#own) records.set(id, record);
    const isTheirs = ({ user, scope }: JobRecord): boolean =>
      user === caller.userId && (!scope || caller.scopes.includes(scope));
    return [...records.values()].filter(isTheirs).map(({ job_id }) => job_id);
  }

  /** The job as it is when it ends, when the time is up, or when the signal is aborted. */
  async wait(id: string, caller: Caller, { seconds, signal, onProgress }: WaitOptions): Promise<JobView> {
    const deadline = performance.now() + seconds * 1000;
    let told: string | null = null;
    for (;;) {
      const job = await this.view(id, caller);
      if (seconds > 0 && job.progress !== null && job.progress !== told) onProgress?.(job.progress);
      told = job.progress;
      const left = deadline - performance.now();
      if (!isLive(job.state) || left <= 0 || signal?.aborted) return job;
      const pause = Math.min(left, POLL_MS);
      await (this.#own.get(id)?.nextChange(pause) ?? sleep(pause));
    }
  }

  /** Asks, without waiting. Only its owner ever signals a job, so another server's is asked through the journal. */
  async cancel(id: string, caller: Caller): Promise<void> {
    const { state, owner } = await this.view(id, caller);
    if (!isLive(state)) return;
    const own = this.#own.get(id);
    if (own) return this.#stop(own);
    if (this.site.readOnly) {
      throw new ToolError("forbidden", "Another server started this job, and this one was started with --read-only.");
    }
    this.#store.journal.append({ job_id: id, at: new Date().toISOString(), event: "cancel_requested" });
    await knock(owner);
  }

  /** Ends every job, which then reads as interrupted. */
  async close(): Promise<void> {
    this.#closed = true;
    const live = [...this.#queue.keys(), ...this.#running];
    for (const job of live) this.#stop(job);
    await Promise.all(live.map((job) => job.done));
    (await this.#presence?.catch(() => undefined))?.close();
  }

  #stored(): Map<string, JobRecord> {
    return this.#store.journal.read().jobs;
  }

  #obeyCancellations(): void {
    try {
      const stored = this.#stored();
      for (const job of [...this.#queue.keys(), ...this.#running]) {
        if (stored.get(job.id)?.cancelRequested) this.#stop(job);
      }
    } catch {
      // Whoever knocked reads the same journal, and reports what is wrong with it.
    }
  }

  #stop(job: OwnJob): void {
    job.stopping.abort(this.#closed ? "interrupted" : "canceled");
    if (this.#queue.delete(job)) this.#end(job, undefined);
  }

  #startNext(): void {
    for (const [job, run] of this.#queue) {
      if (this.#running.size >= this.#atOnce) return;
      this.#queue.delete(job);
      this.#running.add(job);
      job.begin();
      void run()
        .catch(
          (error): Outcome => ({ failure: { code: "job_failed", message: `It could not start: ${messageOf(error)}` } }),
        )
        .then((outcome) => {
          this.#running.delete(job);
          this.#end(job, outcome);
          this.#startNext();
        });
    }
  }

  #end(job: OwnJob, outcome: Outcome | undefined): void {
    job.end(outcome ?? job.stopping.signal.reason);
    if (this.#ended.push(job.id) > ENDED_KEPT_IN_MEMORY) this.#own.delete(this.#ended.shift()!);
  }
}
