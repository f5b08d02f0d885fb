export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/**
 * Each contender's median of every quantity. They take turns, so that a busy spell on the machine falls on all of
 * them, and a first round that fills the file cache is thrown away.
 */
export async function interleaved<Name extends string, Quantity extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<Record<Quantity, number>>>,
): Promise<Record<Name, Record<Quantity, number>>> {
  const runs = (Object.keys(contenders) as Name[]).map((name) => ({ name, samples: [] as Record<Quantity, number>[] }));
  for (let round = 0; round <= rounds; round++) {
    for (const { name, samples } of round % 2 === 0 ? runs : runs.toReversed()) {
      const sample = await contenders[name]();
      if (round > 0) samples.push(sample);
    }
  }
  const medians = runs.map(({ name, samples }) => {
    const quantities = Object.keys(samples[0]!) as Quantity[];
    return [name, Object.fromEntries(quantities.map((each) => [each, median(samples.map((sample) => sample[each]))]))];
  });
  return Object.fromEntries(medians);
}

export function timed<Result>(work: () => Result): { result: Result; ms: number } {
  const started = performance.now();
  const result = work();
  return { result, ms: performance.now() - started };
}
