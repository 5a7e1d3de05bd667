/** A mesh's connected pieces. */
import type { Work } from '../../core/slices.ts';
import { eachIndex } from '../../core/steps.ts';
import { UnionFind } from '../../core/union-find.ts';
import { weldPoints } from '../limbs/places.ts';

/** For each triangle the number of its piece, counted from 0. `corners` holds three vertex numbers a triangle. */
export function* findingPieces(
  positions: Float32Array,
  corners: ArrayLike<number>,
): Work<{ pieceOf: Uint32Array; count: number }> {
  const { pointOf } = yield* weldPoints(positions, [1, 1, 1]);
  const groups = new UnionFind(pointOf.length);
  const pieceOf = new Uint32Array(corners.length / 3);
  const pointAt = (corner: number): number => pointOf[corners[corner]] ?? 0;
  yield* eachIndex(3 * pieceOf.length, (corner) => groups.join(pointAt(corner - (corner % 3)), pointAt(corner)));
  const numbers = new Int32Array(pointOf.length).fill(-1);
  let count = 0;
  yield* eachIndex(pieceOf.length, (triangle) => {
    const root = groups.find(pointAt(3 * triangle));
    if (numbers[root] < 0) numbers[root] = count++;
    pieceOf[triangle] = numbers[root];
  });
  return { pieceOf, count };
}
