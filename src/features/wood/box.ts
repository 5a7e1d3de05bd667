/** The tightest box round a piece of a mesh. */
import { abs, cross, dot, length, max, min, normalize, vec3, type Vec3 } from '../../shading/gpu.ts';
import { TURN_STEPS, turnedBy } from '../../shading/wood/board.ts';

export type Axes = readonly [Vec3, Vec3, Vec3];

export interface Box {
  /** The XYZ of its quaternion, in whole steps. */
  turn: Vec3;
  axes: Axes;
  /** Along `axes`. */
  low: Vec3;
  high: Vec3;
}

const UNIT: Axes = [/* @__PURE__ */ vec3(1, 0, 0), /* @__PURE__ */ vec3(0, 1, 0), /* @__PURE__ */ vec3(0, 0, 1)];

export const inAxes = (axes: Axes, v: Vec3): Vec3 => vec3(dot(v, axes[0]), dot(v, axes[1]), dot(v, axes[2]));

/** Twice the area of the triangle that starts at `i`, along its normal. */
export const areaAt = (corners: readonly Vec3[], i: number): Vec3 =>
  cross(corners[i + 1].sub(corners[i]), corners[i + 2].sub(corners[i]));

export function boundsOf(points: readonly Vec3[], axes: Axes): { low: Vec3; high: Vec3 } {
  let [low, high] = [vec3(Infinity), vec3(-Infinity)];
  for (const point of points) {
    const inside = inAxes(axes, point);
    [low, high] = [min(low, inside), max(high, inside)];
  }
  return { low, high };
}

/** A box with one side along `along` and another near `aside`, by the smallest turn that the attribute can hold. */
function boxAlong(points: readonly Vec3[], along: Vec3, aside: Vec3): Box {
  const first = normalize(along);
  const second = normalize(cross(first, aside));
  const sides = [first, second, cross(first, second)];
  const nearest = (unit: Vec3, choices: Vec3[]): Vec3[] =>
    choices.toSorted((a, b) => Math.abs(dot(b, unit)) - Math.abs(dot(a, unit)));
  const [nearX, ...rest] = nearest(UNIT[0], sides);
  const [nearY] = nearest(UNIT[1], rest);
  const [x, y] = [nearX.mul(nearX.x < 0 ? -1 : 1), nearY.mul(nearY.y < 0 ? -1 : 1)];
  const z = cross(x, y);
  const exact = vec3(y.z - z.y, z.x - x.z, x.y - y.x).div(2 * Math.sqrt(1 + x.x + y.y + z.z));
  const turn = exact.mul(TURN_STEPS).map(Math.round);
  const q = turn.div(TURN_STEPS);
  const axes = UNIT.map((unit) => turnedBy(unit, q, Math.sqrt(1 - dot(q, q)))) as unknown as Axes;
  return { turn, axes, ...boundsOf(points, axes) };
}

/** The direction in which the surface is spread furthest, by power iteration on its covariance. */
function principalAxis(corners: readonly Vec3[]): Vec3 {
  const weights = corners.map((_, i) => length(areaAt(corners, i - (i % 3))));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const mean = corners.reduce((sum, point, i) => sum.add(point.mul(weights[i] / total)), vec3(0));
  let rows: Axes = [vec3(0), vec3(0), vec3(0)];
  for (const [i, point] of corners.entries()) {
    const away = point.sub(mean);
    const weighted = away.mul(weights[i] / total);
    rows = [rows[0].add(weighted.mul(away.x)), rows[1].add(weighted.mul(away.y)), rows[2].add(weighted.mul(away.z))];
  }
  let axis = vec3(0.53, 0.59, 0.61);
  for (let i = 0; i < 40; i++) axis = normalize(inAxes(rows, axis));
  return axis;
}

/** Tries the mesh's own axes, its principal axis and its largest triangle's edges. `grain` fixes one side. */
export function fitBox(corners: readonly Vec3[], grain?: Vec3): Box {
  let largest = 0;
  for (let i = 3; i < corners.length; i += 3)
    if (length(areaAt(corners, i)) > length(areaAt(corners, largest))) largest = i;
  const normal = areaAt(corners, largest);
  const edges = [0, 1, 2].map((i) => corners[largest + ((i + 1) % 3)].sub(corners[largest + i]));
  const trials: Vec3[][] = grain
    ? [...UNIT, normal, ...edges].map((aside) => [grain, aside])
    : [[UNIT[0], UNIT[1]], ...edges.map((edge) => [edge, normal]), [principalAxis(corners), normal]];

  let best: Box | undefined;
  let leastArea = Infinity;
  for (const [along, aside] of trials) {
    if (!(length(cross(along, aside)) > 1e-3 * length(along) * length(aside))) continue;
    const box = boxAlong(corners, along, aside);
    const size = abs(box.high.sub(box.low));
    // A later trial must be clearly better, so that a round piece keeps the axes that it was modelled on.
    if (!best || dot(size, size.yzx) < 0.97 * leastArea) [best, leastArea] = [box, dot(size, size.yzx)];
  }
  return best!;
}
