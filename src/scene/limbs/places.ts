/** Joins vertices by place, since flat shading and seams split them. */
import type { Point } from '../../core/part.ts';
import type { Work } from '../../core/slices.ts';
import { eachIndex, eachItem } from '../../core/steps.ts';
import { firstEqual, hashTriple } from '../../core/weld.ts';

/** Of the mesh's size: above a float's rounding, and below a twig's width. */
const WELD_TOLERANCE = 4e-6;
/** `firstEqual` takes a fraction of a millisecond over this many. */
const TRIPLES_A_BATCH = 4096;

/** `firstEqual` a batch at a time. Equal triples have equal hashes, and so share a batch. */
export function* firstEqualInBatches(keys: Int32Array): Work<Int32Array> {
  const first = new Int32Array(keys.length / 3);
  const batches = Array.from({ length: Math.ceil(first.length / TRIPLES_A_BATCH) }, (): number[] => []);
  yield* eachIndex(first.length, (item) => {
    const hash = hashTriple(keys[3 * item], keys[3 * item + 1], keys[3 * item + 2]);
    // The high bits, since `firstEqual` spreads a batch by the low ones.
    batches[Math.floor(((hash >>> 0) / 2 ** 32) * batches.length)].push(item);
  });
  for (const batch of batches) {
    const own = new Int32Array(3 * batch.length);
    yield* eachIndex(own.length, (at) => (own[at] = keys[3 * batch[Math.floor(at / 3)] + (at % 3)]));
    yield* eachItem(firstEqual(own), (other, index) => (first[batch[index]] = batch[other]));
  }
  return first;
}

/** The distinct places as XYZ triples, and which of them each vertex is. */
export function* weldPoints(
  positions: Float32Array,
  scale: Point,
): Work<{ points: Float64Array; pointOf: Int32Array }> {
  const points = new Float64Array(positions.length);
  let size = 0;
  yield* eachIndex(points.length, (at) => {
    points[at] = positions[at] * scale[at % 3];
    if (Math.abs(points[at]) > size && Number.isFinite(points[at])) size = Math.abs(points[at]);
  });
  const cells = new Int32Array(points.length);
  yield* eachIndex(cells.length, (at) => (cells[at] = Math.round(points[at] / (size * WELD_TOLERANCE))));
  const pointOf = yield* firstEqualInBatches(cells);
  let count = 0;
  yield* eachItem(pointOf, (first, vertex) => {
    if (first === vertex) for (let axis = 0; axis < 3; axis++) points[3 * count + axis] = points[3 * vertex + axis];
    pointOf[vertex] = first === vertex ? count++ : pointOf[first];
  });
  return { points: points.subarray(0, 3 * count), pointOf };
}
