/** Straight lines between points that are sorted by x, held level beyond both ends. */
export function interpolate(points: readonly (readonly [x: number, y: number])[], x: number): number {
  // Indexed, since this runs several times for each asset and destructuring an array is slow.
  let left = points[0]!;
  if (x <= left[0]) return left[1];
  for (let index = 1; index < points.length; index++) {
    const right = points[index]!;
    if (x <= right[0]) return left[1] + ((right[1] - left[1]) * (x - left[0])) / (right[0] - left[0]);
    left = right;
  }
  return left[1];
}
