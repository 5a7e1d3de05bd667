import { cellRandom, vec3, type Vec3 } from '../../shading/gpu.ts';

export type Random = (low?: number, high?: number) => number;

/** A repeatable stream of numbers, by default from 0 to 1, that belongs to a place, to the nearest 10 cm. */
export function randomAt({ x, z }: Vec3, seed: number): Random {
  let count = seed * 7919;
  const [column, row] = [Math.round(x * 10), Math.round(z * 10)];
  return (low = 0, high = 1) => low + (high - low) * cellRandom(vec3(column, row, count++)).x;
}
