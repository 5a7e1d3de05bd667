/** A mesh's connected pieces. Corners are joined by place, since flat shading and seams split vertices. */
import { UnionFind } from '../../core/union-find.ts';
import { firstAtSamePlace } from '../../core/weld.ts';

/** Of the mesh's size: above a float's rounding, and below a twig's width. */
const WELD_TOLERANCE = 4e-6;

/** For each triangle the number of its piece, counted from 0. `corners` holds three vertex numbers a triangle. */
export function findPieces(
  positions: Float32Array,
  corners: ArrayLike<number>,
): { pieceOf: Uint32Array; count: number } {
  const placeOf = firstAtSamePlace(positions, WELD_TOLERANCE);
  const groups = new UnionFind(placeOf.length);
  const pieceOf = new Uint32Array(corners.length / 3);
  for (let i = 0; i < 3 * pieceOf.length; i++)
    groups.join(placeOf[corners[i - (i % 3)]] ?? 0, placeOf[corners[i]] ?? 0);
  const numbers = new Int32Array(placeOf.length).fill(-1);
  let count = 0;
  for (let triangle = 0; triangle < pieceOf.length; triangle++) {
    const root = groups.find(placeOf[corners[3 * triangle]] ?? 0);
    if (numbers[root] < 0) numbers[root] = count++;
    pieceOf[triangle] = numbers[root];
  }
  return { pieceOf, count };
}
