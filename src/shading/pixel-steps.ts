/** How far a surface's position moves to the next pixel. Nothing else takes a derivative of it. */
import { dpdx, dpdy, type Vec3 } from './gpu.ts';
import type { Surface } from './stages.ts';

export function pixelStepX(surface: Surface): Vec3 {
  return dpdx(surface.position);
}

export function pixelStepY(surface: Surface): Vec3 {
  return dpdy(surface.position);
}
