/**
 * Reads a bark's textures, and makes a surface of them. A generated set has two textures (`TextureSet`) and a scan has
 * three (`ScanTier`), so each step that reads has a thin form for either.
 */
import type { BarkMapping, LimbPoint } from './bark-mapping.ts';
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
  sin,
  sqrt,
  vec2,
  vec3,
  vec4,
  type Texture2D,
  type Vec2,
  type Vec4,
  type Vec3,
} from './gpu.ts';
import type { Surface } from './stages.ts';

/** The detail layer is the tile again, this much smaller. */
const DETAIL_REPEATS = 5.3;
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

function generatedAt(uv: Vec2, mapping: BarkMapping, color: Texture2D, packed: Texture2D): BarkSample {
  const first = barkRead(color, uv, mapping);
  const second = barkRead(packed, uv, mapping);
  return {
    albedo: first.xyz,
    height: first.w,
    tilt: second.xy.mul(2).sub(1),
    roughness: second.z,
    occlusion: second.w,
  };
}

function scannedAt(uv: Vec2, mapping: BarkMapping, color: Texture2D, normal: Texture2D, packed: Texture2D): BarkSample {
  const rest = barkRead(packed, uv, mapping);
  const tilt = barkRead(normal, uv, mapping).xy.mul(2).sub(1);
  return { albedo: barkRead(color, uv, mapping).xyz, height: rest.z, tilt, roughness: rest.y, occlusion: rest.x };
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
  const own = generatedAt(mapping.uv, mapping, barkColor, barkPacked);
  if (mapping.overlap <= 0) return own;
  return joined(own, generatedAt(mapping.otherUv, mapping, barkColor, barkPacked), mapping.overlap);
}

export function scannedBark(
  mapping: BarkMapping,
  barkColor: Texture2D,
  barkNormal: Texture2D,
  barkPacked: Texture2D,
): BarkSample {
  const own = scannedAt(mapping.uv, mapping, barkColor, barkNormal, barkPacked);
  if (mapping.overlap <= 0) return own;
  return joined(own, scannedAt(mapping.otherUv, mapping, barkColor, barkNormal, barkPacked), mapping.overlap);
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
  // Turned a quarter, so that it crosses the furrows and is not taken for more of them.
  const perPixelX = mapping.uvPerPixelX.yx.mul(DETAIL_REPEATS);
  const perPixelY = mapping.uvPerPixelY.yx.mul(DETAIL_REPEATS);
  const tilt = sampleGrad(normals, mapping.uv.yx.mul(DETAIL_REPEATS), perPixelX, perPixelY).xy.yx.mul(2).sub(1);
  const pitted = 1 + strength * (0.1 - 0.45 * dot(tilt, tilt));
  return { ...bark, tilt: bark.tilt.add(tilt.mul(vec2(0.55, 0.3)).mul(strength)), albedo: bark.albedo.mul(pitted) };
}

export function generatedBarkDetail(bark: BarkSample, mapping: BarkMapping, barkPacked: Texture2D): BarkSample {
  return withDetail(bark, mapping, barkPacked);
}

export function scannedBarkDetail(bark: BarkSample, mapping: BarkMapping, barkNormal: Texture2D): BarkSample {
  return withDetail(bark, mapping, barkNormal);
}

/** Each tree has its own cast, and long stains that are metres apart: a tile is too small to hold either. */
export function stainedBark(bark: BarkSample, point: LimbPoint): BarkSample {
  const bend = sin(point.along * 0.83 + point.offset.y * 2.9 + point.seed);
  const phases = vec4(0.47, 1.31, 0, 0)
    .mul(point.along)
    .add(vec4(4.3, -2.7, 0, 0).mul(point.offset.x + 0.4 * bend));
  const waves = sin(phases.add(vec4(1.7, 2.3, 3.1, 4.3).mul(point.seed)));
  const shade = 0.9 + dot(waves, vec4(0.08, 0.05, 0.07, 0));
  const warmth = dot(waves, vec4(0, 0.025, 0, 0.025));
  return { ...bark, albedo: saturate(bark.albedo.mul(vec3(1 + warmth, 1, 1 - warmth)).mul(shade / 0.9)) };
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
