/** Runs one target in a child process, and gathers what it reports. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { scratchFolder } from "../support/folders.js";

/** What one case may take. The limit is on processor time, so that a busy machine raises no false alarm. */
export const CAPS = { cpuSeconds: 10, wallSeconds: 300, mebibytes: 1024 };

export interface Plan {
  /** That of the first case. The next has the next. */
  seed: number;
  cases: number;
  minutes: number;
  caps?: typeof CAPS;
}

export interface Fault {
  seed: number;
  problem: string;
  input: string;
}

export interface Tally {
  cases: number;
  cpuSeconds: number;
  outcomes: Record<string, number>;
}

/** There is no tally if the child was stopped at a cap, or died. */
export async function fuzz(
  target: URL,
  plan: Plan,
  onFault?: (fault: Fault) => void,
): Promise<{ faults: Fault[]; tally: Tally | undefined }> {
  const entry = fileURLToPath(new URL("child.ts", import.meta.url));
  // A child that is killed cannot clear up, so its temporary folder is one of ours.
  const temporary = scratchFolder();
  const child = spawn(
    process.execPath,
    ["--import", import.meta.resolve("tsx"), entry, target.href, JSON.stringify({ caps: CAPS, ...plan })],
    { stdio: ["ignore", "pipe", "inherit"], env: { ...process.env, FUZZ_FOLDER: temporary } },
  );
  const closed = once(child, "close");
  const faults: Fault[] = [];
  let tally: Tally | undefined;
  const note = (fault: Fault): void => {
    faults.push(fault);
    onFault?.(fault);
  };
  for await (const line of createInterface({ input: child.stdout })) {
    const report: Fault | Tally = JSON.parse(line);
    if ("problem" in report) note(report);
    else tally = report;
  }
  const [status, signal] = await closed;
  if (!tally && faults.length === 0) note({ seed: plan.seed, problem: `It died: ${signal ?? status}.`, input: "" });
  return { faults, tally };
}
