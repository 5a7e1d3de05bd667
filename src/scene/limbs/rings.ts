/** Cuts a shell into rings of equal distance from its base. How they connect is the tree's skeleton. */
import { cross, dot, length, mix, normalize, vec3, type Vec3 } from '../../shading/gpu.ts';
import { UnionFind } from '../../core/union-find.ts';
import { nextCorner, type Shell, type WeldedMesh } from './mesh.ts';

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

/** Also fills `ringOf` for the shell's points. */
export function cutRings(mesh: WeldedMesh, { triangles }: Shell, distance: Float64Array, ringOf: Ring[]): Rings {
  const { points, corners, faces, firstOnEdge } = mesh;
  const cornersOf = (triangle: number): number[] => [0, 1, 2].map((corner) => corners[3 * triangle + corner]);
  const distances = triangles.map((triangle) => cornersOf(triangle).map((point) => distance[point]));
  let reach = 0;
  let spans = 0;
  for (const three of distances) {
    reach = Math.max(reach, ...three);
    spans += Math.max(...three) - Math.min(...three);
  }
  const affordable = Math.round((reach * MOST_CUTS_PER_TRIANGLE * triangles.length) / spans) || 0;
  const spacing = (1.000001 * reach || 1) / Math.min(Math.max(affordable, FEWEST_LEVELS), MOST_LEVELS);
  const levelAt = (value: number): number => Math.floor(value / spacing);

  // A piece is one triangle's part in one level: its number is the triangle's start plus the level.
  let pieceCount = 0;
  const starts = new Map<number, number>();
  const ranges = distances.map((three) => [levelAt(Math.min(...three)), levelAt(Math.max(...three))]);
  ranges.forEach(([low, high], index) => {
    starts.set(triangles[index], pieceCount - low);
    pieceCount += high - low + 1;
  });
  const pieces = new UnionFind(pieceCount);
  for (const [triangle, start] of starts) {
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      if (firstOnEdge[corner] === corner) continue;
      const neighbour = starts.get(Math.floor(firstOnEdge[corner] / 3))!;
      const [a, b] = [levelAt(distance[corners[corner]]), levelAt(distance[corners[nextCorner(corner)]])];
      for (let level = Math.min(a, b); level <= Math.max(a, b); level++) pieces.join(neighbour + level, start + level);
    }
  }

  const byPiece = new Map<number, Ring>();
  const none = vec3(0);
  const ringAt = (triangle: number, level: number): Ring => {
    const piece = pieces.find(starts.get(triangle)! + level);
    let ring = byPiece.get(piece);
    if (!ring) {
      ring = { level, perimeter: 0, position: none, squaredPosition: 0, flow: none, normal: none, surfaceBeyond: 0 };
      byPiece.set(piece, ring);
    }
    return ring;
  };
  triangles.forEach((triangle, index) => {
    const own = cornersOf(triangle);
    const three = own.map((point) => points[point]);
    for (let level = ranges[index][0]; level <= ranges[index][1]; level++)
      addContour(ringAt(triangle, level), three, distances[index], faces[triangle], (level + 0.5) * spacing);
    for (const point of own) ringOf[point] ??= ringAt(triangle, levelAt(distance[point]));
  });
  triangles.forEach((triangle, index) => {
    for (let level = ranges[index][0]; level < ranges[index][1]; level++) {
      const [below, ring] = [ringAt(triangle, level), ringAt(triangle, level + 1)];
      if (below.perimeter > (ring.parent?.perimeter ?? -1)) ring.parent = below;
    }
  });

  const rings = [...byPiece.values()].sort((a, b) => a.level - b.level);
  for (const ring of rings.toReversed()) {
    const { parent } = ring;
    ring.surfaceBeyond += ring.perimeter;
    if (!parent) continue;
    parent.surfaceBeyond += ring.surfaceBeyond;
    if (ring.surfaceBeyond > (parent.heir?.surfaceBeyond ?? -1)) parent.heir = ring;
  }
  return { rings, spacing };
}
