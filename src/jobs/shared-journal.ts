/** Finds a few records in a long journal, and decodes no others. */
import { closeSync, openSync, readSync } from "node:fs";
import { decodeLine, NEWLINE } from "../state/journal-format.js";
import type { JobEntry } from "./record.js";

const BLOCK_BYTES = 2 ** 20;

type Stored = JobEntry & { version: number };

function* entriesIn(lines: Buffer, text: string): Generator<Stored> {
  for (let at = lines.indexOf(text); at >= 0; ) {
    const newline = lines.indexOf(NEWLINE, at);
    const end = newline < 0 ? lines.length : newline;
    const whole = decodeLine(lines.subarray(lines.lastIndexOf(NEWLINE, at) + 1, end));
    if (whole) yield whole.record as Stored;
    at = lines.indexOf(text, end);
  }
}

/** The whole records that hold this text, in order. */
export function* entriesWith(path: string, text: string): Generator<Stored> {
  const file = openSync(path, "r");
  try {
    const block = Buffer.allocUnsafe(BLOCK_BYTES);
    let held = 0;
    for (let count = 1; count > 0; ) {
      count = readSync(file, block, held, BLOCK_BYTES - held, null);
      const filled = block.subarray(0, held + count);
      // No record is as long as a block, so one with no line end is damage.
      const end = (count > 0 && filled.lastIndexOf(NEWLINE) + 1) || filled.length;
      yield* entriesIn(filled.subarray(0, end), text);
      held = filled.copy(block, 0, end);
    }
  } finally {
    closeSync(file);
  }
}
