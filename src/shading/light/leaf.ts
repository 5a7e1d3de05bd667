/** Thin surfaces that pass light on. */
import {
  abs,
  cross,
  dot,
  dpdx,
  dpdy,
  exp,
  fract,
  length,
  log2,
  max,
  min,
  mix,
  normalize,
  saturate,
  smoothstep,
  vec3,
  vec4,
  type Vec2,
  type Vec3,
  type Vec4,
} from '../gpu.ts';
import { pixelNoise } from '../random.ts';
import type { Ambient, Cutout, Lamp, Sunlight, Surface, Vertex, World } from '../stages.ts';

export interface Leaf {
  /** Transmittance is this × the base colour, plus `plain`. */
  tinted: Vec3;
  /** What is left of the base colour for the front. */
  reflected: number;
  plain: Vec3;
  /** How far past the terminator the sun reaches, as a cosine. 0 is Lambert. */
  wrap: number;
  /** The share of transmitted light that carries on towards the eye, were the leaf of no thickness. */
  forward: number;
  /** Scattering lengths, face on. */
  thickness: number;
  /** 1 where the material also covers wood, and `Surface.foliage` tells the two apart. */
  withWood: number;
}

/** Sends out as much light as Lambert over all normals: hence the square. */
export function wrappedCosine(nDotL: number, wrap: number): number {
  return max(nDotL + wrap, 0) / ((1 + wrap) * (1 + wrap));
}

/**
 * Turns a card's normal to the side that is seen, whichever way its triangles wind. A normal that lies in the card,
 * as artists give grass, turns up.
 */
export function faceViewer(surface: Surface): Surface {
  const face = cross(surface.stepX, surface.stepY);
  const lean = dot(surface.smoothNormal, face) * (dot(face, surface.view) < 0 ? -1 : 1);
  const side = lean + 0.3 * length(face) * surface.smoothNormal.y < 0 ? -1 : 1;
  return { ...surface, smoothNormal: surface.smoothNormal.mul(side), normal: surface.normal.mul(side) };
}

/** For a program that has no varying to carry `foliage`: what is green is taken for leaf. */
export function guessFoliage(surface: Surface): Surface {
  const albedo = surface.albedo;
  return { ...surface, foliage: smoothstep(0, 0.15, (albedo.y - max(albedo.x, albedo.z)) / (albedo.y + 1e-4)) };
}

function leafShare(surface: Surface, leaf: Leaf): number {
  return mix(1, surface.foliage, leaf.withWood);
}

export function leafSurface(surface: Surface, leaf: Leaf): Surface {
  const albedo = surface.albedo.mul(mix(1, leaf.reflected, leafShare(surface, leaf)));
  const passed = surface.albedo.mul(leaf.tinted).add(leaf.plain).mul(leafShare(surface, leaf));
  return { ...surface, albedo, transmittance: min(passed, vec3(1).sub(albedo)).mul(1 - surface.metalness) };
}

/** BRDF × cosine to add to a Lambert front: the wrap, and what comes through from behind. */
export function leafLobes(surface: Surface, leaf: Leaf, toLight: Vec3): Vec3 {
  const nDotL = dot(surface.normal, toLight);
  const front = wrappedCosine(nDotL, leaf.wrap) - max(nDotL, 0);
  // A slanting ray crosses more leaf, and leaves it more diffused.
  const forward = leaf.forward * exp(-leaf.thickness / max(-nDotL, 0.1));
  // A cosine lobe of power 6, normalised against Lambert by (6 + 2) / 2.
  const along = saturate(-dot(surface.view, toLight));
  const cubed = along * along * along;
  const lobe = 4 * cubed * cubed;
  const back = wrappedCosine(-nDotL, leaf.wrap) * mix(1, lobe, forward);
  return surface.albedo
    .mul((front * (1 - surface.metalness) * leafShare(surface, leaf)) / Math.PI)
    .add(surface.transmittance.mul(back / Math.PI));
}

export function leafSunlight(sun: Sunlight, surface: Surface, world: World, leaf: Leaf): Sunlight {
  return { ...sun, lobes: sun.lobes.add(leafLobes(surface, leaf, world.toSun)) };
}

export function leafLamp(lamp: Lamp, surface: Surface): Lamp {
  const back = max(-dot(surface.normal, lamp.toLight), 0) / Math.PI;
  return { ...lamp, lobes: lamp.lobes.add(surface.transmittance.mul(back)) };
}

export function leafAmbient(ambient: Ambient, surface: Surface): Ambient {
  return { ...ambient, added: ambient.added.add(surface.transmittance.mul(ambient.behind)) };
}

function worldNormal(vertex: Vertex): Vec3 {
  const local = vertex.localNormal;
  return normalize(vertex.axisX.mul(local.x).add(vertex.axisY.mul(local.y)).add(vertex.axisZ.mul(local.z)).add(1e-9));
}

/** Lets a surface step that needs only a place and a normal run at the vertices. */
export function surfaceAtVertex(vertex: Vertex, surface: Surface): Surface {
  return { ...surface, position: vertex.position, smoothNormal: worldNormal(vertex) };
}

/** Reads the shadow map from the sunny side of the leaf, so that its own front does not shade its back. */
export function clearOwnShadow(
  vertex: Vertex,
  world: World,
  shadowTexelSize: number,
  shadowNormalBias: number,
): Vertex {
  const normal = worldNormal(vertex);
  const nDotL = dot(normal, world.toSun);
  // The filter reaches about a texel sideways, which on a slanting leaf is also that far into it.
  const lift = abs(shadowNormalBias) + shadowTexelSize * (1 - nDotL * nDotL);
  return { ...vertex, shadowOffset: normal.mul(nDotL < 0 ? -lift : lift).add(world.toSun.mul(shadowTexelSize * 0.5)) };
}

export interface AlphaMips {
  /**
   * A level's gain is what alpha is multiplied by to pass the cutoff as often as level 0 does. These are its rises
   * from each level to the next, up to level 4 and then up to 8.
   */
  nearRises: Vec4;
  farRises: Vec4;
  texels: Vec2;
  /** 1 ÷ anisotropy². */
  narrowing: number;
  /** From here a whole card is a few texels, with too few values for any gain to work, so it is dithered. */
  ditherLevel: number;
  cutoff: number;
}

/** Keeps a cut-out's coverage as its mips average it away. After Castaño 2010, but at run time. */
export function keepCoverage(cutout: Cutout, mips: AlphaMips): Cutout {
  const texel = cutout.uv.mul(mips.texels);
  const across = dot(dpdx(texel), dpdx(texel));
  const down = dot(dpdy(texel), dpdy(texel));
  const level = 0.5 * log2(max(max(min(across, down), max(across, down) * mips.narrowing), 1));
  const near = saturate(vec4(level).sub(vec4(0, 1, 2, 3)));
  const far = saturate(vec4(level).sub(vec4(4, 5, 6, 7)));
  const gain = 1 + dot(near, mips.nearRises) + dot(far, mips.farRises);
  // Cards at different angles must not all drop the same pixels, or their layers would not add up.
  const noise = fract(pixelNoise(cutout.pixel) + 16 * level);
  const dithered = mips.cutoff / max(noise, 1e-3);
  return { ...cutout, gain: mix(gain, dithered, saturate(level - mips.ditherLevel)) };
}
