/** A triangle soup as a connected surface: welded vertices, shared edges and separate shells. */
import { cross, length, vec3, type Vec3 } from '../../shading/gpu.ts';
import type { Geometry, Point } from '../../core/part.ts';
import { UnionFind } from '../../core/union-find.ts';
import { firstAtSamePlace, firstEqual } from '../../core/weld.ts';

export interface WeldedMesh {
  points: Vec3[];
  /** The index in `points` of each of the geometry's vertices. */
  pointOf: Int32Array;
  /** Three points a triangle. None is degenerate. */
  corners: Int32Array;
  /** Twice the area, along the normal. */
  faces: Vec3[];
  /** For the edge that leaves each corner, the first corner that has the same edge. */
  firstOnEdge: Int32Array;
}

/** Of the mesh's size: above a float's rounding, and below a twig's width. */
const WELD_TOLERANCE = 4e-6;

export const nextCorner = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);

/** Adds to the list under a key. */
export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

export function weld({ positions, indices }: Geometry, scale: Point): WeldedMesh {
  const scaled = Float64Array.from(positions, (value, index) => value * scale[index % 3]);
  const points: Vec3[] = [];
  const pointOf = firstAtSamePlace(scaled, WELD_TOLERANCE);
  pointOf.forEach((first, vertex) => {
    if (first < vertex) pointOf[vertex] = pointOf[first];
    else pointOf[vertex] = points.push(vec3(scaled[3 * vertex], scaled[3 * vertex + 1], scaled[3 * vertex + 2])) - 1;
  });

  const kept: number[] = [];
  const faces: Vec3[] = [];
  const pointAt = (corner: number): number => pointOf[indices ? indices[corner] : corner];
  for (let corner = 0; corner + 2 < (indices ?? pointOf).length; corner += 3) {
    const [a, b, c] = [pointAt(corner), pointAt(corner + 1), pointAt(corner + 2)];
    const face = cross(points[b].sub(points[a]), points[c].sub(points[a]));
    if (!(length(face) > 0 && length(face) < Infinity)) continue;
    kept.push(a, b, c);
    faces.push(face);
  }
  const corners = Int32Array.from(kept);
  const edges = new Int32Array(3 * corners.length);
  corners.forEach((point, corner) => {
    edges[3 * corner] = Math.min(point, corners[nextCorner(corner)]);
    edges[3 * corner + 1] = Math.max(point, corners[nextCorner(corner)]);
  });
  return { points, pointOf, corners, faces, firstOnEdge: firstEqual(edges) };
}

/** One connected piece of a mesh. */
export interface Shell {
  triangles: number[];
  area: number;
  /** Its open borders. */
  rims: { points: number[]; length: number }[];
}

/** Largest first. */
export function findShells({ points, corners, faces, firstOnEdge }: WeldedMesh): Shell[] {
  const joined = new UnionFind(points.length);
  const uses = new Int32Array(corners.length);
  corners.forEach((point, corner) => {
    joined.join(point, corners[nextCorner(corner)]);
    uses[firstOnEdge[corner]]++;
  });
  const shells = new Map<number, Shell>();
  faces.forEach((face, triangle) => {
    const key = joined.find(corners[3 * triangle]);
    const shell = shells.get(key) ?? { triangles: [], area: 0, rims: [] };
    shells.set(key, shell);
    shell.triangles.push(triangle);
    shell.area += length(face) / 2;
  });

  const borders = new UnionFind(points.length);
  const open: number[] = [];
  uses.forEach((count, corner) => count === 1 && open.push(corner));
  for (const corner of open) borders.join(corners[corner], corners[nextCorner(corner)]);
  const rims = new Map<number, number[]>();
  for (const corner of open) append(rims, borders.find(corners[corner]), corner);
  for (const [key, rim] of rims) {
    const edgeLength = (corner: number): number =>
      length(points[corners[corner]].sub(points[corners[nextCorner(corner)]]));
    shells.get(joined.find(key))!.rims.push({
      points: rim.flatMap((corner) => [corners[corner], corners[nextCorner(corner)]]),
      length: rim.reduce((sum, corner) => sum + edgeLength(corner), 0),
    });
  }
  return [...shells.values()].sort((a, b) => b.area - a.area);
}
