/** A triangle soup as a connected surface: welded vertices, shared edges and separate shells. */
import { cross, length, vec3, type Vec3 } from '../../shading/gpu.ts';
import type { Geometry, Point } from '../../core/part.ts';
import { remember } from '../../core/remember.ts';
import type { Work } from '../../core/slices.ts';
import { eachIndex, eachItem, sorted } from '../../core/steps.ts';
import { UnionFind } from '../../core/union-find.ts';
import { firstEqual, hashTriple } from '../../core/weld.ts';

/** Flat arrays, since a million small objects make the garbage collector stall the page. */
export interface WeldedMesh {
  /** XYZ triples. */
  points: Float64Array;
  /** Which of `points` each of the geometry's vertices is. */
  pointOf: Int32Array;
  /** Three points a triangle. None is degenerate. */
  corners: Int32Array;
  /** XYZ a triangle: twice the area, along the normal. */
  faces: Float64Array;
  /** For the edge that leaves each corner, the first corner that has the same edge. */
  firstOnEdge: Int32Array;
}

/** Of the mesh's size: above a float's rounding, and below a twig's width. */
const WELD_TOLERANCE = 4e-6;
/** `firstEqual` takes a fraction of a millisecond over this many. */
const TRIPLES_A_BATCH = 4096;

export const nextCorner = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);

export const vectorAt = (triples: Float64Array, index: number): Vec3 =>
  vec3(triples[3 * index], triples[3 * index + 1], triples[3 * index + 2]);

export function setVector(triples: Float32Array | Float64Array, index: number, { x, y, z }: Vec3): void {
  triples[3 * index] = x;
  triples[3 * index + 1] = y;
  triples[3 * index + 2] = z;
}

/** Adds to the list under a key. */
export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** `firstEqual` a batch at a time. Equal triples have equal hashes, and so share a batch. */
function* firstEqualInBatches(keys: Int32Array): Work<Int32Array> {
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

function* weldPoints(positions: Float32Array, scale: Point): Work<Pick<WeldedMesh, 'points' | 'pointOf'>> {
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
    if (first === vertex) setVector(points, count, vectorAt(points, vertex));
    pointOf[vertex] = first === vertex ? count++ : pointOf[first];
  });
  return { points: points.subarray(0, 3 * count), pointOf };
}

export function* weld({ positions, indices }: Geometry, scale: Point): Work<WeldedMesh> {
  const { points, pointOf } = yield* weldPoints(positions, scale);
  const given = Math.floor((indices ?? pointOf).length / 3);
  const [kept, faces] = [new Int32Array(3 * given), new Float64Array(3 * given)];
  let count = 0;
  yield* eachIndex(given, (triangle) => {
    for (let i = 0; i < 3; i++) kept[3 * count + i] = pointOf[indices ? indices[3 * triangle + i] : 3 * triangle + i];
    const a = vectorAt(points, kept[3 * count]);
    const face = cross(vectorAt(points, kept[3 * count + 1]).sub(a), vectorAt(points, kept[3 * count + 2]).sub(a));
    if (length(face) > 0 && length(face) < Infinity) setVector(faces, count++, face);
  });
  const corners = kept.subarray(0, 3 * count);
  const edges = new Int32Array(3 * corners.length);
  yield* eachItem(corners, (point, corner) => {
    edges[3 * corner] = Math.min(point, corners[nextCorner(corner)]);
    edges[3 * corner + 1] = Math.max(point, corners[nextCorner(corner)]);
  });
  return { points, pointOf, corners, faces, firstOnEdge: yield* firstEqualInBatches(edges) };
}

/** An open border. */
export interface Rim {
  points: number[];
  length: number;
}

/** One connected piece of a mesh. */
export interface Shell {
  triangles: number[];
  area: number;
  rims: Rim[];
}

/** Largest first. */
export function* findShells({ points, corners, faces, firstOnEdge }: WeldedMesh): Work<Shell[]> {
  const joined = new UnionFind(points.length / 3);
  const uses = new Int32Array(corners.length);
  yield* eachItem(corners, (point, corner) => {
    joined.join(point, corners[nextCorner(corner)]);
    uses[firstOnEdge[corner]]++;
  });
  const shells = new Map<number, Shell>();
  yield* eachIndex(corners.length / 3, (triangle) => {
    const shell = remember(shells, joined.find(corners[3 * triangle]), () => ({ triangles: [], area: 0, rims: [] }));
    shell.triangles.push(triangle);
    shell.area += length(vectorAt(faces, triangle)) / 2;
  });

  const borders = new UnionFind(points.length / 3);
  const open: number[] = [];
  yield* eachItem(uses, (count, corner) => count === 1 && open.push(corner));
  yield* eachItem(open, (corner) => borders.join(corners[corner], corners[nextCorner(corner)]));
  const rims = new Map<number, Rim>();
  yield* eachItem(open, (corner) => {
    const [from, to] = [corners[corner], corners[nextCorner(corner)]];
    const rim = remember(rims, borders.find(from), () => ({ points: [], length: 0 }));
    if (!rim.points.length) shells.get(joined.find(from))!.rims.push(rim);
    rim.points.push(from, to);
    rim.length += length(vectorAt(points, from).sub(vectorAt(points, to)));
  });
  return yield* sorted([...shells.values()], (a, b) => b.area - a.area);
}
