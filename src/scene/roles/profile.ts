/** How wide a part is at several heights. Triangles are cut, since a low-poly trunk has vertices only at its ends. */

/** Shares of its height. They crowd at the bottom, where a trunk shows under a fir's boughs. */
const CUTS = [0.02, 0.06, 0.12, 0.2, 0.3, 0.45];

/** The longer horizontal side of what a level plane cuts from triangles, given as nine numbers each. */
function widthAt(corners: readonly number[], y: number): number {
  let [left, right, back, front] = [Infinity, -Infinity, Infinity, -Infinity];
  for (let from = 0; from < corners.length; from += 3) {
    const to = from % 9 === 6 ? from - 6 : from + 3;
    const along = (y - corners[from + 1]) / (corners[to + 1] - corners[from + 1]);
    if (!(along >= 0 && along <= 1)) continue;
    const x = corners[from] + along * (corners[to] - corners[from]);
    const z = corners[from + 2] + along * (corners[to + 2] - corners[from + 2]);
    left = Math.min(left, x);
    right = Math.max(right, x);
    back = Math.min(back, z);
    front = Math.max(front, z);
  }
  return Math.max(0, right - left, front - back);
}

/**
 * The width of the narrowest stretch in its lower half, which is above any roots and below any crown. A stretch is
 * two cuts, so that the lowest point of a ball is no stalk.
 */
export function waistOf(corners: readonly number[], bottom: number, height: number): number {
  const widths = CUTS.map((share) => widthAt(corners, bottom + share * height));
  return Math.min(...widths.slice(1).map((width, i) => Math.max(width, widths[i]) || Infinity));
}
