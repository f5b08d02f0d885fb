/** Unknown terms add nothing. */
export function sum<T>(items: Iterable<T>, term: (item: T) => number | null | undefined): number {
  let total = 0;
  for (const item of items) total += term(item) || 0;
  return total;
}
