/**
 * Light that bounces more than once between facets, which `specularGgx` drops: 69% of it at roughness 1.
 * A `table` is the entry of the split-sum BRDF table for this view and roughness: F0's scale, and a bias.
 * Both engines already compensate their own lobes, so use these only for a lobe of your own.
 */
import { fresnelSchlickMean } from './fresnel.ts';
import { PI } from './brdf.ts';
import { max, vec3, type Vec2, type Vec3 } from '../gpu.ts';

/** The share of a uniform sky that one bounce returns. Karis 2013. */
export function specularAlbedo(f0: Vec3, table: Vec2): Vec3 {
  return f0.mul(table.x).add(table.y);
}

/** Multiplies `specularGgx`. Cheap, and exact in a white furnace, but not reciprocal. Turquin 2019. */
export function multipleScatteringGain(f0: Vec3, table: Vec2): Vec3 {
  return f0.mul(1 / max(table.x + table.y, 1e-4) - 1).add(1);
}

/** The colour that survives all bounces after the first, each of which lets `escaping` of the light out. */
function laterBounces(f0: Vec3, escaping: number): Vec3 {
  const fresnel = fresnelSchlickMean(f0);
  return fresnel.div(max(vec3(1).sub(fresnel.mul(1 - escaping)), vec3(1e-4)));
}

/**
 * A reciprocal lobe to add to `specularGgx`. Kulla and Conty 2017. The albedos are those of white facets: for the
 * view, for the light, and averaged over all directions.
 */
export function multipleScatteringLobe(f0: Vec3, viewAlbedo: number, lightAlbedo: number, meanAlbedo: number): Vec3 {
  const lost = ((1 - viewAlbedo) * (1 - lightAlbedo)) / (PI * max(1 - meanAlbedo, 1e-6));
  return laterBounces(f0, meanAlbedo)
    .mul(fresnelSchlickMean(f0))
    .mul(meanAlbedo * lost);
}

/**
 * The split sum, with every bounce and the diffuse that the facets let through. Fdez-Agüera 2019. `prefiltered` is the
 * sky blurred for this roughness along the reflection; `irradiance` is at the normal, ÷ π.
 */
export function environmentRadiance(diffuse: Vec3, f0: Vec3, table: Vec2, prefiltered: Vec3, irradiance: Vec3): Vec3 {
  const once = specularAlbedo(f0, table);
  const escaping = table.x + table.y;
  const again = once.mul(laterBounces(f0, escaping)).mul(1 - escaping);
  const beneath = diffuse.mul(vec3(1).sub(once).sub(again));
  return once.mul(prefiltered).add(again.add(beneath).mul(irradiance));
}
