/** The ways of reading a moss tile. Each gives a `MossDetail`, and reads nothing where nothing grows. */
import { abs, cross, dot, dpdx, dpdy, inverseSqrt, max, mix, sampleGrad, saturate, vec2, vec3, vec4 } from '../gpu.ts';
import type { Texture2D, Vec2, Vec3, Vec4 } from '../gpu.ts';
import { intoMossFrame, type MossFrame } from './frame.ts';
import type { MossSite } from './mask.ts';
import type { Surface, Vertex } from '../stages.ts';

export const MOSS_TILE_METRES = 0.5;
/** The tiles' mean texel. */
export const MOSS_MEAN_HEIGHT = 0.57;
export const MOSS_MEAN_LIGHT = 0.4;
/** From the foot of a mound to its top, in tiles. */
const MOUND_DEPTH = 0.05;

export interface MossDetail {
  /** Added to the normal, in the frame's axes. */
  lean: Vec3;
  height: number;
  light: number;
}

function mossFromTexel(texel: Vec4, alongU: Vec3, alongV: Vec3): MossDetail {
  const slope = texel.xy.sub(0.5).mul(2.4);
  return { lean: alongU.mul(slope.x).add(alongV.mul(slope.y)), height: texel.z, light: texel.w };
}

/** `axis` is one of the frame's. V runs up the two upright planes, so that fronds hang. */
function mossAlongU(axis: Vec3): Vec3 {
  return vec3(1 - axis.x, 0, axis.x);
}

function mossAlongV(axis: Vec3): Vec3 {
  return vec3(0, 1 - axis.y, axis.y);
}

function mossProject(point: Vec3, axis: Vec3): Vec2 {
  return vec2(dot(point, mossAlongU(axis)), dot(point, mossAlongV(axis))).div(MOSS_TILE_METRES);
}

function mossOnPlane(tile: Texture2D, point: Vec3, perPixelX: Vec3, perPixelY: Vec3, axis: Vec3): MossDetail {
  const texel = sampleGrad(tile, mossProject(point, axis), mossProject(perPixelX, axis), mossProject(perPixelY, axis));
  return mossFromTexel(texel, mossAlongU(axis), mossAlongV(axis));
}

function mossLargestAxis(weights: Vec3): Vec3 {
  const level = weights.x > weights.z ? vec3(1, 0, 0) : vec3(0, 0, 1);
  return weights.y > max(weights.x, weights.z) ? vec3(0, 1, 0) : level;
}

/** With no texture to spare. */
export function mossPlain(site: MossSite): MossDetail {
  const lumps = site.fine.x * site.fine.y;
  return { lean: site.fine.mul(0.2), height: MOSS_MEAN_HEIGHT + 0.1 * lumps, light: MOSS_MEAN_LIGHT + 0.1 * lumps };
}

/** Triplanar in one read: the nearest plane wins, along a ragged line. */
export function mossNearestPlane(surface: Surface, frame: MossFrame, site: MossSite, tile: Texture2D): MossDetail {
  if (site.near <= 0) return mossPlain(site);
  const axis = mossLargestAxis(abs(intoMossFrame(frame, surface.smoothNormal)).add(site.fine.mul(0.08)));
  return mossOnPlane(tile, frame.metres.add(site.bend), frame.perPixelX, frame.perPixelY, axis);
}

/** Triplanar with parallax. Where two planes meet, the higher mounds grow over the lower. */
export function mossDeepPlanes(surface: Surface, frame: MossFrame, site: MossSite, tile: Texture2D): MossDetail {
  const perPixelX = frame.perPixelX;
  const perPixelY = frame.perPixelY;
  if (site.near <= 0) return mossPlain(site);
  const weights = abs(intoMossFrame(frame, surface.smoothNormal));
  const axis = mossLargestAxis(weights);
  const nextAxis = mossLargestAxis(weights.sub(axis.mul(2)));
  const flat = frame.metres.add(site.bend);

  // A blurred read finds the mound, so that single shoots are moved and not torn.
  const blur = 0.012 * inverseSqrt(max(dot(perPixelX, perPixelX), dot(perPixelY, perPixelY)) + 1e-12);
  const mound = mossOnPlane(tile, flat, perPixelX.mul(max(blur, 1)), perPixelY.mul(max(blur, 1)), axis).height;
  const facing = dot(surface.view, surface.smoothNormal);
  const sideways = intoMossFrame(frame, surface.view.sub(surface.smoothNormal.mul(facing))).div(abs(facing) + 0.5);
  const point = flat.add(sideways.mul((mound - MOSS_MEAN_HEIGHT) * MOUND_DEPTH * MOSS_TILE_METRES * 1.5));

  const first = mossOnPlane(tile, point, perPixelX, perPixelY, axis);
  const lead = dot(weights, axis.sub(nextAxis)) * 4;
  if (lead >= 0.6) return first;
  const second = mossOnPlane(tile, point, perPixelX, perPixelY, nextAxis);
  const share = saturate(0.5 + 8 * (second.height - first.height - lead));
  return {
    lean: mix(first.lean, second.lean, share),
    height: mix(first.height, second.height, share),
    light: mix(first.light, second.light, share),
  };
}

export function mossPassUvs(vertex: Vertex, tilesPerUv: Vec2): Vertex {
  return { ...vertex, varyingB: vec4(vertex.uv.mul(tilesPerUv), vertex.varyingB.zw) };
}

/** On the mesh's UVs, with a tangent frame from their derivatives. Schüler 2013. */
export function mossOnUvs(surface: Surface, frame: MossFrame, site: MossSite, tile: Texture2D): MossDetail {
  const uv = surface.varyingB.xy;
  const uvPerPixelX = dpdx(uv);
  const uvPerPixelY = dpdy(uv);
  const alongU = mossGradient(surface, uvPerPixelX.x, uvPerPixelY.x);
  const alongV = mossGradient(surface, uvPerPixelX.y, uvPerPixelY.y);
  if (site.near <= 0) return mossPlain(site);
  const scale = inverseSqrt(max(dot(alongU, alongU), dot(alongV, alongV)) + 1e-12);
  return mossFromTexel(
    sampleGrad(tile, uv, uvPerPixelX, uvPerPixelY),
    intoMossFrame(frame, alongU.mul(scale)),
    intoMossFrame(frame, alongV.mul(scale)),
  );
}

/** A value's change a metre over the surface, from its change a pixel. */
export function mossGradient(surface: Surface, perPixelX: number, perPixelY: number): Vec3 {
  const acrossY = cross(surface.stepY, surface.smoothNormal);
  const acrossX = cross(surface.smoothNormal, surface.stepX);
  const area = dot(surface.stepX, acrossY);
  return acrossY
    .mul(perPixelX)
    .add(acrossX.mul(perPixelY))
    .mul(area / (area * area + 1e-24));
}
