/**
 * The structures that bark is built from. Points are in metres, with y along the limb. `tile` holds the side of the
 * square over which every pattern repeats, then the seed; `salt` makes one use of a pattern unlike the next.
 */
import {
  abs,
  dot,
  floor,
  length,
  max,
  min,
  mix,
  saturate,
  smoothstep,
  sqrt,
  vec2,
  vec3,
  type Vec2,
  type Vec3,
} from '../gpu.ts';
import { hashCell } from '../random.ts';

/** The whole number of cells of about `size` that fill the tile. */
function cellCount(tile: Vec2, size: Vec2): Vec2 {
  return max(floor(vec2(tile.x).div(size).add(0.5)), vec2(1));
}

function tileRandom(cell: Vec2, count: Vec2, tile: Vec2, salt: number): Vec3 {
  const wrapped = cell.sub(count.mul(floor(cell.add(0.5).div(count))));
  return hashCell(vec3(wrapped.x + 4096 * salt, wrapped.y, tile.y));
}

/** Three smooth noises from −1 to 1. */
export function barkNoise(at: Vec2, tile: Vec2, size: Vec2, salt: number): Vec3 {
  const count = cellCount(tile, size);
  const place = at
    .mul(count)
    .div(tile.x)
    .add(salt * 0.37);
  const cell = floor(place);
  const within = place.sub(cell);
  const ease = within.mul(within).mul(vec2(3).sub(within.mul(2)));
  const low = mix(tileRandom(cell, count, tile, salt), tileRandom(cell.add(vec2(1, 0)), count, tile, salt), ease.x);
  const high = mix(
    tileRandom(cell.add(vec2(0, 1)), count, tile, salt),
    tileRandom(cell.add(1), count, tile, salt),
    ease.x,
  );
  return mix(low, high, ease.y).mul(2).sub(1);
}

/** Four octaves, each `gain` times as strong as the last. */
export function barkFractal(at: Vec2, tile: Vec2, size: Vec2, gain: number, salt: number): Vec3 {
  let sum = vec3(0);
  let weight = 1;
  let shrink = 1;
  let power = 0;
  for (let octave = 0; octave < 4; octave += 1) {
    // Each octave bends the next, which hides the grid.
    const bent = at.add(sum.yz.mul(size).mul(0.35 * shrink));
    sum = sum.add(barkNoise(bent, tile, size.mul(shrink), salt + octave).mul(weight));
    power += weight * weight;
    weight *= gain;
    shrink *= 0.43;
  }
  return sum.div(sqrt(power));
}

export interface BarkFurrow {
  /** 0 on the floor of a furrow, 1 where the ridge's top begins, and on up to its middle. */
  rise: number;
  /** The same over one ridge, from 0 to 1. */
  ridge: Vec3;
  /** From −1 at the ridge's left edge to 1 at its right. */
  across: number;
}

/**
 * Cracks that run along the limb, opened by its growing girth. Each zigzags across its neighbours, so that ridges fork
 * and join, and each widens and closes on its way. `size` is their spacing and the length of a zig.
 */
export function barkFurrows(
  at: Vec2,
  tile: Vec2,
  size: Vec2,
  wander: number,
  closed: number,
  salt: number,
): BarkFurrow {
  const count = cellCount(tile, size);
  const place = at.mul(count).div(tile.x);
  const column = floor(place.x);
  let rise = 9;
  let left = 2;
  let right = 2;
  let passed = column - 2;
  for (let offset = -2; offset < 3; offset += 1) {
    const line = column + offset;
    const own = tileRandom(vec2(line, 0), count, tile, salt + 1);
    const along = place.y + own.x;
    const knot = floor(along);
    const share = along - knot;
    const course = mix(
      tileRandom(vec2(line, knot), count, tile, salt),
      tileRandom(vec2(line, knot + 1), count, tile, salt),
      mix(share, smoothstep(0, 1, share), 0.5),
    );
    const side = place.x - (line + 0.5 + (course.x - 0.5) * 2 * wander);
    const open = saturate((course.y - closed) / (1 - closed));
    rise = min(rise, abs(side) / (0.14 + 0.4 * open) + (1 - sqrt(open)) * 0.9);
    if (side > 0) {
      passed += 1;
      left = min(left, side);
    } else right = min(right, -side);
  }
  return {
    rise,
    ridge: tileRandom(vec2(passed, 0), count, tile, salt + 2),
    across: (left - right) / (left + right + 1e-4),
  };
}

export interface BarkScale {
  /** From 0 to 1; the highest scale at a point is the one seen. */
  height: number;
  /** 0 at the scale's rim, 1 at its centre. */
  inside: number;
  /** 1 just beside the rim of a higher scale, where dirt lies. */
  tucked: number;
  random: Vec3;
  /** From the scale's centre, in its radii. */
  offset: Vec2;
}

/** Thin scales that lie over one another, each at its own tilt. `reach` is a scale's radius in cells, up to 1. */
export function barkScales(at: Vec2, tile: Vec2, size: Vec2, reach: number, salt: number): BarkScale {
  const count = cellCount(tile, size);
  const place = at.mul(count).div(tile.x);
  const home = floor(place);
  let layer = 0;
  let inside = 1;
  let random = vec3(0.5, 0.5, 0);
  let offset = vec2(0);
  let gap = 1;
  let gapLayer = 0;
  for (let index = 0; index < 9; index += 1) {
    const row = floor((index + 0.5) / 3);
    const cell = home.add(vec2(index - 3 * row - 1, row - 1));
    const own = tileRandom(cell, count, tile, salt);
    const shape = own.yzx.mul(37).sub(floor(own.yzx.mul(37)));
    const away = place
      .sub(cell)
      .sub(own.xy)
      .div(reach * (0.65 + 0.35 * shape.x));
    // Between a disc and a leaning diamond: scales break along straight lines.
    const leaning = vec2(away.x + (shape.y - 0.5) * 0.6 * away.y, away.y);
    const extent = max(length(away), 0.5 * length(away) + 0.52 * (abs(leaning.x) + abs(leaning.y)));
    if (extent < 1 && own.z > layer) {
      layer = own.z;
      inside = 1 - extent;
      random = shape;
      offset = away;
    } else if (extent >= 1 && extent - 1 < gap) {
      gap = extent - 1;
      gapLayer = own.z;
    }
  }
  const tucked = gapLayer > layer ? 1 - smoothstep(0, 0.16, gap) : 0;
  const tilt = dot(offset, random.yz.sub(0.5)) * 0.45;
  return { height: layer + tilt, inside, tucked, random, offset };
}

export interface BarkBlock {
  /** Metres to the nearest break. */
  toBreak: number;
  random: Vec3;
  /** From −1 at the block's lower end to 1 at its upper. */
  along: number;
}

/** Cross breaks that cut a ridge into blocks of uneven length. */
export function barkBlocks(at: Vec2, tile: Vec2, blockLength: number, furrow: BarkFurrow, salt: number): BarkBlock {
  const count = vec2(4096, cellCount(tile, vec2(blockLength)).y);
  const lane = floor(furrow.ridge.x * 4096);
  const place = (at.y * count.y) / tile.x + furrow.ridge.y;
  const row = floor(place);
  let below = -9;
  let above = 9;
  let random = vec3(0);
  for (let offset = -1; offset < 2; offset += 1) {
    const own = tileRandom(vec2(lane, row + offset), count, tile, salt);
    const cut = row + offset + 0.1 + 0.8 * own.x + (own.y - 0.5) * 0.2 * furrow.across - place;
    if (cut <= 0) {
      below = cut;
      random = own;
    } else above = min(above, cut);
  }
  return { toBreak: min(-below, above) * blockLength, random, along: (below + above) / (below - above) };
}

export interface BarkSpot {
  /** 1 at a spot's centre, 0 at its rim, and negative outside. */
  inside: number;
  random: Vec3;
  offset: Vec2;
}

/** Scattered ellipses, one in `share` of the cells: lenticels, scars, lichens. `radius` is at most half of `size`. */
export function barkSpots(at: Vec2, tile: Vec2, size: Vec2, radius: Vec2, share: number, salt: number): BarkSpot {
  const count = cellCount(tile, size);
  const place = at.mul(count).div(tile.x);
  const home = floor(place.sub(0.5));
  let inside = -9;
  let random = vec3(0);
  let offset = vec2(9);
  for (let index = 0; index < 4; index += 1) {
    const row = floor((index + 0.5) / 2);
    const cell = home.add(vec2(index - 2 * row, row));
    const own = tileRandom(cell, count, tile, salt);
    const grown = own.z / share;
    const away = place
      .sub(cell)
      .sub(own.xy)
      .mul(size)
      .div(radius.mul(0.3 + 0.7 * grown * grown));
    if (grown < 1 && 1 - length(away) > inside) {
      inside = 1 - length(away);
      random = own.mul(53).sub(floor(own.mul(53)));
      offset = away;
    }
  }
  return { inside, random, offset };
}

/** Turns a slope into steps, as cork shows its yearly layers in the wall of a furrow. */
export function barkTerraces(height: number, steps: number): number {
  const level = floor(height * steps);
  return (level + smoothstep(0.25, 0.75, height * steps - level)) / steps;
}
