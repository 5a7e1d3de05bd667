/**
 * Reads the light field: `fetchField` once a pixel, then any of the others for as many directions as are wanted.
 * Positions and directions are in world space. Light is a share of what the sky gives open, level ground.
 */
import {
  abs,
  clamp,
  dot,
  fract,
  length,
  max,
  min,
  mix,
  sampleLevel,
  saturate,
  step,
  vec2,
  vec3,
  vec4,
  type Texture3D,
  type Vec2,
  type Vec3,
  type Vec4,
} from '../gpu.ts';

/** A first-order lean overshoots for light from one side. This share of the light without it is always left. */
const LEAST_UNLEANED = 0.1;

/**
 * Where the levels lie. One covers the world, and three windows lie in it, each in the last. A `Vec3` has a value for each
 * window. A `Vec4` has the world's value, and then what each window adds to it.
 */
export interface FieldLayout {
  /** The world's least X and Z, and its greatest. */
  bounds: Vec4;
  centresX: Vec3;
  /** The height that ground is counted from. */
  base: number;
  centresZ: Vec3;
  /** And the unit that it is counted in. */
  unit: number;
  /** Half of each window's width, and its height. */
  reaches: Vec3;
  top: number;
  tops: Vec3;
  /** In texture coordinates, as are the next five: one slice. */
  slice: number;
  perWidth: Vec4;
  perHeight: Vec4;
  /** The slice of the ground, which the layers follow; the first of the inner side's; and their height. */
  grounds: Vec4;
  inners: Vec4;
  innerTops: Vec4;
  origin: Vec2;
  texelScale: Vec2;
  firstTexel: Vec2;
  /** The middle of the finest window, and how the height of a cell grows with the distance from it. */
  focus: Vec2;
  growth: number;
  leastSize: number;
  mostSize: number;
  hasWalls: boolean;
  /** The light over open ground: facing sideways, and its differences along X and Z. */
  openSky: Vec3;
  /** The weight of the light that is fading out, and how far off its slot is. */
  oldShare: number;
  oldSlot: number;
}

/** The light about a point. Read it through the functions below. All zeros is no field, under a full sun. */
export interface FieldSample {
  /** Sky irradiance ÷ π facing up, its mean facing sideways, and its differences along X and Z. */
  sky: Vec4;
  /** Scattered sunlight: its lean as a vector, and its mean. */
  sunScatter: Vec4;
  /** Scattered skylight's mean and upward lean, the share of the sun that is stopped, and scattered light's red ÷ its mean. */
  rest: Vec4;
  /** Height above the ground, 1 where there is ground, scattered light's blue ÷ its mean, and the sky facing down. */
  ground: Vec4;
}

/** 1 for the world, and for each window that holds a place as all before it do. */
function nested(within: Vec3): Vec4 {
  return vec4(1, within.x, within.x * within.y, within.x * within.y * within.z);
}

/** Texture coordinates in the first of the three bands that lie side by side. */
function texel(places: FieldLayout, levels: Vec4, place: Vec2): Vec2 {
  const inside = clamp(place, places.bounds.xy, places.bounds.zw).sub(places.origin);
  return fract(inside.mul(dot(levels, places.perWidth)))
    .mul(places.texelScale)
    .add(places.firstTexel);
}

/**
 * Four fetches, one more in a scene with walls, and three more during a fade. `normal` is the geometric normal, turned
 * towards the viewer. A zero vector reads the very point, which is right for a thin leaf and serves both of its sides.
 */
export function fetchField(atlas: Texture3D, places: FieldLayout, position: Vec3, normal: Vec3): FieldSample {
  // Each window has faded into the next by its edge, so there is nothing to blend.
  const within = step(max(abs(places.centresX.sub(position.x)), abs(places.centresZ.sub(position.z))), places.reaches);
  const lowest = nested(within);
  const ground = sampleLevel(atlas, vec3(texel(places, lowest, position.xz), dot(lowest, places.grounds)), 0);
  const height = position.y - places.base - ground.x * places.unit;

  // Half a cell out, a surface no longer shades itself. The ground is no part of a cell, and stays where it is.
  const away = abs(position.xz.sub(places.focus));
  const size = min(max(max(max(away.x, away.y), height) * places.growth, places.leastSize), places.mostSize);
  const above = clamp(height + normal.y * 0.5 * clamp(height, 0, size), 0, places.top);
  const levels = nested(within.mul(step(vec3(above), places.tops)));
  const column = texel(places, levels, position.xz.add(normal.xz.mul(size * 0.5)));
  const rise = above * dot(levels, places.perHeight);

  let slice = dot(levels, places.grounds) + places.slice + rise;
  let distance = 1;
  if (places.hasWalls) {
    const inner = dot(levels, places.inners) + min(rise, dot(levels, places.innerTops));
    distance = sampleLevel(atlas, vec3(column.x + 2 / 3, column.y, inner), 0).w;
    slice = distance < 0 ? inner : slice;
  }
  let sky = sampleLevel(atlas, vec3(column, slice), 0);
  let sunScatter = sampleLevel(atlas, vec3(column.x + 1 / 3, column.y, slice), 0);
  let rest = sampleLevel(atlas, vec3(column.x + 2 / 3, column.y, slice), 0);
  if (places.oldShare > 0) {
    const old = column.y + places.oldSlot;
    sky = mix(sky, sampleLevel(atlas, vec3(column.x, old, slice), 0), places.oldShare);
    sunScatter = mix(sunScatter, sampleLevel(atlas, vec3(column.x + 1 / 3, old, slice), 0), places.oldShare);
    rest = mix(rest, sampleLevel(atlas, vec3(column.x + 2 / 3, old, slice), 0), places.oldShare);
  }
  const down = saturate(2 * (sky.y - sky.x * places.openSky.x)) * (1 - ground.y);
  return {
    sky,
    sunScatter,
    rest: vec4(rest.x, rest.y, 1 - rest.z, distance < 0 ? ground.w : rest.w),
    ground: vec4(height, ground.y, ground.z, down),
  };
}

/** The light on a surface, from that facing up, sideways and down, and its differences along X and Z. */
export function lightFacing(up: number, sideways: Vec3, down: number, normal: Vec3): number {
  const unleaned = mix(sideways.x, (up + down) * 0.5, normal.y * normal.y) + 0.5 * (up - down) * normal.y;
  return max(unleaned + 0.5 * dot(sideways.yz, normal.xz), max(LEAST_UNLEANED * unleaned, 0));
}

/** The sky's light on a surface. Under an even sky it is 1 on open ground, and 0.5 on a wall there. */
export function fieldSky(field: FieldSample, normal: Vec3): number {
  return lightFacing(field.sky.x, field.sky.yzw, field.ground.w, normal);
}

/**
 * The share of the sky that a mirror sees along `direction`, which in the open is 1 above the horizon. The visible sky is
 * taken for the one cone that has its mean and its first moment. `softness` widens the cone's rim, as a cosine.
 */
export function fieldVisibility(field: FieldSample, openSky: Vec3, direction: Vec3, softness: number): number {
  // As it would be under an even sky, since a bright sunset is no wider a gap than a dull one.
  const side = field.sky.y / mix(1, 2 * openSky.x, field.ground.y);
  const lean = field.sky.zw.sub(openSky.yz.mul(side * (1 + field.ground.y)));
  const moment = vec3(lean.x, field.sky.x - field.ground.w, lean.y).mul(0.25);
  const mean = max(length(vec2((field.sky.x + field.ground.w) * 0.25, side * 0.866)), 1e-6);
  const span = length(moment);
  const share = max(1 - span / mean, 0.02);
  const inCone = saturate(1 + (dot(moment, direction) / max(span, 1e-6) - 1 + 2 * share) / softness);
  return saturate(mean / share) * inCone;
}

export function scatterTint(field: FieldSample): Vec3 {
  return vec3(field.rest.w, max(3 - field.rest.w - field.ground.z, 0), field.ground.z);
}

/** Irradiance from skylight scattered by leaves and ground ÷ the sky's on open ground, before its tint. */
export function fieldSkyScatter(field: FieldSample, normal: Vec3): number {
  return max(field.rest.x + field.rest.y * normal.y, 0);
}

/** Irradiance from scattered sunlight ÷ the sun's facing irradiance, before its tint. */
export function fieldSunScatter(field: FieldSample, normal: Vec3): number {
  return max(field.sunScatter.w + dot(field.sunScatter.xyz, normal), 0);
}

/** The share of the sun's beam that arrives. For use where there is no shadow map. */
export function fieldSun(field: FieldSample): number {
  return 1 - field.rest.z;
}

/** Height above the ground, in the scene's units. */
export function fieldHeight(field: FieldSample): number {
  return field.ground.x;
}

/** 1 over ground, whose bounce replaces the sky's lower half, and 0 where there is none. */
export function fieldGround(field: FieldSample): number {
  return field.ground.y;
}
