/**
 * Reads a bark's textures, and makes a surface of them. A generated set has two textures (`TextureSet`) and a scan has
 * three (`ScanTier`), so each step that reads has a thin form for either.
 */
import type { BarkMapping, LimbPoint } from './mapping.ts';
import {
  abs,
  clamp,
  dot,
  dpdx,
  dpdy,
  max,
  min,
  mix,
  normalize,
  sampleGrad,
  saturate,
  fract,
  fwidth,
  sample,
  sqrt,
  vec2,
  vec3,
  type Texture2D,
  type Vec2,
  type Vec4,
  type Vec3,
} from '../gpu.ts';
import type { Surface } from '../stages.ts';

/** The detail layer is the tile again, this much smaller. It is shortened more, so that furrows become pits. */
const DETAIL_REPEATS = vec2(3.7, 7.3);
/** It starts where a pixel is as small as a texel: about a metre away at 1080p. */
const DETAIL_METRES_PER_PIXEL = 0.001;
/** The share of a smooth dielectric's reflection that is left at a glancing view, where ridges shadow one another. */
const GLANCING_SPECULAR = 0.2;

export interface BarkSample {
  albedo: Vec3;
  /** 0 in the deepest furrow, 1 on the highest ridge. */
  height: number;
  /** The normal's parts round and along the limb. */
  tilt: Vec2;
  roughness: number;
  occlusion: number;
}

export function barkRead(texture: Texture2D, uv: Vec2, mapping: BarkMapping): Vec4 {
  return sampleGrad(texture, uv, mapping.uvPerPixelX, mapping.uvPerPixelY);
}

/** A plain read is cheaper than `barkRead`, but takes the wrong mip where the next pixel is in another patch. */
function isTorn(mapping: BarkMapping): boolean {
  const expected = abs(mapping.uvPerPixelX).add(abs(mapping.uvPerPixelY));
  return dot(fwidth(mapping.uv).sub(expected.mul(1.5)), vec2(1)) > 0;
}

function ofGenerated(color: Vec4, packed: Vec4): BarkSample {
  return {
    albedo: color.xyz,
    height: color.w,
    tilt: packed.xy.mul(2).sub(1),
    roughness: packed.z,
    occlusion: packed.w,
  };
}

function ofScanned(color: Vec4, normal: Vec4, packed: Vec4): BarkSample {
  return {
    albedo: color.xyz,
    height: packed.z,
    tilt: normal.xy.mul(2).sub(1),
    roughness: packed.y,
    occlusion: packed.x,
  };
}

function generatedAt(uv: Vec2, mapping: BarkMapping, color: Texture2D, packed: Texture2D): BarkSample {
  return ofGenerated(barkRead(color, uv, mapping), barkRead(packed, uv, mapping));
}

function scannedAt(uv: Vec2, mapping: BarkMapping, color: Texture2D, normal: Texture2D, packed: Texture2D): BarkSample {
  return ofScanned(barkRead(color, uv, mapping), barkRead(normal, uv, mapping), barkRead(packed, uv, mapping));
}

/** Where two patches meet the deeper one shows, so furrows run on past each other and nothing blurs. */
function joined(own: BarkSample, other: BarkSample, overlap: number): BarkSample {
  const share = saturate(0.5 + 2.5 * (overlap - 1) + 5 * clamp(own.height - other.height, -0.4, 0.4));
  return {
    albedo: mix(own.albedo, other.albedo, share),
    height: mix(own.height, other.height, share),
    tilt: mix(own.tilt, other.tilt, share),
    roughness: mix(own.roughness, other.roughness, share),
    occlusion: mix(own.occlusion, other.occlusion, share),
  };
}

export function generatedBark(mapping: BarkMapping, barkColor: Texture2D, barkPacked: Texture2D): BarkSample {
  let own = ofGenerated(sample(barkColor, mapping.uv), sample(barkPacked, mapping.uv));
  if (isTorn(mapping)) own = generatedAt(mapping.uv, mapping, barkColor, barkPacked);
  if (mapping.overlap <= 0) return own;
  return joined(own, generatedAt(mapping.otherUv, mapping, barkColor, barkPacked), mapping.overlap);
}

export function scannedBark(
  mapping: BarkMapping,
  barkColor: Texture2D,
  barkNormal: Texture2D,
  barkPacked: Texture2D,
): BarkSample {
  let own = ofScanned(sample(barkColor, mapping.uv), sample(barkNormal, mapping.uv), sample(barkPacked, mapping.uv));
  if (isTorn(mapping)) own = scannedAt(mapping.uv, mapping, barkColor, barkNormal, barkPacked);
  if (mapping.overlap <= 0) return own;
  return joined(own, scannedAt(mapping.otherUv, mapping, barkColor, barkNormal, barkPacked), mapping.overlap);
}

/** Patches meet at a cut, which saves a second read. */
export function unblendedBark(mapping: BarkMapping): BarkMapping {
  return { ...mapping, overlap: 0 };
}

/** For a material with room for one texture. */
export function flatBark(mapping: BarkMapping, barkColor: Texture2D): BarkSample {
  return {
    albedo: barkRead(barkColor, mapping.uv, mapping).xyz,
    height: 1,
    tilt: vec2(0),
    roughness: 0.85,
    occlusion: 1,
  };
}

function withDetail(bark: BarkSample, mapping: BarkMapping, normals: Texture2D): BarkSample {
  const strength = saturate(2 - (2 * mapping.metresPerPixel) / DETAIL_METRES_PER_PIXEL);
  if (strength <= 0) return bark;
  const perPixelX = mapping.uvPerPixelX.mul(DETAIL_REPEATS);
  const perPixelY = mapping.uvPerPixelY.mul(DETAIL_REPEATS);
  const tilt = sampleGrad(normals, mapping.uv.mul(DETAIL_REPEATS), perPixelX, perPixelY).xy.mul(2).sub(1);
  const pitted = 1 + strength * (0.1 - 0.45 * dot(tilt, tilt));
  return { ...bark, tilt: bark.tilt.add(tilt.mul(vec2(0.45, 0.6)).mul(strength)), albedo: bark.albedo.mul(pitted) };
}

export function generatedBarkDetail(bark: BarkSample, mapping: BarkMapping, barkPacked: Texture2D): BarkSample {
  return withDetail(bark, mapping, barkPacked);
}

export function scannedBarkDetail(bark: BarkSample, mapping: BarkMapping, barkNormal: Texture2D): BarkSample {
  return withDetail(bark, mapping, barkNormal);
}

/** Each tree has its own cast, and long stains that are metres apart: a tile is too small to hold either. */
export function stainedBark(bark: BarkSample, point: LimbPoint): BarkSample {
  const turn = point.along + 2.2 * point.offset.x - 1.4 * point.offset.y;
  const phases = vec3(0.271, 0.366, 0.493)
    .mul(point.seed)
    .add(vec3(0.11 * turn, 0.29 * turn - point.offset.x, 0));
  const waves = abs(fract(phases).sub(0.5)).sub(0.25);
  const shade = 1 + dot(waves, vec3(0.4, 0.25, 0.35));
  const warmth = 0.14 * (waves.y - waves.z);
  return { ...bark, albedo: saturate(bark.albedo.mul(vec3(shade + warmth, shade, shade - warmth))) };
}

/** Widens the highlight by as much as the normal turns within a pixel. Tokuyoshi and Kaplanyan 2019. */
export function antialiasedRoughness(roughness: number, normal: Vec3): number {
  const variance = 0.25 * (dot(dpdx(normal), dpdx(normal)) + dot(dpdy(normal), dpdy(normal)));
  const alpha = roughness * roughness;
  return sqrt(sqrt(saturate(alpha * alpha + min(2 * variance, 0.18))));
}

/** The material's own colour and roughness still multiply the bark's. */
export function barkSurface(surface: Surface, mapping: BarkMapping, bark: BarkSample): Surface {
  const upright = sqrt(max(1 - dot(bark.tilt, bark.tilt), 0.04));
  const tilted = mapping.tangent.mul(bark.tilt.x).add(mapping.bitangent.mul(bark.tilt.y));
  const normal = normalize(mapping.normal.mul(upright).add(tilted));
  const glancing = 1 - min(abs(dot(surface.smoothNormal, surface.view)), 1);
  return {
    ...surface,
    normal,
    albedo: surface.albedo.mul(bark.albedo),
    roughness: antialiasedRoughness(surface.roughness * bark.roughness, normal),
    metalness: 0,
    specular: surface.specular * mix(1, GLANCING_SPECULAR, glancing * (2 - glancing)),
    occlusion: surface.occlusion * bark.occlusion,
  };
}

function bareSurface(surface: Surface): Surface {
  return { ...surface, albedo: vec3(1), roughness: 1 };
}

/** In a material that covers foliage too, the bark takes the place of the wood's own maps. */
export function barkBesideFoliage(surface: Surface, mapping: BarkMapping, bark: BarkSample): Surface {
  const wood = barkSurface(bareSurface(surface), mapping, bark);
  if (surface.foliage > 0.5) return surface;
  return wood;
}
