/** `s` and `t` are the weights of the triangle's second and third corners at the pixel's centre. */
export type PixelVisitor = (pixel: number, s: number, t: number) => void;

/** A centre on an edge belongs to both triangles, despite rounding. */
const EDGE_WEIGHT = 1e-9;

/**
 * Visits the pixels whose centres lie in a triangle, or no more than `marginPixels` beyond each of its edges.
 * Centres are at whole coordinates, and a pixel's number is `row * columns + column`. Either winding will do.
 */
export function rasteriseTriangle(
  ax: number,
  ay: number,
  bx: number,
  by: number,
  cx: number,
  cy: number,
  columns: number,
  rows: number,
  visit: PixelVisitor,
  marginPixels = 0,
): void {
  const reach = marginPixels + EDGE_WEIGHT;
  const left = Math.max(0, Math.ceil(Math.min(ax, bx, cx) - reach));
  const right = Math.min(columns - 1, Math.max(ax, bx, cx) + reach);
  if (!(left <= right)) return;
  const inverse = 1 / ((bx - ax) * (cy - ay) - (by - ay) * (cx - ax));
  if (!Number.isFinite(inverse)) return;
  // How the two weights change from one pixel to the next.
  const sAcross = (cy - ay) * inverse;
  const sUp = (ax - cx) * inverse;
  const tAcross = (ay - by) * inverse;
  const tUp = (bx - ax) * inverse;
  const leastS = -EDGE_WEIGHT - (marginPixels && marginPixels * Math.hypot(sAcross, sUp));
  const leastT = -EDGE_WEIGHT - (marginPixels && marginPixels * Math.hypot(tAcross, tUp));
  const mostSum = 1 + EDGE_WEIGHT + (marginPixels && marginPixels * Math.hypot(sAcross + tAcross, sUp + tUp));
  const top = Math.min(rows - 1, Math.max(ay, by, cy) + reach);
  for (let row = Math.max(0, Math.ceil(Math.min(ay, by, cy) - reach)); row <= top; row++) {
    let s = (left - ax) * sAcross + (row - ay) * sUp;
    let t = (left - ax) * tAcross + (row - ay) * tUp;
    for (let column = left; column <= right; column++, s += sAcross, t += tAcross) {
      if (s >= leastS && t >= leastT && s + t <= mostSum) visit(row * columns + column, s, t);
    }
  }
}
