/** The passes that turn a generated surface into two packed textures. `src/textures/generate.ts` runs them. */
import {
  cos,
  dot,
  floor,
  max,
  mix,
  normalize,
  pow,
  sampleLevel,
  saturate,
  sin,
  step,
  vec2,
  vec3,
  vec4,
} from '../gpu.ts';
import type { Texture2D, Vec2, Vec3, Vec4 } from '../gpu.ts';

/** One point of a generated surface. */
export interface TileTexel {
  /** Linear, with no shading painted in. */
  albedo: Vec3;
  /** 0 at the deepest point, 1 at the highest. */
  height: number;
  roughness: number;
}

const HORIZON_DIRECTIONS = 6;
const HORIZON_STEPS = 3;

/** sRGB colour, and height in alpha. */
export function packTileColor(texel: TileTexel): Vec4 {
  const linear = saturate(texel.albedo);
  const curved = pow(linear, vec3(1 / 2.4))
    .mul(1.055)
    .sub(0.055);
  return vec4(mix(linear.mul(12.92), curved, step(vec3(0.0031308), linear)), texel.height);
}

/** Height in two bytes, since slopes taken from one would show terraces, then roughness. */
export function packTileRelief(texel: TileTexel): Vec4 {
  const scaled = saturate(texel.height) * 255;
  return vec4(floor(scaled) / 255, scaled - floor(scaled), texel.roughness, 1);
}

function heightAt(relief: Texture2D, uv: Vec2): number {
  return dot(sampleLevel(relief, uv, 0).xy, vec2(1, 1 / 255));
}

/** The cosine-weighted share of the sky above the horizon. `depth` is the height range in tile widths. */
function openShare(relief: Texture2D, uv: Vec2, texelSize: number, depth: number): number {
  const height = heightAt(relief, uv);
  let open = 0;
  for (let turn = 0; turn < HORIZON_DIRECTIONS; turn += 1) {
    let slope = 0;
    for (let ring = 0; ring < HORIZON_STEPS; ring += 1) {
      const angle = ((turn + ring / HORIZON_STEPS) * 6.2831853) / HORIZON_DIRECTIONS;
      const reach = max(depth * pow(3, ring - 2), texelSize * (1.5 + ring));
      const there = heightAt(relief, uv.add(vec2(cos(angle), sin(angle)).mul(reach)));
      slope = max(slope, ((there - height) * depth) / reach);
    }
    open += 1 / (1 + slope * slope);
  }
  return open / HORIZON_DIRECTIONS;
}

/** The normal's X and Y (along +u and +v), roughness and occlusion. */
export function packTileSurface(relief: Texture2D, uv: Vec2, texelSize: number, depth: number): Vec4 {
  const across = vec2(texelSize, 0);
  const fall = vec2(
    heightAt(relief, uv.sub(across)) - heightAt(relief, uv.add(across)),
    heightAt(relief, uv.sub(across.yx)) - heightAt(relief, uv.add(across.yx)),
  );
  const normal = normalize(vec3(fall.mul(depth), 2 * texelSize));
  const roughness = sampleLevel(relief, uv, 0).z;
  return vec4(normal.xy.mul(0.5).add(0.5), vec2(roughness, openShare(relief, uv, texelSize, depth)));
}

/** A scan's grey maps as one texture: occlusion, roughness and height. At a `depth` of zero `heights` casts no shade. */
export function packScanSurface(
  roughness: Texture2D,
  heights: Texture2D,
  occlusion: Texture2D,
  uv: Vec2,
  texelSize: number,
  depth: number,
): Vec4 {
  const open = sampleLevel(occlusion, uv, 0).x * openShare(heights, uv, texelSize, depth);
  return vec4(open, sampleLevel(roughness, uv, 0).y, sampleLevel(heights, uv, 0).x, 1);
}
