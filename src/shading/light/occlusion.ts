/** Occlusion smaller than the light field can hold, from a map or from an effect. Applied here, once, for all. */
import { abs, dot, exp2, max, min, mix, pow, saturate, vec3 } from '../gpu.ts';
import type { Ambient, Sunlight, Surface, World } from '../stages.ts';

/** How much of a reflection clears the crevices. Lagarde and de Rousiers 2014. */
export function specularOcclusion(nDotV: number, occlusion: number, roughness: number): number {
  return saturate(pow(max(nDotV + occlusion, 1e-6), exp2(-16 * roughness - 1)) - 1 + occlusion);
}

/** Reads occlusion as a cone of open sky, and shades light that comes from outside it. Chan 2018. */
export function microShadow(nDotL: number, occlusion: number): number {
  return saturate((nDotL * nDotL + 1e-5) / max(1 - occlusion, 1e-5));
}

/** At a glancing view the ridges hide the crevices. Brinck and Maximov 2016. */
export function grazingOcclusion(nDotV: number, occlusion: number): number {
  return mix(1, occlusion, saturate(1.5 * nDotV));
}

export function finishSunlight(sun: Sunlight, surface: Surface, world: World): Sunlight {
  // A compiler drops the first branch from a material that has no occlusion.
  const micro = surface.occlusion < 1 ? microShadow(dot(surface.normal, world.toSun), surface.occlusion) : 1;
  // Where no light field has taken over, shadows fade out at their map's end.
  return {
    ...sun,
    shadow: mix(1, sun.shadow, sun.mapped),
    visibility: sun.visibility * micro,
  };
}

/**
 * Scales the stock diffuse down to the light that arrives, which keeps the engine's own BRDF. Where more arrives
 * than the stock material had, as sunlight scattered under a black sky, the rest is added as Lambert.
 */
export function finishAmbient(ambient: Ambient, surface: Surface): Ambient {
  const occlusion = grazingOcclusion(abs(dot(surface.smoothNormal, surface.view)), surface.occlusion);
  const wanted = ambient.front.mul(occlusion);
  const drawn = max(ambient.stock.mul(surface.bakedOcclusion), vec3(1e-9));
  const surplus = max(wanted.sub(drawn), vec3(0)).mul(surface.albedo.mul(1 - surface.metalness));
  // The engine has already occluded the reflection by its own map.
  const ownOcclusion = min(surface.occlusion / max(surface.bakedOcclusion, 1e-3), 1);
  const nDotV = saturate(dot(surface.normal, surface.view));
  // A compiler drops the first branch where no effect adds occlusion.
  const cleared =
    surface.occlusion < surface.bakedOcclusion ? specularOcclusion(nDotV, ownOcclusion, surface.roughness) : 1;
  return {
    ...ambient,
    diffuse: min(wanted.div(drawn), vec3(1)),
    added: ambient.added.mul(occlusion).add(surplus),
    reflection: ambient.reflection.mul(cleared),
  };
}
