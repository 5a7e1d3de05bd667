/** Where a shell starts to grow from. */
import { cross, dot, length, normalize, vec3, type Vec3 } from '../../shading/gpu.ts';
import type { Work } from '../../core/slices.ts';
import { eachItem, sorted } from '../../core/steps.ts';
import { vectorAt, type Rim, type Shell, type WeldedMesh } from './mesh.ts';

export const UP: Vec3 = /* @__PURE__ */ vec3(0, 1, 0);

/** The direction that a tube's normals avoid, or up where there is no clear one. */
function* mainAxis({ faces }: WeldedMesh, { triangles, area }: Shell): Work<Vec3> {
  // The rows of I − mean(n nᵀ), whose largest eigenvector is the one we want.
  let rows = [vec3(1, 0, 0), UP, vec3(0, 0, 1)];
  yield* eachItem(triangles, (triangle) => {
    const face = vectorAt(faces, triangle);
    const share = face.div(2 * area * length(face));
    rows = [rows[0].sub(share.mul(face.x)), rows[1].sub(share.mul(face.y)), rows[2].sub(share.mul(face.z))];
  });
  const apply = (v: Vec3): Vec3 => vec3(dot(rows[0], v), dot(rows[1], v), dot(rows[2], v));
  let axis = vec3(0.31, 0.87, 0.38);
  for (let step = 0; step < 24; step++) axis = normalize(apply(axis));
  const largest = dot(axis, apply(axis));
  // The other two eigenvalues, from their sum and their product.
  const mean = 1 - largest / 2;
  const second = mean + Math.sqrt(Math.max(0, mean * mean - dot(rows[0], cross(rows[1], rows[2])) / largest));
  return 1 - second > 1.5 * (1 - largest) + 0.02 ? axis : UP;
}

/** How some points lie along an axis. */
interface Extent {
  lowest: number;
  floor: number;
  span: number;
}

function* extentOf({ points }: WeldedMesh, list: readonly number[], axis: Vec3): Work<Extent> {
  let [lowest, floor, top] = [list[0], Infinity, -Infinity];
  yield* eachItem(list, (point) => {
    const height = dot(vectorAt(points, point), axis);
    if (height < floor) [lowest, floor] = [point, height];
    top = Math.max(top, height);
  });
  return { lowest, floor, span: top - floor };
}

/** The points of a shell's base: an open end, a flat cap, or one point. None for a sheet, which has no limbs. */
export function* findBase(mesh: WeldedMesh, shell: Shell, isLargest: boolean): Work<number[]> {
  const { points, corners, faces } = mesh;
  const { triangles, area } = shell;
  let facing = vec3(0);
  yield* eachItem(triangles, (triangle) => (facing = facing.add(vectorAt(faces, triangle))));
  if (length(facing) > 1.8 * area) return [];

  let axis = yield* mainAxis(mesh, shell);
  const heightOf = (point: number): number => dot(vectorAt(points, point), axis);
  const own: number[] = [];
  let meanHeight = 0;
  yield* eachItem(triangles, (triangle) => {
    const size = length(vectorAt(faces, triangle));
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      own.push(corners[corner]);
      meanHeight += heightOf(corners[corner]) * size;
    }
  });

  // A tree starts from its lower end, and anything else from the end that has more of the surface.
  let extent = yield* extentOf(mesh, own, axis);
  const topHeavy = meanHeight / (6 * area) - extent.floor > 0.505 * extent.span;
  if (isLargest && Math.abs(axis.y) > 0.5 ? axis.y < 0 : topHeavy) {
    axis = axis.mul(-1);
    extent = yield* extentOf(mesh, own, axis);
  }
  const { lowest, floor, span } = extent;

  // A border that runs the length of the shell is a slit, not an end.
  const ends: Rim[] = [];
  for (const rim of yield* sorted(shell.rims, (a, b) => b.length - a.length))
    if (rim.length ** 2 < 12 * area || (yield* extentOf(mesh, rim.points, axis)).span < 0.6 * span) ends.push(rim);
  const [widest] = ends;
  const low = ends.find((rim) => rim.points.includes(lowest));
  if (low && low.length > 0.9 * widest.length) return low.points;

  const caps: number[] = [];
  let touching: number[] | undefined;
  yield* eachItem(triangles, (triangle, index) => {
    if (!(Math.abs(dot(normalize(vectorAt(faces, triangle)), axis)) > 0.85)) return;
    const cap = own.slice(3 * index, 3 * index + 3);
    if (!cap.every((point) => heightOf(point) < floor + 0.1 * span)) return;
    caps.push(...cap);
    if (cap.includes(lowest)) touching ??= cap;
  });
  // A short border is a hole or a twig's tip.
  if (widest && widest.length > (0.25 * area) / span && !(touching && isLargest)) return widest.points;
  if (!touching) return low?.points ?? [lowest];
  const [a, b, c] = touching.map((point) => vectorAt(points, point));
  const normal = normalize(cross(b.sub(a), c.sub(a)));
  const base: number[] = [];
  yield* eachItem(caps, (point) => {
    const away = vectorAt(points, point).sub(a);
    if (Math.abs(dot(away, normal)) <= 0.2 * length(away)) base.push(point);
  });
  return base;
}
