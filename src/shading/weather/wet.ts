import { max, mix, saturate, sqrt, vec3 } from '../gpu.ts';
import type { Surface, World } from '../stages.ts';

/** Soaking roughly halves bark and litter, which is Lagarde's factor at this porosity. */
const MOST_POROUS = 0.65;
/** Lagarde's gloss for soaked bark. His formula gives a sealed surface none, but water lies on that too. */
const WET_ROUGHNESS = 0.74;
/** The wetness at which water first reaches a place with no sky at all. */
const LONGEST_DELAY = 0.6;

/** A guess from roughness, for want of a map. Metals and finished surfaces take up no water. */
export function porosityOf(roughness: number, metalness: number): number {
  return MOST_POROUS * saturate((roughness - 0.42) / 0.3) * (1 - metalness);
}

/** How wet one place is. Rain reaches open, upturned surfaces at once, and all the rest by a wetness of 1. */
export function soakedShare(wetness: number, openSky: number, normalUp: number): number {
  const exposure = sqrt(saturate(openSky)) * saturate(0.75 + 0.5 * normalUp);
  const delay = LONGEST_DELAY * (1 - exposure);
  return saturate((wetness - delay) / (1 - delay));
}

/** Lagarde 2013, "Water drop 3b". Light that water traps meets the pigment again, so the colour deepens too. */
export function wetSurface(surface: Surface, world: World): Surface {
  if (world.wetness <= 0) return surface;
  const soaked = soakedShare(world.wetness, surface.openSky, surface.smoothNormal.y);
  const filled = soaked * porosityOf(surface.roughness, surface.metalness);
  const hue = surface.albedo.div(max(max(surface.albedo.x, surface.albedo.y), max(surface.albedo.z, 0.0001)));
  return {
    ...surface,
    albedo: surface.albedo.mul(mix(vec3(1), hue, 0.4 * filled)).mul(1 - 0.8 * filled),
    roughness: surface.roughness * mix(1, WET_ROUGHNESS, soaked),
  };
}
