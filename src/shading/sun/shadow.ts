/**
 * Reads the sun's cascades. They lie side by side in one depth map, and a second, coarse map holds the nearest and
 * the deepest depth about each cell of it. That stands in for a blocker search, and settles most pixels in one fetch.
 *
 * Sun space has X across the sun's rays and level, Y across them and rising, and Z along them, away from the sun.
 */
import {
  abs,
  clamp,
  cross,
  dot,
  exp,
  inverseSqrt,
  length,
  max,
  min,
  mix,
  sampleCompare,
  sampleLevel,
  saturate,
  smoothstep,
  sqrt,
  vec2,
  vec3,
  vec4,
} from '../gpu.ts';
import type { Texture2D, TextureDepth, Vec2, Vec3, Vec4 } from '../gpu.ts';
import type { Sunlight, Surface } from '../stages.ts';

/** A cascade is this many of its own texels deep: 24 bits then resolve a 64th of one. */
export const DEPTH_TEXELS = 262144;
/** The coarse map holds depth from the middle in units of this many texels, which a half float can hold. */
export const RANGE_UNIT = 4;
/** Texels. The coarse map vouches for no more than this around a point. */
export const WIDEST_RADIUS = 12;
/** The share of a cascade's reach over which it gives way to the next. */
export const CASCADE_BLEND = 0.15;
/** A texel and a bilinear tap blur as much as a disc of this squared radius. */
const OWN_BLUR = 0.5;
/** The bias skips about four texels of a crown, whose leaves stop about a third of the light in each metre. */
const SKIPPED_DEPTH = 1.4;
/** Loops have constant bounds, which Direct3D's compiler may need. A ring has four taps. */
export const MOST_RINGS = 8;
/** The golden share of a quarter turn. */
const RING_TURN = vec2(0.5646349, 0.8253408);

export interface SunFrame {
  axisX: Vec3;
  /** The tangent of the sun's angular radius. */
  spread: number;
  axisY: Vec3;
  axisZ: Vec3;
  /** The world point that is sun space's origin. */
  focus: Vec3;
}

export interface Cascades {
  /** Each one's centre in sun space, and the width of its texels. */
  first: Vec4;
  second: Vec4;
  third: Vec4;
  fourth: Vec4;
  /** From the focus. Unused cascades repeat the last reach. */
  reaches: Vec4;
  count: number;
  texels: number;
  mostTaps: number;
  metresPerUnit: number;
}

export interface Facet {
  /** The triangle's own normal in sun space, on its sunny side. */
  normal: Vec3;
}

export function toSunSpace(frame: SunFrame, offset: Vec3): Vec3 {
  return vec3(dot(offset, frame.axisX), dot(offset, frame.axisY), dot(offset, frame.axisZ));
}

/** Vertex normals will not do: on foliage they are bent on purpose. */
export function readFacet(surface: Surface, frame: SunFrame): Facet {
  const face = toSunSpace(frame, cross(surface.stepX, surface.stepY));
  const scale = inverseSqrt(max(dot(face, face), 1e-30));
  return { normal: face.mul(face.z > 0 ? -scale : scale) };
}

/** Taps for a disc of this radius in texels: enough that their footprints touch, up to a limit. */
export function tapsFor(radius: number, mostTaps: number): number {
  return min(2.8 + 1.2 * radius * radius, mostTaps);
}

/** Four taps, a quarter turn apart. `slope` is the receiver's. */
function tapRing(depths: TextureDepth, at: Vec3, texelUv: Vec2, slope: Vec2, offset: Vec2, radius: number): Vec4 {
  const turned = vec2(-offset.y, offset.x);
  const rise = vec2(dot(slope, offset), dot(slope, turned));
  // Taps follow the receiver's plane where it rises, and stay above a cone, so that hollows do not shade themselves.
  const depth = min(vec4(rise, rise.mul(-1)), vec4(0))
    .sub(radius)
    .div(DEPTH_TEXELS)
    .add(at.z);
  const first = offset.mul(texelUv);
  const second = turned.mul(texelUv);
  return vec4(
    sampleCompare(depths, at.xy.add(first), depth.x),
    sampleCompare(depths, at.xy.add(second), depth.y),
    sampleCompare(depths, at.xy.sub(first), depth.z),
    sampleCompare(depths, at.xy.sub(second), depth.w),
  );
}

/**
 * The lit share of a disc, from a spiral of rings. It is the same spiral for every pixel, so there is no noise to
 * crawl, and the last ring fades in, so the result is smooth in the radius. At a radius of 1 the one ring lies half a
 * texel out along both axes, which cancels the casters' dither. `sharpening` steepens what is then still an edge.
 */
function filterDisc(
  depths: TextureDepth,
  at: Vec3,
  texelUv: Vec2,
  slope: Vec2,
  radius: number,
  taps: number,
  sharpening: number,
): number {
  const rings = taps / 4;
  let direction = vec2(Math.SQRT1_2);
  let sum = vec4(0);
  for (let i = 0; i < MOST_RINGS; i++) {
    if (i >= rings) break;
    const weight = min(rings - i, 1);
    const out = radius * sqrt((i + 0.5 * weight) / rings);
    sum = sum.add(tapRing(depths, at, texelUv, slope, direction.mul(out), out).mul(weight));
    direction = vec2(direction.x * RING_TURN.x - direction.y * RING_TURN.y, dot(direction, RING_TURN.yx));
  }
  const lit = dot(sum, vec4(1)) / taps;
  const edge = saturate(4 * length(sum.xy.sub(sum.zw)) - 0.3);
  return saturate(lit + (lit - 0.5) * sharpening * edge);
}

function cascadeLight(
  depths: TextureDepth,
  ranges: Texture2D,
  cascades: Cascades,
  index: number,
  point: Vec3,
  normal: Vec3,
  spread: number,
): number {
  const cascade =
    index < 1.5 ? (index < 0.5 ? cascades.first : cascades.second) : index < 2.5 ? cascades.third : cascades.fourth;
  // In texels. A tap spans √2 of them, over which a slanting receiver would rise above itself.
  const place = point
    .sub(cascade.xyz)
    .div(cascade.w)
    .add(normal.mul(1.45 * length(normal.xy)));
  const depth = place.z - 0.5;
  const texelUv = vec2(1 / cascades.count, 1).div(cascades.texels);
  const at = vec3(place.xy.mul(texelUv).add(vec2((index + 0.5) / cascades.count, 0.5)), 0.5 + depth / DEPTH_TEXELS);

  const range = sampleLevel(ranges, at.xy, 0).xy.mul(RANGE_UNIT);
  const rounding = 0.002 * abs(depth);
  if (depth < range.x - rounding) return 1;
  if (depth > range.y + rounding) return 0;

  const wanted = (depth - range.x) * spread;
  const radius = clamp(sqrt(max(wanted * wanted - OWN_BLUR, 0)), 1, WIDEST_RADIUS);
  // Far cascades cannot resolve a contact, and keep the wider filter that hides their texels.
  const sharpening = index < 0.5 ? saturate(sqrt(1 + OWN_BLUR) / max(wanted, 0.01) - 1) : 0;
  const slope = normal.xy.div(max(-normal.z, 0.1));
  const lit = filterDisc(depths, at, texelUv, slope, radius, tapsFor(radius, cascades.mostTaps), sharpening);
  if (radius < 2 || lit <= 0) return lit;

  // The radius is that of the highest blocker near by. A fern in a sun fleck must still cast a sharp shadow.
  const nearby = min(1 / spread, (depth - range.x) / 3) / DEPTH_TEXELS;
  const contact = sampleCompare(depths, at.xy, at.z - nearby) - sampleCompare(depths, at.xy, at.z);
  return min(lit, 1 - contact * smoothstep(2, 3, radius));
}

/** A `solid` surface takes no sun on its far side, so there the maps are not read. */
export function shadowSunlight(
  sun: Sunlight,
  surface: Surface,
  facet: Facet,
  frame: SunFrame,
  cascades: Cascades,
  depths: TextureDepth,
  ranges: Texture2D,
  solid: boolean,
): Sunlight {
  const point = toSunSpace(frame, surface.position.sub(frame.focus));
  const distance = length(point);
  const reaches = cascades.reaches;
  if (distance >= reaches.w) return { ...sun, shadow: 1, mapped: 0 };
  if (solid && dot(surface.smoothNormal, frame.axisZ) > 0.2) return { ...sun, shadow: 0, mapped: 1 };

  const index = distance < reaches.y ? (distance < reaches.x ? 0 : 1) : distance < reaches.z ? 2 : 3;
  const reach = index < 1.5 ? (index < 0.5 ? reaches.x : reaches.y) : index < 2.5 ? reaches.z : reaches.w;
  const own = saturate((1 - distance / reach) / CASCADE_BLEND);
  const last = index + 1.5 > cascades.count;
  const reads = last || own >= 1 ? 1 : 2;
  let lit = 0;
  for (let i = 0; i < 2; i++) {
    if (i >= reads) break;
    const light = cascadeLight(depths, ranges, cascades, index + i, point, facet.normal, frame.spread);
    lit = mix(lit, light, i < 0.5 ? 1 : 1 - own);
  }
  const texel = (cascades.first.w * mix(reach, reach * 2.5, last ? 0 : 1 - own) * cascades.metresPerUnit) / reaches.x;
  if (surface.transmittance.y > 0) lit *= exp(-SKIPPED_DEPTH * texel);
  return { ...sun, shadow: lit, mapped: last ? own : 1 };
}
