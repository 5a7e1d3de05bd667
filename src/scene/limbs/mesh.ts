/** A triangle soup as a connected surface: welded vertices, shared edges and separate shells. */
import { cross, length, vec3, type Vec3 } from '../../shading/gpu.ts';
import type { Geometry, Point } from '../../core/part.ts';
import { remember } from '../../core/remember.ts';
import type { Work } from '../../core/slices.ts';
import { eachIndex, eachItem, sorted } from '../../core/steps.ts';
import { UnionFind } from '../../core/union-find.ts';
import { firstEqualInBatches, weldPoints } from './places.ts';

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
