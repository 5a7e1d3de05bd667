import type { Geometry, Point } from './part.ts';

export interface Bounds {
  low: Point;
  high: Point;
  centre: Point;
  radius: number;
}

const known = new WeakMap<Geometry, Bounds>();

/** In the mesh's own space. Measured once a geometry. */
export function boundsOf(geometry: Geometry): Bounds {
  if (!known.has(geometry)) {
    const { positions } = geometry;
    const low: [number, number, number] = [Infinity, Infinity, Infinity];
    const high: [number, number, number] = [-Infinity, -Infinity, -Infinity];
    for (let i = 0; i < positions.length; i++) {
      low[i % 3] = Math.min(low[i % 3], positions[i]);
      high[i % 3] = Math.max(high[i % 3], positions[i]);
    }
    const centre: Point = [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2];
    known.set(geometry, { low, high, centre, radius: Math.hypot(...centre.map((at, axis) => at - low[axis])) });
  }
  return known.get(geometry)!;
}
