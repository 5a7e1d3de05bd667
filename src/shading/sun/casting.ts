/** Draws the maps that `shadow.ts` reads. */
import {
  abs,
  dot,
  dpdx,
  dpdy,
  floor,
  fract,
  log2,
  max,
  min,
  mix,
  sampleLevel,
  saturate,
  step,
  vec2,
  vec4,
} from '../gpu.ts';
import type { Texture2D, Vec2, Vec3, Vec4 } from '../gpu.ts';
import { DEPTH_TEXELS, RANGE_UNIT } from './shadow.ts';

/** The rows take an instance from its own space straight to its cascade's clip space. */
export function casterPosition(position: Vec3, rowX: Vec4, rowY: Vec4, rowZ: Vec4): Vec4 {
  const point = vec4(position, 1);
  return vec4(dot(rowX, point), dot(rowY, point), dot(rowZ, point), 1);
}

function bayerDigit(texel: Vec2): number {
  const cell = floor(texel);
  return fract(cell.x / 2 + cell.y * cell.y * 0.75);
}

/**
 * Whether a texel that is `coverage` covered is drawn. The pattern is Bayer's, which a filter removes best, and
 * repeats with the step by which cascades move. Each card shifts it by its own `phase`, or layers would not add up.
 */
export function coversTexel(coverage: number, texel: Vec2, phase: number): boolean {
  const inTile = fract(
    floor(texel)
      .add(floor(vec2(8, 64).mul(phase)))
      .div(8),
  ).mul(8);
  const rank = bayerDigit(inTile) + bayerDigit(inTile.div(2)) / 4 + bayerDigit(inTile.div(4)) / 16;
  return coverage > rank + 1 / 128;
}

/**
 * Cuts a leaf out where the map resolves it, and gives its mean alpha where it does not, so that a far crown keeps its
 * density. `mask` is the texture's width and height, the cutoff (negative if blended), and the opacity.
 */
export function cutoutCoverage(map: Texture2D, uv: Vec2, channel: Vec4, mask: Vec4): number {
  const across = dpdx(uv).mul(mask.xy);
  const down = dpdy(uv).mul(mask.xy);
  // The level that matches a texel's area. The dither hides what that leaves aliased, so anisotropy is not paid for.
  const level = 0.5 * log2(max(abs(across.x * down.y - across.y * down.x), 1));
  const alpha = dot(sampleLevel(map, uv, level), channel) * mask.w;
  return mix(step(mask.z, alpha), alpha, mask.z < 0 ? 1 : saturate(level / 2));
}

/** A range is a nearest and a deepest depth. */
export function widenRange(range: Vec2, by: Vec2): Vec2 {
  return vec2(min(range.x, by.x), max(range.y, by.y));
}

export function packRange(range: Vec2): Vec4 {
  return vec4(range.sub(0.5).mul(DEPTH_TEXELS / RANGE_UNIT), vec2(0, 1));
}

/** The range over 5 × 5 cells, which is as far as the widest filter can reach from between any four. */
export function spreadRange(cells: Texture2D, cell: Vec2, size: Vec2): Vec4 {
  let range = vec2(65504, -65504);
  for (let y = -2; y < 3; y++) {
    for (let x = -2; x < 3; x++) {
      range = widenRange(range, sampleLevel(cells, cell.add(vec2(x, y)).div(size), 0).xy);
    }
  }
  return vec4(range, vec2(0, 1));
}
