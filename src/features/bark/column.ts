import { boundsOf } from '../../core/bounds.ts';
import type { Geometry } from '../../core/part.ts';

/** Radii from the nearest joint: far enough that none shows. */
const CLEAR_OF_JOINTS = 100;
/** As `barkAttributes` writes it: twice the index of Y, plus all but one for a limb that follows it. */
const ALONG_Y = 2.999;
/** A larger mesh would hold up its first frame. It is seldom one trunk, and takes a flat projection meanwhile. */
const MOST_VERTICES = 50_000;

/** Stands in for `barkAttributes` until the limbs are found: the whole mesh is one upright trunk over its foot. */
export function columnAttributes(geometry: Geometry): Float32Array[] {
  const { positions } = geometry;
  if (positions.length > 3 * MOST_VERTICES) return [];
  const { low, high } = boundsOf(geometry);
  const footTop = low[1] + 0.05 * (high[1] - low[1]);
  let [x, z, count] = [0, 0, 0];
  for (let at = 0; at < positions.length; at += 3) {
    if (positions[at + 1] > footTop) continue;
    x += positions[at];
    z += positions[at + 2];
    count++;
  }
  const [a, b] = [0, 1].map(() => new Float32Array((positions.length / 3) * 4));
  for (let from = 0, to = 0; from < positions.length; from += 3, to += 4) {
    a[to] = positions[from + 2] - z / count;
    a[to + 1] = positions[from] - x / count;
    a[to + 2] = positions[from + 1] - low[1];
    b[to] = CLEAR_OF_JOINTS;
    b[to + 2] = ALONG_Y;
  }
  return [a, b];
}
