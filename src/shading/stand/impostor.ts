/** A far plant as one strip that faces the eye, relit from the normals and self-shade that were drawn into its atlases. */
import {
  abs,
  acos,
  atan2,
  clamp,
  cos,
  cross,
  dot,
  dpdy,
  exp2,
  floor,
  fract,
  length,
  log2,
  max,
  mix,
  normalize,
  sampleGrad,
  saturate,
  sin,
  smoothstep,
  sqrt,
  step,
  dpdx,
  vec2,
  vec3,
  vec4,
  type Texture2D,
  type Vec2,
  type Vec3,
  type Vec4,
} from '../gpu.ts';
import { hashCell } from '../random.ts';
import type { Ambient, Cutout, Sunlight, Surface, Vertex, World } from '../stages.ts';

/** Views in each ring, and the elevation between rings. */
export const IMPOSTOR_VIEWS = 8;
export const IMPOSTOR_RING_RADIANS = 0.6;
/** The share of the angle between two views over which one dissolves into the next. */
const DISSOLVE = 0.2;

export interface ImpostorRing {
  heights: Vec4;
  halfWidths: Vec4;
  depths: Vec4;
  vs: Vec4;
}

export interface ImpostorLayout {
  eye: Vec3;
  halfWidth: number;
  texels: Vec2;
  /** −1 if the plant is the mirror image of the one that was drawn. */
  mirror: number;
  middle: number;
}

/** What the plant's own leaves do with light, as in `Leaf`. */
export interface ImpostorLeaf {
  tinted: Vec3;
  reflected: number;
  plain: Vec3;
  roughness: number;
}

export interface ImpostorTexel {
  albedo: Vec3;
  /** Across and up the view. */
  normal: Vec2;
  /** 1 on average. */
  shade: number;
  leaf: number;
  /** 1 where it is drawn. */
  drawn: number;
  /** From 0 to 1, as a pixel comes to hold many leaves. */
  blur: number;
}

function rungOf(ring: ImpostorRing, rung: Vec4): Vec4 {
  return vec4(dot(ring.heights, rung), dot(ring.halfWidths, rung), dot(ring.depths, rung), dot(ring.vs, rung));
}

/** The strip's X is −1 or 1, and its Y counts its rungs. */
export function placeImpostor(
  vertex: Vertex,
  layout: ImpostorLayout,
  low: ImpostorRing,
  middle: ImpostorRing,
  high: ImpostorRing,
): Vertex {
  const axisX = vertex.axisX.mul(layout.mirror);
  const toEye = layout.eye.sub(vertex.origin);
  const local = vec3(
    dot(toEye, axisX) / dot(axisX, axisX),
    dot(toEye, vertex.axisY) / dot(vertex.axisY, vertex.axisY) - layout.middle,
    dot(toEye, vertex.axisZ) / dot(vertex.axisZ, vertex.axisZ),
  );
  const azimuth = atan2(local.x, local.z + 1e-6);
  const ring = clamp(floor(atan2(local.y, length(local.xz) + 1e-6) / IMPOSTOR_RING_RADIANS + 0.5), 0, 2);
  const which = saturate(vec4(1).sub(abs(vec4(0, 1, 2, 3).sub(vertex.localPosition.y))));
  const rung = mix(
    mix(rungOf(low, which), rungOf(middle, which), saturate(ring)),
    rungOf(high, which),
    saturate(ring - 1),
  );

  const rise = sin(ring * IMPOSTOR_RING_RADIANS);
  const level = cos(ring * IMPOSTOR_RING_RADIANS);
  const across = vertex.localPosition.x * rung.y;
  const out = rung.z * level - rung.x * rise;
  const placed = axisX
    .mul(across * cos(azimuth) + out * sin(azimuth))
    .add(vertex.axisY.mul(rung.x * level + rung.z * rise))
    .add(vertex.axisZ.mul(out * cos(azimuth) - across * sin(azimuth)));
  const unplaced = vertex.axisX.mul(vertex.localPosition.x).add(vertex.axisY.mul(vertex.localPosition.y));
  const view = (azimuth / (2 * Math.PI) + 1) * IMPOSTOR_VIEWS;
  const seed = floor(64 * fract(0.37 * vertex.origin.x + 0.61 * vertex.origin.z)) + 0.5;
  return {
    ...vertex,
    offset: vertex.offset.add(placed.sub(unplaced)),
    varyingA: vec4(0.5 + (0.5 * across) / layout.halfWidth, rung.w, view, seed),
  };
}

/** Alpha is compared with noise that is fixed to the plant, which keeps its coverage at any distance. Wyman and McGuire 2017. */
export function readImpostor(
  cutout: Cutout,
  layout: ImpostorLayout,
  colors: Texture2D,
  surfaces: Texture2D,
): ImpostorTexel {
  const inView = vec2(cutout.varyingA.x / IMPOSTOR_VIEWS, cutout.varyingA.y);
  const acrossPixel = dpdx(inView);
  const downPixel = dpdy(inView);
  const level = log2(max(max(length(acrossPixel.mul(layout.texels)), length(downPixel.mul(layout.texels))), 1e-6));
  const grain = exp2(floor(max(level, -1) + 0.5));
  const noise = hashCell(vec3(floor(inView.mul(layout.texels).div(grain)), floor(cutout.varyingA.w)));
  const view = floor(cutout.varyingA.z + 0.5 + DISSOLVE * (noise.y - 0.5));
  const uv = vec2(inView.x + fract(view / IMPOSTOR_VIEWS), inView.y);
  const color = sampleGrad(colors, uv, acrossPixel, downPixel);
  const coverage = max(color.w, 1e-3);
  const surface = sampleGrad(surfaces, uv, acrossPixel, downPixel).div(coverage);
  return {
    albedo: saturate(color.xyz.div(coverage)),
    normal: saturate(surface.xy).mul(2).sub(1),
    shade: 2 * saturate(surface.z),
    leaf: saturate(surface.w),
    drawn: step(mix(0.5, noise.x, mix(0.6, 0.98, smoothstep(-1, 1, level))), color.w),
    blur: mix(0.5, 1, smoothstep(0, 2, level)),
  };
}

export function cutImpostor(cutout: Cutout, texel: ImpostorTexel): Cutout {
  return { ...cutout, gain: cutout.gain * texel.drawn };
}

export function impostorSurface(
  surface: Surface,
  texel: ImpostorTexel,
  layout: ImpostorLayout,
  leaf: ImpostorLeaf,
): Surface {
  const right = normalize(vec3(surface.view.z + 1e-6, 0, -surface.view.x));
  const facing = sqrt(max(1 - dot(texel.normal, texel.normal), 0.01));
  const normal = normalize(
    right
      .mul(texel.normal.x * layout.mirror)
      .add(cross(surface.view, right).mul(texel.normal.y))
      .add(surface.view.mul(facing)),
  );
  return {
    ...surface,
    albedo: texel.albedo,
    normal,
    smoothNormal: normal,
    roughness: mix(0.9, leaf.roughness, texel.leaf),
  };
}

export function impostorAmbient(ambient: Ambient, texel: ImpostorTexel): Ambient {
  return { ...ambient, front: ambient.front.mul(texel.shade), behind: ambient.behind.mul(texel.shade) };
}

/** After the leaf shading, if there is any: wood passes no light, and leaves pass what the plant's own do. */
export function impostorLeaves(surface: Surface, texel: ImpostorTexel, leaf: ImpostorLeaf): Surface {
  const share = texel.leaf * step(1e-6, surface.transmittance.y);
  return {
    ...surface,
    albedo: texel.albedo.mul(mix(1, leaf.reflected, share)),
    transmittance: texel.albedo.mul(leaf.tinted).add(leaf.plain).mul(share),
  };
}

/** BRDF × cosine of the leaves that are seen in a heap of them at random angles. Ross 1981, for bi-Lambertian leaves. */
export function leafHeap(albedo: Vec3, transmittance: Vec3, cosScattering: number): Vec3 {
  const cosine = clamp(cosScattering, -1, 1);
  const angle = acos(cosine);
  const shared = (sin(angle) - angle * cosine) / (3 * Math.PI);
  return albedo
    .mul(shared)
    .add(transmittance.mul(shared + cosine / 3))
    .mul(2 / Math.PI);
}

/** The mean cosine of the sun over the side of an upright stem that is seen. */
function stemCosine(view: Vec3, toSun: Vec3): number {
  const level = length(toSun.xz);
  const cosine = clamp(-dot(view.xz, toSun.xz) / (length(view.xz) * level + 1e-6), -1, 1);
  const angle = acos(cosine);
  return (level * (sin(angle) - angle * cosine)) / 4;
}

/** The mean normal of many leaves, or of a whole stem, faces the eye, and would light them as one wall. */
export function impostorSunlight(sun: Sunlight, surface: Surface, world: World, texel: ImpostorTexel): Sunlight {
  const stock = surface.albedo.mul(max(dot(surface.normal, world.toSun), 0) / Math.PI);
  const heap = leafHeap(surface.albedo, surface.transmittance, -dot(surface.view, world.toSun));
  const stem = surface.albedo.mul(stemCosine(surface.view, world.toSun) / Math.PI);
  return {
    ...sun,
    lobes: mix(sun.lobes.mul(texel.leaf), mix(stem, heap, texel.leaf).sub(stock), texel.blur),
    visibility: sun.visibility * texel.shade,
  };
}
