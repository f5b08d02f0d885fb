/** Pipe registers rarely name a street, but their break records do. */
import type { FailureTable } from "./kinds/failures.js";
import type { Register } from "./register.js";

const STREET_KEY = /^(road|street)[ _]?(seg(ment)?)?[ _]?(id|no|number)$/i;

class Votes<Key> {
  readonly #counts = new Map<Key, Map<string, number>>();

  add(key: Key, place: string): void {
    const counts = this.#counts.get(key) ?? new Map<string, number>();
    this.#counts.set(key, counts.set(place, (counts.get(place) ?? 0) + 1));
  }

  winner(key: Key): string | undefined {
    const counts = this.#counts.get(key);
    return counts && [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1))[0]![0];
  }
}

/** The place that an asset's failure records name most; failing that, the one they name for its road segment. */
export function borrowedLocations(
  register: Register,
  tables: readonly FailureTable[],
): (asset: number) => string | undefined {
  const byAsset = new Votes<number>();
  const bySegment = new Votes<string>();
  const [segmentHeader, segments] = [...register.ownFields].find(([header]) => STREET_KEY.test(header)) ?? [];
  for (const { source, join } of tables) {
    const places = source.column("location");
    const ownSegments = segmentHeader === undefined ? undefined : source.ownFields.get(segmentHeader);
    for (let row = 0; places && row < source.rows; row++) {
      const [place, asset, segment] = [places.at(row), join.assetOf(row), ownSegments?.cell(row)];
      if (place && asset !== undefined) byAsset.add(asset, place);
      if (place && segment && !(Number(segment) <= 0)) bySegment.add(String(segment), place);
    }
  }
  return (asset) => byAsset.winner(asset) ?? bySegment.winner(String(segments?.cell(asset)));
}
