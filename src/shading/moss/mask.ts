/** Where moss and lichen grow. */
import type { BarkSample } from '../bark/bark.ts';
import { luminance } from '../brdf/convert.ts';
import { abs, clamp, dot, length, max, min, mix, sampleLevel, saturate, sin, vec2, vec3, vec4 } from '../gpu.ts';
import type { Texture2D, Vec3, Vec4 } from '../gpu.ts';
import type { Surface, Vertex } from '../stages.ts';
import type { MossFrame } from './frame.ts';
import type { MossHabit } from './habit.ts';

/** The mask before its finest detail, which needs a texture. */
export interface MossSite {
  /** Added to the place where the tile is read, so that its repeats do not line up. */
  bend: Vec3;
  /** At most 1. Edges soften on wide patches, and with distance. */
  sharpness: number;
  /** Three unrelated noises of about −1..1, with patches a metre, a span and a finger across. */
  broad: Vec3;
  middle: Vec3;
  fine: Vec3;
  /** Moss stands where this, times the detail, passes 1. */
  growth: number;
  /** The same for lichen. */
  lichen: number;
  /** The detail is worth reading. */
  near: number;
}

export interface MossHollow {
  /** The share by which growth is raised here. Negative on a ridge. */
  depth: number;
}

/** Below this, no detail can lift a site to a stain. */
const BARREN = 0.4;

export function mossWorldPoint(vertex: Vertex): Vec3 {
  const local = vertex.localPosition;
  return vertex.origin.add(vertex.axisX.mul(local.x)).add(vertex.axisY.mul(local.y)).add(vertex.axisZ.mul(local.z));
}

/**
 * Height above the tree's own root, and how much more or less than others this tree bears. `roots` is the map of
 * src/features/moss/root-map.ts, and `rootFrame` holds its corner's X and Z, 1 ÷ its side, and its datum's height.
 */
export function mossAboveRoot(vertex: Vertex, roots: Texture2D, rootFrame: Vec4, habit: MossHabit): Vertex {
  const point = mossWorldPoint(vertex).mul(habit.metresPerUnit);
  const uv = point.xz.sub(rootFrame.xy).mul(rootFrame.z);
  const root = sampleLevel(roots, uv, 0);
  const mapped = max(abs(uv.x - 0.5), abs(uv.y - 0.5)) < 0.5;
  const height = point.y - (mapped ? rootFrame.w + root.x + root.y : vertex.origin.y * habit.metresPerUnit);
  return { ...vertex, varyingB: vec4(vertex.varyingB.x, vertex.varyingB.y, height, mapped ? root.z : 0) };
}

/** The same with no texture, for a mesh whose origin is its root. */
export function mossAboveOrigin(vertex: Vertex, habit: MossHabit): Vertex {
  const height = (mossWorldPoint(vertex).y - vertex.origin.y) * habit.metresPerUnit;
  const luck = 0.2 * sin(dot(vertex.origin, vec3(12.9, 0, 7.3)));
  return { ...vertex, varyingB: vec4(vertex.varyingB.x, vertex.varyingB.y, height, luck) };
}

/** Most on top, least underneath, and on upright faces more towards the rain. */
export function mossFacing(normal: Vec3, rainSide: Vec3): number {
  return saturate(0.61 + 0.52 * normal.y + 0.14 * dot(normal, rainSide));
}

/** Damp rises from the root. Level faces hold rain at any height. */
export function mossBand(height: number, normalUp: number, bandMetres: number, aloft: number): number {
  const rise = max(height, 0) / bandMetres;
  const skirt = saturate(1 - 4 * rise);
  return (
    mix(mix(aloft, 1, 0.45 * saturate(normalUp)), 1, 1 / (1 + rise * rise)) + 0.55 * skirt * skirt * (1 - abs(normalUp))
  );
}

/** Three crossing waves, bent by a coarser set. It has no lattice and no repeat, and costs three sines. */
function mossWaves(point: Vec3, bend: Vec3): Vec3 {
  return sin(point.add(point.yzx.mul(vec3(0.61, -0.37, -0.83))).add(bend));
}

/** Any material's crevices: where it is occluded, and where its colour map is darker than usual. */
export function mossHollow(surface: Surface, habit: MossHabit): MossHollow {
  const darker = habit.inverseLuminance > 0 ? saturate(1.5 - luminance(surface.albedo) * habit.inverseLuminance) : 0.5;
  return { depth: 0.55 * (1 - surface.occlusion) + 0.45 * (darker - 0.5) };
}

/** Our own bark knows its height. */
export function mossFurrow(bark: BarkSample): MossHollow {
  return { depth: 0.25 * (1 - bark.occlusion) + clamp(1.3 * (0.48 - bark.height), -0.16, 0.45) };
}

export function mossSite(surface: Surface, frame: MossFrame, hollow: MossHollow, habit: MossHabit): MossSite {
  // Water runs down, so patches are taller than they are wide.
  const perMetre = vec3(1, 0.6, 1).div(habit.patchMetres);
  const point = frame.metres.mul(perMetre);
  // Unbent, the broad waves would show as rows over a wide floor.
  const drift = mossWaves(point.zxy.mul(vec3(0.37, 0.53, 0.71)), vec3(0));
  const broad = mossWaves(point.mul(vec3(2.3, 1.9, 1.7)), drift.mul(2.2));
  const middle = mossWaves(point.zxy.mul(vec3(7.1, 6.1, 8.3)), broad.mul(2.3));
  // Waves that a pixel cannot hold would shimmer.
  const perPixel = length(abs(frame.perPixelX).add(abs(frame.perPixelY)).mul(perMetre));
  const held = saturate(vec2(1.4).sub(vec2(6, 16).mul(perPixel)));
  // One size of wave alone would make spots like a leopard's.
  const clumps = mossWaves(point.yzx.mul(vec3(23, 17, 13)), middle.mul(2.1).add(broad.yzx.mul(4)));
  const tufts = mossWaves(point.mul(vec3(47, 71, 59)), clumps.mul(2.4).add(middle.zxy.mul(5)));
  const fine = clumps.mul(0.5 * held.x).add(tufts.mul(0.6 * held.y));
  const patches = 0.17 * dot(broad, broad.yzx.add(0.5)) + 0.16 * dot(middle, middle.yzx) + 0.11 * dot(fine, fine.yzx);

  const crevice = hollow.depth;
  const normal = mix(surface.smoothNormal, surface.normal, 0.35);
  const tree = 1 + surface.varyingB.w;
  const band = mossBand(surface.varyingB.z, surface.smoothNormal.y, habit.bandMetres * tree, habit.aloft);
  const shade = 1.3 - 0.3 * surface.openSky;
  const favour = habit.vigor * mossFacing(normal, habit.rainSide) * band * mix(1, tree, 0.5) * shade;
  // Even the best place keeps some bare wood, or a stump would be a green lump.
  const growth = min(favour, 0.8 + 0.22 * favour) * (1 + patches + crevice);

  // Lichen takes what moss leaves: ridges, and the dry side. It needs something upright to stand on.
  const colonies = 0.13 * dot(fine, fine.zxy.add(0.8)) + 0.13 * (middle.y + middle.z * broad.x - broad.z);
  const lichen = habit.lichen * (0.56 + colonies - 0.7 * crevice) * saturate(0.6 + surface.varyingB.z);
  const bend = broad.yzx.mul(0.085).add(middle.mul(0.009)).mul(habit.patchMetres);
  const sharpness = 1 / (habit.patchMetres + 14 * perPixel);
  return {
    bend,
    sharpness,
    broad,
    middle,
    fine,
    growth,
    lichen,
    near: max(growth - BARREN, lichen - 0.55),
  };
}

/** For a material that covers both trunk and foliage: nothing grows on the foliage. */
export function mossSpareFoliage(site: MossSite, surface: Surface): MossSite {
  const wood = 1 - surface.foliage;
  return { ...site, growth: site.growth * wood, lichen: site.lichen * wood, near: site.near * wood };
}
