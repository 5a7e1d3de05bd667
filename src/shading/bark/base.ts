/** A texture made for one trunk's foot, on the mesh's own UVs, that gives way to the tile further up. */
import { surfaceDirection, type BarkMapping, type LimbPoint } from './mapping.ts';
import type { BarkSample } from './bark.ts';
import { clamp, dot, dpdx, dpdy, floor, fract, mix, sample, saturate, vec2, vec4, type Texture2D } from '../gpu.ts';
import type { Surface, Vertex } from '../stages.ts';

/** Clearances from minus half of this to half of it fit in the seed's fraction. */
const CLEARANCE_RANGE = 256;

/** The UVs need two varyings, so a joint's clearance moves in with the seed and its lean is dropped. */
export function barkBaseVertex(vertex: Vertex): Vertex {
  const fraction = clamp(vertex.varyingB.x / CLEARANCE_RANGE + 0.5, 0.01, 0.99);
  return {
    ...vertex,
    varyingA: vertex.varyingA.add(vec4(0, 0, 0, fraction)),
    varyingB: vec4(vertex.uv, vertex.varyingB.zw),
  };
}

export function limbPointWithBase(surface: Surface): LimbPoint {
  const a = surface.varyingA;
  return { offset: a.xy, along: a.z, seed: floor(a.w), clearance: (fract(a.w) - 0.5) * CLEARANCE_RANGE, lean: 0 };
}

/** Over the top third of the base, the tile's ridges show first. */
function baseShare(bark: BarkSample, point: LimbPoint, baseMetres: number): number {
  return saturate(6 * (1 - point.along / baseMetres) - bark.height);
}

export function barkBaseColor(
  bark: BarkSample,
  surface: Surface,
  point: LimbPoint,
  barkBaseMetres: number,
  barkBase: Texture2D,
): BarkSample {
  const albedo = sample(barkBase, surface.varyingB.xy).xyz;
  return { ...bark, albedo: mix(bark.albedo, albedo, baseShare(bark, point, barkBaseMetres)) };
}

export function barkBaseRelief(
  bark: BarkSample,
  surface: Surface,
  point: LimbPoint,
  mapping: BarkMapping,
  barkBaseMetres: number,
  barkBaseNormal: Texture2D,
): BarkSample {
  const uv = surface.varyingB.xy;
  const tilt = sample(barkBaseNormal, uv).xy.mul(2).sub(1);
  const stepX = surface.stepX;
  const stepY = surface.stepY;
  const right = surfaceDirection(vec2(dpdx(uv.x), dpdy(uv.x)), stepX, stepY, surface.smoothNormal);
  const down = surfaceDirection(vec2(dpdx(uv.y), dpdy(uv.y)), stepX, stepY, surface.smoothNormal);
  const tilted = right.mul(tilt.x).sub(down.mul(tilt.y));
  const share = baseShare(bark, point, barkBaseMetres);
  return {
    ...bark,
    tilt: mix(bark.tilt, vec2(dot(tilted, mapping.tangent), dot(tilted, mapping.bitangent)), share),
    occlusion: mix(bark.occlusion, 1, share),
  };
}
