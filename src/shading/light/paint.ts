import type { Surface } from '../stages.ts';

/** Darkens a base colour, and keeps its hue. */
export function dimAlbedo(surface: Surface, albedoShare: number): Surface {
  return { ...surface, albedo: surface.albedo.mul(albedoShare) };
}
