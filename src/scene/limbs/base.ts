/** Where a shell starts to grow from. */
import { cross, dot, length, normalize, vec3, type Vec3 } from '../../shading/gpu.ts';
import type { Shell, WeldedMesh } from './mesh.ts';

export const UP: Vec3 = /* @__PURE__ */ vec3(0, 1, 0);

/** The direction that a tube's normals avoid, or up where there is no clear one. */
function mainAxis({ faces }: WeldedMesh, { triangles, area }: Shell): Vec3 {
  // The rows of I − mean(n nᵀ), whose largest eigenvector is the one we want.
  let rows = [vec3(1, 0, 0), UP, vec3(0, 0, 1)];
  for (const triangle of triangles) {
    const face = faces[triangle];
    const share = face.div(2 * area * length(face));
    rows = [rows[0].sub(share.mul(face.x)), rows[1].sub(share.mul(face.y)), rows[2].sub(share.mul(face.z))];
  }
  const apply = (v: Vec3): Vec3 => vec3(dot(rows[0], v), dot(rows[1], v), dot(rows[2], v));
  let axis = vec3(0.31, 0.87, 0.38);
  for (let step = 0; step < 24; step++) axis = normalize(apply(axis));
  const largest = dot(axis, apply(axis));
  // The other two eigenvalues, from their sum and their product.
  const mean = 1 - largest / 2;
  const second = mean + Math.sqrt(Math.max(0, mean * mean - dot(rows[0], cross(rows[1], rows[2])) / largest));
  return 1 - second > 1.5 * (1 - largest) + 0.02 ? axis : UP;
}

/** The points of a shell's base: an open end, a flat cap, or one point. None for a sheet, which has no limbs. */
export function findBase(mesh: WeldedMesh, shell: Shell, isLargest: boolean): number[] {
  const { points, corners, faces } = mesh;
  const { triangles, area } = shell;
  if (length(triangles.reduce((sum, triangle) => sum.add(faces[triangle]), vec3(0))) > 1.8 * area) return [];

  const cornersOf = (triangle: number): number[] => [0, 1, 2].map((corner) => corners[3 * triangle + corner]);
  const own = triangles.flatMap(cornersOf);
  let axis = mainAxis(mesh, shell);
  const heightOf = (point: number): number => dot(points[point], axis);
  const lowestOf = (list: number[]): number => list.reduce((a, b) => (heightOf(b) < heightOf(a) ? b : a));
  const spanOf = (list: number[]): number =>
    list.reduce((top, point) => Math.max(top, heightOf(point)), -Infinity) - heightOf(lowestOf(list));
  const span = spanOf(own);

  // A tree starts from its lower end, and anything else from the end that has more of the surface.
  let meanHeight = 0;
  own.forEach((point, index) => (meanHeight += heightOf(point) * length(faces[triangles[Math.floor(index / 3)]])));
  const topHeavy = meanHeight / (6 * area) - heightOf(lowestOf(own)) > 0.505 * span;
  if (isLargest && Math.abs(axis.y) > 0.5 ? axis.y < 0 : topHeavy) axis = axis.mul(-1);
  const lowest = lowestOf(own);

  // A border that runs the length of the shell is a slit, not an end.
  const ends = shell.rims.filter((rim) => rim.length ** 2 < 12 * area || spanOf(rim.points) < 0.6 * span);
  const widest = ends.sort((a, b) => b.length - a.length)[0];
  const low = ends.find((rim) => rim.points.includes(lowest));
  if (low && low.length > 0.9 * widest.length) return low.points;

  const floor = heightOf(lowest) + 0.1 * span;
  const isCap = (triangle: number): boolean =>
    Math.abs(dot(normalize(faces[triangle]), axis)) > 0.85 && cornersOf(triangle).every((p) => heightOf(p) < floor);
  const caps = triangles.filter(isCap).map(cornersOf);
  const touching = caps.find((cap) => cap.includes(lowest));
  // A short border is a hole or a twig's tip.
  if (widest && widest.length > (0.25 * area) / span && !(touching && isLargest)) return widest.points;
  if (!touching) return low?.points ?? [lowest];
  const [a, b, c] = touching.map((point) => points[point]);
  const normal = normalize(cross(b.sub(a), c.sub(a)));
  return caps.flat().filter((point) => {
    const away = points[point].sub(a);
    return Math.abs(dot(away, normal)) <= 0.2 * length(away);
  });
}
