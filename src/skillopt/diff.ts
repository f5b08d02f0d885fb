/** The lines that two texts do not share, by their longest common subsequence. */

export type DiffLine = [mark: "+" | "-" | " ", text: string];

/** Past this many cells, all between the first and the last change counts as changed. */
const LARGEST_TABLE = 4_000_000;

const linesOf = (text: string): string[] => (text.trim() ? text.trimEnd().split(/\r?\n/) : []);

export function diffLines(before: string, after: string): DiffLine[] {
  const [old, now] = [linesOf(before), linesOf(after)];
  let [head, tail] = [0, 0];
  const shorter = Math.min(old.length, now.length);
  while (head < shorter && old[head] === now[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const [a, b] = [old.slice(head, old.length - tail), now.slice(head, now.length - tail)];
  const width = b.length + 1;
  const common = new Uint32Array(a.length * width > LARGEST_TABLE ? 0 : (a.length + 1) * width);
  const shared = (i: number, j: number): number => common[i * width + j] ?? 0;
  for (let i = common.length > 0 ? a.length - 1 : -1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      common[i * width + j] = a[i] === b[j] ? shared(i + 1, j + 1) + 1 : Math.max(shared(i + 1, j), shared(i, j + 1));
    }
  }
  const lines = old.slice(0, head).map((line): DiffLine => [" ", line]);
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    if (a[i] === b[j]) {
      lines.push([" ", a[i++]!]);
      j++;
    } else if (j === b.length || (i < a.length && shared(i + 1, j) >= shared(i, j + 1))) lines.push(["-", a[i++]!]);
    else lines.push(["+", b[j++]!]);
  }
  return lines.concat(old.slice(old.length - tail).map((line) => [" ", line]));
}
