/** Straight lines between points that are sorted by x, held level beyond both ends. */
export function interpolate(points: readonly (readonly [x: number, y: number])[], x: number): number {
  let [x0, y0] = points[0]!;
  if (x <= x0) return y0;
  for (const [x1, y1] of points) {
    if (x <= x1) return y0 + ((y1 - y0) * (x - x0)) / (x1 - x0);
    x0 = x1;
    y0 = y1;
  }
  return y0;
}
