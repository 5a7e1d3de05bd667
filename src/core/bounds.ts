import type { Geometry, Point } from './part.ts';
import { remember } from './remember.ts';

export interface Bounds {
  low: Point;
  high: Point;
  centre: Point;
  radius: number;
}

const known = new WeakMap<Geometry, Bounds>();

function measure({ positions }: Geometry): Bounds {
  let [left, bottom, near, right, top, far] = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  for (let i = 0; i < positions.length; i += 3) {
    left = Math.min(left, positions[i]);
    right = Math.max(right, positions[i]);
    bottom = Math.min(bottom, positions[i + 1]);
    top = Math.max(top, positions[i + 1]);
    near = Math.min(near, positions[i + 2]);
    far = Math.max(far, positions[i + 2]);
  }
  const [low, high]: Point[] = [
    [left, bottom, near],
    [right, top, far],
  ];
  const centre: Point = [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2];
  return { low, high, centre, radius: Math.hypot(...centre.map((at, axis) => at - low[axis])) };
}

/** In the mesh's own space. Measured once a geometry. A vertex that is not finite gives a radius that is not. */
export function boundsOf(geometry: Geometry): Bounds {
  return remember(known, geometry, measure);
}

/** How far the instance whose matrix starts at `m[at]` reaches along a world axis, to its high side or its low one. */
export function extent(geometry: Geometry, m: Float32Array, at: number, axis: number, side: 1 | -1): number {
  const { low, high } = boundsOf(geometry);
  let end = m[at + 12 + axis];
  for (let i = 0; i < 3; i++) end += m[at + 4 * i + axis] * (m[at + 4 * i + axis] * side > 0 ? high[i] : low[i]);
  return end;
}

/** The length of an instance's box along a world axis. */
export const spanOf = (geometry: Geometry, m: Float32Array, at: number, axis: number): number =>
  extent(geometry, m, at, axis, 1) - extent(geometry, m, at, axis, -1);

export const middleOf = (geometry: Geometry, m: Float32Array, at: number, axis: number): number =>
  (extent(geometry, m, at, axis, 1) + extent(geometry, m, at, axis, -1)) / 2;

/** Of a sphere about an instance's middle that holds it. */
export function radiusOf(geometry: Geometry, m: Float32Array, at: number): number {
  let stretch = 0;
  for (let i = at; i < at + 12; i += 4) stretch = Math.max(stretch, m[i] ** 2 + m[i + 1] ** 2 + m[i + 2] ** 2);
  return boundsOf(geometry).radius * Math.sqrt(stretch);
}

export const triangleCount = ({ indices, positions }: Geometry): number =>
  Math.floor((indices?.length ?? positions.length / 3) / 3);
