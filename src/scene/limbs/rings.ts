/** Cuts a shell into rings of equal distance from its base. How they connect is the tree's skeleton. */
import { cross, dot, length, mix, normalize, vec3, type Vec3 } from '../../shading/gpu.ts';
import { UnionFind } from '../../core/union-find.ts';
import type { Work } from '../../core/slices.ts';
import { eachIndex, eachItem, sorted } from '../../core/steps.ts';
import { nextCorner, vectorAt, type Shell, type WeldedMesh } from './mesh.ts';

/** A connected band of surface. Each sum is over its middle contour, weighted by length. */
export interface Ring {
  level: number;
  perimeter: number;
  position: Vec3;
  squaredPosition: number;
  /** The direction in which distance grows. On a tube it adds up to the axis, on a cap to nothing. */
  flow: Vec3;
  /** Adds up to nothing where the contour is closed. */
  normal: Vec3;
  parent?: Ring;
  /** The child that carries the limb on: the one with the most surface beyond it. */
  heir?: Ring;
  surfaceBeyond: number;
}

export interface Rings {
  /** In order of level. */
  rings: Ring[];
  /** The distance from one level to the next. */
  spacing: number;
}

const MOST_CUTS_PER_TRIANGLE = 2;
const FEWEST_LEVELS = 4;
const MOST_LEVELS = 2000;
/** Few, since a long triangle is cut many times. */
const TRIANGLES_A_STEP = 64;

function addContour(ring: Ring, points: Vec3[], distances: number[], face: Vec3, cut: number): void {
  const ends: Vec3[] = [];
  for (let from = 0; from < 3; from++) {
    const to = (from + 1) % 3;
    if (distances[from] < cut === distances[to] < cut) continue;
    ends.push(mix(points[from], points[to], (cut - distances[from]) / (distances[to] - distances[from])));
  }
  const [a, b] = ends;
  const size = a ? length(b.sub(a)) : 0;
  if (!size) return;
  const normal = normalize(face);
  const across = cross(normal, b.sub(a));
  const farthest = points[distances.indexOf(Math.max(...distances))];
  ring.perimeter += size;
  ring.position = ring.position.add(a.add(b).mul(size / 2));
  ring.squaredPosition += (size * (dot(a, a) + dot(a, b) + dot(b, b))) / 3;
  ring.flow = ring.flow.add(across.mul(Math.sign(dot(across, farthest.sub(a)))));
  ring.normal = ring.normal.add(normal.mul(size));
}

/** Room for one shell's work at a time, which all the shells of a mesh share. */
export interface RingScratch {
  /** Filled for the shell's points. */
  ringOf: (Ring | undefined)[];
  /** For each of the mesh's triangles. A piece is a triangle's part in one level: its number is this plus the level. */
  starts: Int32Array;
}

export function* cutRings(
  mesh: WeldedMesh,
  { triangles }: Shell,
  distance: Float64Array,
  { ringOf, starts }: RingScratch,
): Work<Rings> {
  const { points, corners, faces, firstOnEdge } = mesh;
  const distanceAt = (corner: number): number => distance[corners[corner]];
  const nearest = (triangle: number): number =>
    Math.min(distanceAt(3 * triangle), distanceAt(3 * triangle + 1), distanceAt(3 * triangle + 2));
  const farthest = (triangle: number): number =>
    Math.max(distanceAt(3 * triangle), distanceAt(3 * triangle + 1), distanceAt(3 * triangle + 2));
  const eachTriangle = (visit: (triangle: number) => void): Work => eachItem(triangles, visit, TRIANGLES_A_STEP);
  let reach = 0;
  let spans = 0;
  yield* eachTriangle((triangle) => {
    reach = Math.max(reach, farthest(triangle));
    spans += farthest(triangle) - nearest(triangle);
  });
  const affordable = Math.round((reach * MOST_CUTS_PER_TRIANGLE * triangles.length) / spans) || 0;
  const spacing = (1.000001 * reach || 1) / Math.min(Math.max(affordable, FEWEST_LEVELS), MOST_LEVELS);
  const levelAt = (value: number): number => Math.floor(value / spacing);

  let pieceCount = 0;
  yield* eachTriangle((triangle) => {
    starts[triangle] = pieceCount - levelAt(nearest(triangle));
    pieceCount = starts[triangle] + levelAt(farthest(triangle)) + 1;
  });
  const pieces = new UnionFind(pieceCount);
  yield* eachTriangle((triangle) => {
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      if (firstOnEdge[corner] === corner) continue;
      const neighbour = starts[Math.floor(firstOnEdge[corner] / 3)];
      const [a, b] = [levelAt(distanceAt(corner)), levelAt(distanceAt(nextCorner(corner)))];
      for (let level = Math.min(a, b); level <= Math.max(a, b); level++)
        pieces.join(neighbour + level, starts[triangle] + level);
    }
  });

  const byPiece = new Map<number, Ring>();
  const none = vec3(0);
  const ringAt = (triangle: number, level: number): Ring => {
    const piece = pieces.find(starts[triangle] + level);
    let ring = byPiece.get(piece);
    if (!ring) {
      ring = { level, perimeter: 0, position: none, squaredPosition: 0, flow: none, normal: none, surfaceBeyond: 0 };
      byPiece.set(piece, ring);
    }
    return ring;
  };
  yield* eachTriangle((triangle) => {
    const own = [corners[3 * triangle], corners[3 * triangle + 1], corners[3 * triangle + 2]];
    const three = own.map((point) => vectorAt(points, point));
    const distances = own.map((point) => distance[point]);
    for (let level = levelAt(nearest(triangle)); level <= levelAt(farthest(triangle)); level++)
      addContour(ringAt(triangle, level), three, distances, vectorAt(faces, triangle), (level + 0.5) * spacing);
    for (const point of own) ringOf[point] ??= ringAt(triangle, levelAt(distance[point]));
  });
  yield* eachTriangle((triangle) => {
    for (let level = levelAt(nearest(triangle)); level < levelAt(farthest(triangle)); level++) {
      const [below, ring] = [ringAt(triangle, level), ringAt(triangle, level + 1)];
      if (below.perimeter > (ring.parent?.perimeter ?? -1)) ring.parent = below;
    }
  });

  const rings = yield* sorted([...byPiece.values()], (a, b) => a.level - b.level);
  yield* eachIndex(rings.length, (fromEnd) => {
    const ring = rings[rings.length - 1 - fromEnd];
    const { parent } = ring;
    ring.surfaceBeyond += ring.perimeter;
    if (!parent) return;
    parent.surfaceBeyond += ring.surfaceBeyond;
    if (ring.surfaceBeyond > (parent.heir?.surfaceBeyond ?? -1)) parent.heir = ring;
  });
  return { rings, spacing };
}
