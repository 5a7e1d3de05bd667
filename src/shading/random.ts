import { cellRandom, dot, fract, vec2, type Vec2, type Vec3 } from './gpu.ts';

/** Three numbers in [0, 1) for a cell with whole coordinates, the same on every device. */
export function hashCell(cell: Vec3): Vec3 {
  return cellRandom(cell);
}

/** A threshold in [0, 1) that spreads evenly over neighbouring pixels. Interleaved gradient noise, Jimenez 2014. */
export function pixelNoise(pixel: Vec2): number {
  return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
}
