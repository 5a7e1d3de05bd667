/** A whole log or a stump: bark where the surface is the tree's own, and a ring of it round each cut. */
import type { BarkMapping, LimbPoint } from '../bark/mapping.ts';
import { barkSurface, type BarkSample } from '../bark/bark.ts';
import { floor, fwidth, length, mix, normalize, saturate, vec3 } from '../gpu.ts';
import type { Surface } from '../stages.ts';
import { unpackLog } from './board.ts';
import { woodSurface, type WoodFace } from './surface.ts';

const INNER_BARK = vec3(0.2, 0.095, 0.04);

export function logPoint(surface: Surface): LimbPoint {
  const a = surface.varyingA;
  return { offset: a.xy, along: a.z, seed: floor(unpackLog(a.w).y * 251), clearance: 10, lean: 0 };
}

/** Bark faces outward and lies far out. More of one makes up for less of the other, as on a flute or a root. */
function barkShare(surface: Surface): number {
  const out = length(surface.varyingA.xy) / unpackLog(surface.varyingA.w).x;
  return saturate((surface.varyingB.x + out - 1.6) * 25 + 0.5);
}

/** The bark in cross-section: live inner bark, then cork that is as deep as its ridges. */
export function barkedFace(face: WoodFace, surface: Surface, bark: BarkSample): WoodFace {
  const radius = unpackLog(surface.varyingA.w).x;
  const thickness = 0.002 + 0.07 * radius;
  const depth = (length(surface.varyingA.xy) - radius) / thickness + 1 + 0.2 * (bark.height - 0.5);
  const inBark = saturate(depth / (fwidth(depth) + 0.03) + 0.5);
  const layers = mix(INNER_BARK.mul(0.5 + face.albedo.y), bark.albedo.mul(0.55), saturate(4 * depth - 1.2));
  return {
    ...face,
    albedo: mix(face.albedo, layers, inBark),
    roughness: mix(face.roughness, 0.9, inBark),
    lustre: face.lustre * (1 - inBark) * (1 - barkShare(surface)),
  };
}

export function barkedSurface(surface: Surface, face: WoodFace, mapping: BarkMapping, bark: BarkSample): Surface {
  const inside = woodSurface(surface, face);
  const outside = barkSurface(surface, mapping, bark);
  const share = barkShare(surface);
  return {
    ...surface,
    albedo: mix(inside.albedo, outside.albedo, share),
    normal: normalize(mix(inside.normal, outside.normal, share)),
    roughness: mix(inside.roughness, outside.roughness, share),
    specular: mix(inside.specular, outside.specular, share),
    occlusion: mix(inside.occlusion, outside.occlusion, share),
  };
}
