/** The soft rim of upright fibres, as in KHR_materials_sheen. */
import { halfVector, PI } from './brdf.ts';
import { dot, exp, max, pow, saturate, sqrt, vec3, type Vec3 } from '../gpu.ts';

/** Below this the lobe is a thin line on the horizon. Even here it gains energy in the last 4° before grazing. */
export const MIN_SHEEN_ROUGHNESS = 0.25;

/** D for fibres. Estevez and Kulla 2017. */
export function distributionCharlie(cosHalf: number, alpha: number): number {
  const sin2 = max(1 - cosHalf * cosHalf, 1e-7);
  return ((2 + 1 / alpha) * pow(sin2, 0.5 / alpha)) / (2 * PI);
}

/** G ÷ (4 · cosView · cosLight) for cloth. Neubelt and Pettineo 2013. */
export function visibilitySheen(cosView: number, cosLight: number): number {
  return 0.25 / max(cosLight + cosView - cosLight * cosView, 1e-4);
}

/** The BRDF of a white sheen. Multiply it by the sheen's colour, and the layer under it by `sheenBaseScale`. */
export function sheenCharlie(normal: Vec3, view: Vec3, toLight: Vec3, roughness: number): number {
  const held = max(roughness, MIN_SHEEN_ROUGHNESS);
  const fibres = distributionCharlie(saturate(dot(normal, halfVector(view, toLight))), held * held);
  return fibres * visibilitySheen(saturate(dot(normal, view)), saturate(dot(normal, toLight)));
}

/** The share of a uniform sky that a white sheen returns. A least-squares fit to `sheenCharlie`, within 0.03. */
export function sheenAlbedo(cosView: number, roughness: number): number {
  const held = max(roughness, MIN_SHEEN_ROUGHNESS);
  const powers = vec3(1, 1 / held, held);
  const slope = cosView / held;
  const level = dot(powers, vec3(-0.4108, 0.2554, -0.304)) + sqrt(cosView) * dot(powers, vec3(-0.9794, -0.0438, 0.448));
  const linear = cosView * (-0.5137 + (0.0214 - 0.1762 / held) / held);
  return saturate(exp(level + linear + slope * (0.0728 * slope - 1.0358 * cosView) + 0.7575 * cosView * cosView));
}

/** What the sheen leaves for the layer under it. */
export function sheenBaseScale(sheenColor: Vec3, cosView: number, roughness: number): number {
  return 1 - max(sheenColor.x, max(sheenColor.y, sheenColor.z)) * sheenAlbedo(cosView, roughness);
}
