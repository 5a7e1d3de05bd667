/** The height of the ground, and densities over it. Only exactly rounded arithmetic is used, so every machine agrees. */
import type { Geometry } from '../../core/part.ts';
import type { DensityMap } from './options.ts';

/** NaN where there is no ground. */
export type HeightAt = (x: number, z: number) => number;

/** Barycentric room, so that a point on a shared edge belongs to a triangle. */
const EDGE = 1e-7;

/** The highest surface of these meshes. */
export function meshHeights(meshes: readonly { geometry: Geometry; transforms: Float32Array }[]): HeightAt {
  const total = meshes.reduce(
    (sum, { geometry, transforms }) => sum + (geometry.indices!.length * transforms.length) / 16,
    0,
  );
  const p = new Float32Array(3 * total);
  let [next, left, right, back, front] = [0, Infinity, -Infinity, Infinity, -Infinity];
  for (const {
    geometry: { positions, indices },
    transforms: m,
  } of meshes) {
    for (let at = 0; at < m.length; at += 16) {
      for (const vertex of indices!) {
        for (let k = 0; k < 3; k++)
          p[next++] =
            m[at + k] * positions[3 * vertex] +
            m[at + 4 + k] * positions[3 * vertex + 1] +
            m[at + 8 + k] * positions[3 * vertex + 2] +
            m[at + 12 + k];
        [left, right] = [Math.min(left, p[next - 3]), Math.max(right, p[next - 3])];
        [back, front] = [Math.min(back, p[next - 1]), Math.max(front, p[next - 1])];
      }
    }
  }
  if (!(right > left && front > back && right - left + front - back < Infinity))
    throw new RangeError('plantForest: the terrain has no area seen from above, or has NaN or infinite vertices.');

  const side = Math.ceil(Math.sqrt(total / 12));
  const columnOf = (x: number): number => Math.min(side - 1, Math.floor(((x - left) / (right - left)) * side));
  const rowOf = (z: number): number => Math.min(side - 1, Math.floor(((z - back) / (front - back)) * side));
  const bins = Array.from({ length: side * side }, (): number[] => []);
  for (let at = 0; at < p.length; at += 9) {
    const [first, last] = [Math.min, Math.max].map((pick) => columnOf(pick(p[at], p[at + 3], p[at + 6])));
    const lastRow = rowOf(Math.max(p[at + 2], p[at + 5], p[at + 8]));
    for (let row = rowOf(Math.min(p[at + 2], p[at + 5], p[at + 8])); row <= lastRow; row++)
      for (let column = first; column <= last; column++) bins[row * side + column].push(at);
  }
  return (x, z) => {
    if (!(x >= left && x <= right && z >= back && z <= front)) return NaN;
    let highest = NaN;
    for (const at of bins[rowOf(z) * side + columnOf(x)]) {
      const bx = p[at + 3] - p[at];
      const bz = p[at + 5] - p[at + 2];
      const cx = p[at + 6] - p[at];
      const cz = p[at + 8] - p[at + 2];
      const s = ((x - p[at]) * cz - (z - p[at + 2]) * cx) / (bx * cz - bz * cx);
      const t = ((z - p[at + 2]) * bx - (x - p[at]) * bz) / (bx * cz - bz * cx);
      if (!(s >= -EDGE && t >= -EDGE && s + t <= 1 + EDGE)) continue;
      const height = p[at + 1] + s * (p[at + 4] - p[at + 1]) + t * (p[at + 7] - p[at + 1]);
      if (!(height <= highest)) highest = height;
    }
    return highest;
  };
}

/** Interpolates a grid of values at a column and a row, which are clamped to it. */
export function bilinear(values: ArrayLike<number>, columns: number, column: number, row: number): number {
  const rows = values.length / columns;
  const u = Math.min(Math.max(column, 0), columns - 1);
  const v = Math.min(Math.max(row, 0), rows - 1);
  const [left, right, s] = [Math.floor(u), Math.ceil(u), u % 1];
  const along = (first: number): number => values[first + left] * (1 - s) + values[first + right] * s;
  return along(Math.floor(v) * columns) * (1 - (v % 1)) + along(Math.ceil(v) * columns) * (v % 1);
}

export function mapDensity({ values, columns, min, max }: DensityMap): (x: number, z: number) => number {
  const full = values instanceof Uint8Array || values instanceof Uint8ClampedArray ? 255 : 1;
  return (x, z) => {
    const [u, v] = [(x - min[0]) / (max[0] - min[0]), (z - min[1]) / (max[1] - min[1])];
    if (!(u >= 0 && u < 1 && v >= 0 && v < 1)) return 0;
    return bilinear(values, columns, u * columns - 0.5, (v * values.length) / columns - 0.5) / full;
  };
}
