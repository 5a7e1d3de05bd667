import { triple } from './maths.ts';
import type { Sky, Vec3 } from './types.ts';

export function radianceOf({ radiance }: Sky): (direction: Vec3) => Vec3 {
  return typeof radiance === 'function' ? radiance : () => triple(radiance);
}

/** The two halves of a hemispheric light; an ambient light takes the first. */
export function hemispheresOf(sky: Sky): [Vec3, Vec3] {
  const above = radianceOf(sky)([0, 1, 0]);
  return [above, sky.ground === undefined ? above : triple(sky.ground)];
}

/** RGBA texels of a sky, given the direction of each u and v from 0 to 1. */
export function skyTexels(
  sky: Sky,
  width: number,
  height: number,
  directionAt: (u: number, v: number) => Vec3,
): Float32Array {
  const radiance = radianceOf(sky);
  const texels = new Float32Array(4 * width * height).fill(1);
  for (let i = 0; i < width * height; i++) {
    texels.set(radiance(directionAt(((i % width) + 0.5) / width, (Math.floor(i / width) + 0.5) / height)), 4 * i);
  }
  return texels;
}
