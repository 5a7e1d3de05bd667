/** A small picture of an environment map in every direction, which the CPU reads back as bytes. */
import { ceil, clamp, cos, exp2, log2, max, sin, vec3, vec4, type Vec2, type Vec3, type Vec4 } from '../gpu.ts';

export const PANORAMA_WIDTH = 256;
export const PANORAMA_HEIGHT = 128;
/** Alpha counts quarters of a stop, and this many stand for a scale of 1. */
export const PANORAMA_UNIT_ALPHA = 128;
export const PANORAMA_ALPHAS_A_STOP = 4;

/** The first row is at the zenith, and columns turn from +X to +Z. */
export function panoramaRay(pixel: Vec2): Vec3 {
  const angles = pixel.mul(Math.PI / PANORAMA_HEIGHT);
  return vec3(sin(angles.y) * cos(angles.x), cos(angles.y), sin(angles.y) * sin(angles.x));
}

/** Colour with a shared exponent, after Ward's RGBE. */
export function panoramaTexel(radiance: Vec3): Vec4 {
  const light = clamp(radiance, vec3(0), vec3(1e9));
  const steps = ceil(log2(max(max(light.x, light.y), max(light.z, 1e-9))) * PANORAMA_ALPHAS_A_STOP);
  return vec4(light.mul(exp2(-steps / PANORAMA_ALPHAS_A_STOP)), (steps + PANORAMA_UNIT_ALPHA) / 255);
}
