/**
 * Reads the light field: `fetchField` once a pixel, then any of the others for as many directions as are wanted.
 * Positions and directions are in world space.
 */
import {
  abs,
  clamp,
  dot,
  max,
  min,
  mix,
  sampleLevel,
  saturate,
  vec2,
  vec3,
  vec4,
  type Texture3D,
  type Vec2,
  type Vec3,
  type Vec4,
} from '../gpu.ts';

/** Where one texture's levels lie. Each level is its centre's X and Z, its cell's width (0 if unused) and height. */
export interface FieldLayout {
  near: Vec4;
  middle: Vec4;
  far: Vec4;
  world: Vec4;
  /** Each level's first slice, which holds its ground. Its layers follow. */
  slices: Vec4;
  /** Columns along a level's side, slices in all, the height that ground is counted from, and the second texture's weight. */
  shape: Vec4;
}

/** The light about a point. Read it through the functions below. */
export interface FieldSample {
  /** Sky irradiance ÷ π facing up, its mean facing sideways, and its differences along X and Z. */
  sky: Vec4;
  /** Scattered sunlight: its lean as a vector, and its mean. */
  sunScatter: Vec4;
  /** Scattered skylight's mean and upward lean, the sun's transmittance, and scattered light's red ÷ its mean. */
  rest: Vec4;
  /** Height above the ground, 1 where there is ground, scattered light's blue ÷ its mean, and the cell's width. */
  ground: Vec4;
}

/** A level, with the slice of its ground and the number of its top layer. */
interface Chosen {
  level: Vec4;
  slice: number;
  top: number;
}

function finer(chosen: Chosen, level: Vec4, slices: Vec2, columns: number, position: Vec3, height: number): Chosen {
  const top = slices.y - slices.x - 2;
  const distance = max(abs(position.x - level.x), abs(position.z - level.y));
  if (distance < level.z * (columns - 1) * 0.5 && height <= top * level.w) {
    return { level, slice: slices.x, top };
  }
  return chosen;
}

/** The finest level that holds a place. Each has faded into the next by its edge, so there is nothing to blend. */
function choose(places: FieldLayout, position: Vec3, height: number): Chosen {
  const slices = places.slices;
  const world: Chosen = { level: places.world, slice: slices.w, top: places.shape.y - slices.w - 2 };
  const far = finer(world, places.far, slices.zw, places.shape.x, position, height);
  const middle = finer(far, places.middle, vec2(slices.y, slices.z), places.shape.x, position, height);
  return finer(middle, places.near, slices.xy, places.shape.x, position, height);
}

/** About the height of a cell at a place, but growing smoothly where the levels step. */
function cellSize(places: FieldLayout, position: Vec3, height: number): number {
  const outer = places.far.z > 0 ? places.far : places.world;
  const inner = places.middle.z > 0 ? places.middle : outer;
  const finest = places.near.z > 0 ? places.near : inner;
  const distance = max(max(abs(position.x - finest.x), abs(position.z - finest.y)), height);
  return min(finest.w * max(1, (4 * distance) / (finest.z * places.shape.x)), places.world.w);
}

/** Texture coordinates in the first of the three bands that lie side by side. */
function texel(level: Vec4, shape: Vec4, position: Vec3, slice: number): Vec3 {
  const column = position.xz
    .sub(level.xy)
    .div(level.z)
    .add(shape.x * 0.5);
  const inside = clamp(column, vec2(0.5), vec2(shape.x - 0.5));
  return vec3(inside.x / (shape.x * 3), inside.y / shape.x, (slice + 0.5) / shape.y);
}

function fetchOne(atlas: Texture3D, places: FieldLayout, position: Vec3, normal: Vec3): FieldSample {
  const shape = places.shape;
  const lowest = choose(places, position, 0);
  const ground = sampleLevel(atlas, texel(lowest.level, shape, position, lowest.slice), 0);
  const height = position.y - shape.z - ground.x * lowest.level.z;
  // Half a cell out, a surface no longer shades itself. The ground is no part of a cell, and stays where it is.
  const size = cellSize(places, position, height);
  const place = position.add(normal.mul(size * 0.5));
  const above = height + normal.y * 0.5 * clamp(height, 0, size);
  const chosen = choose(places, place, above);
  const level = chosen.level;
  const at = texel(level, shape, place, chosen.slice + 1 + clamp(above / level.w, 0, chosen.top));
  return {
    sky: sampleLevel(atlas, at, 0),
    sunScatter: sampleLevel(atlas, vec3(at.x + 1 / 3, at.y, at.z), 0),
    rest: sampleLevel(atlas, vec3(at.x + 2 / 3, at.y, at.z), 0),
    ground: vec4(height, ground.y, ground.z, level.z),
  };
}

/**
 * Four fetches of the first texture, and four more while it fades in over the second. `normal` is the geometric normal, turned towards the
 * viewer. A zero vector reads the very point, which is right for a thin leaf and serves both of its sides.
 */
export function fetchField(
  first: Texture3D,
  firstLayout: FieldLayout,
  second: Texture3D,
  secondLayout: FieldLayout,
  position: Vec3,
  normal: Vec3,
): FieldSample {
  const share = secondLayout.shape.w;
  const a = fetchOne(first, firstLayout, position, normal);
  if (share <= 0) {
    return a;
  }
  const b = fetchOne(second, secondLayout, position, normal);
  return {
    sky: mix(a.sky, b.sky, share),
    sunScatter: mix(a.sunScatter, b.sunScatter, share),
    rest: mix(a.rest, b.rest, share),
    ground: mix(a.ground, b.ground, share),
  };
}

/** The cosine-weighted share of the hemisphere about `normal` that sees sky: 1 on open ground, 0.5 on a wall there. */
export function fieldSky(field: FieldSample, normal: Vec3): number {
  const up = field.sky.x;
  const down = saturate(2 * field.sky.y - up) * (1 - field.ground.y);
  const even = mix(field.sky.y, (up + down) * 0.5, normal.y * normal.y);
  return saturate(even + 0.5 * dot(vec3(field.sky.z, up - down, field.sky.w), normal));
}

/** The share of the sky seen in a lobe about `direction`, for a reflection. In the open it is 1 above the horizon. */
export function fieldVisibility(field: FieldSample, direction: Vec3): number {
  const open = mix(1, 0.5 + 0.5 * direction.y, field.ground.y);
  const aboveHorizon = mix(1, saturate(1 + 4 * direction.y), field.ground.y);
  return saturate(fieldSky(field, direction) / max(open, 0.25)) * aboveHorizon;
}

function scatterTint(field: FieldSample): Vec3 {
  return vec3(field.rest.w, max(3 - field.rest.w - field.ground.z, 0), field.ground.z);
}

/** Irradiance from skylight scattered by leaves and ground ÷ (π × the sky's radiance). */
export function fieldSkyScatter(field: FieldSample, normal: Vec3): Vec3 {
  return scatterTint(field).mul(max(field.rest.x + field.rest.y * normal.y, 0));
}

/** Irradiance from scattered sunlight ÷ the sun's facing irradiance. */
export function fieldSunScatter(field: FieldSample, normal: Vec3): Vec3 {
  return scatterTint(field).mul(max(field.sunScatter.w + dot(field.sunScatter.xyz, normal), 0));
}

/** The share of the sun's beam that arrives. For use where there is no shadow map. */
export function fieldSun(field: FieldSample): number {
  return field.rest.z;
}

/** Height above the ground, in the scene's units. */
export function fieldHeight(field: FieldSample): number {
  return field.ground.x;
}

/** 1 over ground, whose bounce replaces the sky's lower half, and 0 where there is none. */
export function fieldGround(field: FieldSample): number {
  return field.ground.y;
}
