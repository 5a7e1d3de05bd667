/** Small helpers for adapters that read matrices and arrays. Matrices are column-major. */
import type { Point } from './part.ts';

/** Folds numbers into a small whole hash, to a thousandth. Allocates nothing. */
export function hashNumbers(hash: number, numbers: ArrayLike<number>, count: number = numbers.length): number {
  for (let i = 0; i < count; i++) hash = (Math.imul(hash, 31) + ((numbers[i] * 1024) | 0)) | 0;
  return hash & 0x3fffffff;
}

export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** `world` × each of the first `count` matrices in `instances`. */
export function placeInstances(world: ArrayLike<number>, instances: ArrayLike<number>, count: number): Float32Array {
  const placed = new Float32Array(count * 16);
  for (let column = 0; column < placed.length; column += 4) {
    for (let row = 0; row < 4; row++) {
      let sum = 0;
      for (let k = 0; k < 4; k++) sum += world[k * 4 + row] * instances[column + k];
      placed[column + row] = sum;
    }
  }
  return placed;
}

export function scaleOf(matrix: ArrayLike<number>): Point {
  const along = (column: number): number => Math.hypot(matrix[column], matrix[column + 1], matrix[column + 2]);
  return [along(0), along(4), along(8)];
}

/** UV pairs through the affine map (u, v) → (a·u + c·v + e, b·u + d·v + f). The same array if that moves nothing. */
export function transformUvs(uvs: Float32Array, [a, b, c, d, e, f]: readonly number[]): Float32Array {
  if (a === 1 && d === 1 && !(b || c || e || f)) return uvs;
  const moved = new Float32Array(uvs.length);
  for (let i = 0; i < uvs.length; i += 2) {
    moved[i] = a * uvs[i] + c * uvs[i + 1] + e;
    moved[i + 1] = b * uvs[i] + d * uvs[i + 1] + f;
  }
  return moved;
}

/** These runs of an index buffer, one after another. With no buffer, a vertex's index is its place. */
export function indicesIn(
  all: number[] | Int32Array | Uint32Array | Uint16Array | null | undefined,
  runs: readonly (readonly [start: number, count: number])[],
): Uint32Array {
  const indices = new Uint32Array(runs.reduce((sum, [, count]) => sum + count, 0));
  let next = 0;
  for (const [start, count] of runs) {
    if (all?.length) indices.set(all.slice(start, start + count), next);
    else for (let i = 0; i < count; i++) indices[next + i] = start + i;
    next += count;
  }
  return indices;
}
