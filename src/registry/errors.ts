export type ErrorCode =
  | "unknown_tool"
  | "invalid_arguments"
  | "forbidden"
  | "not_found"
  | "conflict"
  | "stale_cursor"
  | "bad_workspace"
  | "infeasible"
  | "storage_failed"
  | "bad_settings"
  | "provider_failed"
  | "over_budget"
  | "job_failed"
  | "cancelled"
  | "internal";

/** A failure that the caller can act on: a code for programs, and a message that gives the cause and the fix. */
export class ToolError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
    this.name = "ToolError";
  }
}

/** The caller lacks a scope. Over HTTP the scope is named in the challenge, so that a client can ask for it. */
export class ScopeError extends ToolError {
  constructor(
    readonly scope: string,
    what: string,
  ) {
    super("forbidden", `${what} needs the scope ${scope}, which you do not have.`);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isMissingFile(error: unknown): boolean {
  return (error as NodeJS.ErrnoException | undefined)?.code === "ENOENT";
}

/** A caller's or a file's value inside a message: quoted, on one line and never long. */
export function quote(value: unknown): string {
  const text = JSON.stringify(value) ?? "nothing";
  return text.length > 80 ? `${text.slice(0, 77)}...` : text;
}

/** Levenshtein distance, or `limit + 1` as soon as it must exceed the limit. */
function editDistance(a: string, b: string, limit: number): number {
  if (Math.abs(a.length - b.length) > limit) return limit + 1;
  let previous = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const current = [i];
    for (let j = 1; j <= b.length; j++) {
      current[j] = Math.min(previous[j]! + 1, current[j - 1]! + 1, previous[j - 1]! + Number(a[i - 1] !== b[j - 1]));
    }
    if (Math.min(...current) > limit) return limit + 1;
    previous = current;
  }
  return previous[b.length]!;
}

/** A sentence that offers the closest known names, or nothing when none is close. */
export function didYouMean(wanted: string, known: Iterable<string>): string {
  const target = wanted.slice(0, 80).toLowerCase();
  const nearest: { name: string; distance: number }[] = [];
  let limit = Math.min(3, Math.ceil(target.length / 3));
  for (const name of known) {
    const lower = name.toLowerCase();
    const contains = target.length >= 3 && lower.includes(target);
    const distance = Math.min(editDistance(target, lower, limit), contains ? 2 : Infinity);
    if (distance > limit) continue;
    nearest.push({ name, distance });
    nearest.sort((a, b) => a.distance - b.distance).splice(5);
    if (nearest.length === 5) limit = nearest[4]!.distance - 1;
    if (limit < 0) break;
  }
  return nearest.length > 0 ? ` Did you mean ${nearest.map(({ name }) => quote(name)).join(", ")}?` : "";
}
