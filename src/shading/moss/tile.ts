/**
 * The two generated mosses: thousands of single shoots, piled over mounds. A tile is half a metre square, and a texel
 * holds the slope (RG), the height (B) and how near a shoot's tip it is to the light (A).
 */
import { PI } from '../brdf/brdf.ts';
import {
  abs,
  atan2,
  cos,
  dot,
  floor,
  fract,
  length,
  max,
  mix,
  normalize,
  saturate,
  sin,
  smoothstep,
  sqrt,
} from '../gpu.ts';
import { vec2, vec3, vec4, type Vec2, type Vec3, type Vec4 } from '../gpu.ts';
import { hashCell } from '../random.ts';

/** The topmost shoot so far. */
interface MossShoot {
  /** From the texel to the shoot's middle, in tiles. */
  toMiddle: Vec2;
  slope: Vec2;
  /** From 0 at the bottom of the pile to 1 at its top. */
  level: number;
  brightness: number;
}

/** One cell of one layer, which holds one shoot. */
interface MossCell {
  /** In cells, along the tile's axes. */
  fromMiddle: Vec2;
  random: Vec3;
}

function mossCellRandom(cell: Vec2, cells: number, seed: number): Vec3 {
  return hashCell(vec3(cell.sub(floor(cell.add(0.5).div(cells)).mul(cells)), seed));
}

/** Each layer has a grid of its own, turned so that no rows show. A whole-numbered axis makes it repeat with the tile. */
function mossCell(uv: Vec2, cells: number, layer: number, seed: number): MossCell {
  const axis = floor(
    vec2(cos(layer * 2.4), sin(layer * 2.4))
      .mul(cells)
      .add(0.5),
  );
  const back = vec2(axis.x, -axis.y);
  const at = mossTurn(uv, axis).add(fract(vec2(0.7549, 0.5698).mul(layer * layer)));
  return {
    fromMiddle: mossTurn(fract(at).sub(0.5), normalize(back)),
    random: mossCellRandom(mossTurn(floor(at), back), dot(axis, axis), seed * 128 + layer),
  };
}

/** The product of two complex numbers. */
function mossTurn(point: Vec2, by: Vec2): Vec2 {
  return vec2(point.x * by.x - point.y * by.y, point.x * by.y + point.y * by.x);
}

function mossShaded(shoot: MossShoot, shade: number): MossShoot {
  return { ...shoot, brightness: shoot.brightness * (1 - shade) };
}

/** Domes of unequal size that crowd each other. Returns the way that the surface leans (XY), and its height. */
function mossDomes(uv: Vec2, cells: number, seed: number): Vec3 {
  const at = uv.mul(cells);
  let sum = vec4(0, 0, 0, 0.002);
  for (let y = -1; y < 2; y++) {
    for (let x = -1; x < 2; x++) {
      const cell = floor(at).add(vec2(x, y));
      const random = mossCellRandom(cell, cells, seed);
      const out = at
        .sub(cell)
        .sub(random.xy)
        .div(mix(0.62, 1, random.z));
      const height = max(1 - dot(out, out), 0) * mix(0.6, 1, random.z);
      // A soft maximum leaves a crease between neighbours, but no line.
      const weight = height * height * height * height * height;
      sum = sum.add(vec4(out.x, out.y, height, 1).mul(weight));
    }
  }
  return sum.xyz.div(sum.w);
}

/** Lays the shoot on mounds of two sizes. The whole shoot takes one height, so that creases are ragged. */
function mossTexel(uv: Vec2, shoot: MossShoot, cells: number, relief: number, seed: number): Vec4 {
  const at = uv.add(shoot.toMiddle);
  const small = mossDomes(at, floor(cells * 2.7), seed + 101);
  const large = mossDomes(at.add(small.xy.mul(0.22 / cells)), cells, seed + 102);
  const mound = 0.62 * large.z + 0.38 * small.z;
  const slope = large.xy.add(small.xy.mul(0.75)).mul(relief).add(shoot.slope);
  const light = shoot.brightness * mix(1, 0.25 + 1.05 * smoothstep(0.05, 0.85, mound), relief);
  return saturate(vec4(slope.mul(0.3).add(0.5), vec2(0.72 * mound + 0.36 * shoot.level, light)));
}

/** Creeping, overlapping fronds, each a stem with two rows of side branches, as in Kindbergia and Hylocomium. */
export function featherMossTexel(uv: Vec2, seed: number): Vec4 {
  let top: MossShoot = { toMiddle: vec2(0), slope: vec2(0), level: 0, brightness: 0.08 };
  for (let layer = 0; layer < 36; layer++) {
    const cells = 29 - floor((layer + 0.5) / 3);
    const cell = mossCell(uv, cells, layer, seed);
    const random = cell.random;
    const fromMiddle = cell.fromMiddle;
    // Most fronds hang down the tile.
    const turn = (random.x - 0.5) * mix(2.2, 7, random.y * random.y);
    const along = vec2(sin(turn), -cos(turn));
    const across = vec2(-along.y, along.x);
    const toTip = dot(fromMiddle, along) * 1.1 + 0.5;
    const side = dot(fromMiddle, across) + (random.z - 0.5) * ((toTip - 0.5) * (toTip - 0.5) * 1.3 - 0.1);
    const swept = toTip - 0.7 * abs(side) - 1.2 * side * side;
    const row = swept * 9 + (side > 0 ? 0.5 : 0);
    const uneven = 0.75 + 0.25 * sin(floor(row) * 2.4 + random.y * 40);
    const reach = 0.3 * uneven * sqrt(saturate(swept * 5)) * saturate(1.1 * (0.97 - swept));
    const outward = abs(side) / max(reach, 0.001);
    const branch = abs(fract(row) - 0.5) / (0.34 * sqrt(max(1 - outward * outward * outward, 0.0001)));
    const onStem = abs(side) < 0.022 && toTip > 0.05 && toTip < 0.97;
    // A frond rises from the mat towards its tip.
    const level = 0.55 * (layer / 35) + 0.15 * random.y + 0.3 * toTip;
    if ((onStem || (outward < 1 && branch < 1)) && level > top.level) {
      const young = max(toTip, 0.35 + 0.6 * saturate(outward));
      const shoot: MossShoot = {
        toMiddle: fromMiddle.div(-cells).mul(0.6),
        slope: across.mul(side * 2.5 + random.z - 0.5).add(along.mul((fract(row) - 0.5) * 0.9)),
        level,
        brightness: (0.12 + level * level) * mix(0.5, 1.1, young) * mix(0.75, 1.2, fract(random.x * 37)),
      };
      top = shoot;
    } else if (level > top.level) {
      const shade = saturate((reach * 1.5 - abs(side)) * 7) * saturate((level - top.level) * 5);
      top = mossShaded(top, 0.45 * shade);
    }
  }
  return mossTexel(uv, top, 5, 0.7, seed * 128);
}

/** Upright shoots, seen from above as stars of leaves and packed into cushions, as in Dicranum and Polytrichum. */
export function cushionMossTexel(uv: Vec2, seed: number): Vec4 {
  let top: MossShoot = { toMiddle: vec2(0), slope: vec2(0), level: 0, brightness: 0.26 };
  for (let layer = 0; layer < 14; layer++) {
    const cells = 76 - 2 * layer;
    const cell = mossCell(uv, cells, layer, seed);
    const random = cell.random;
    const radius = mix(0.28, 0.45, random.z);
    const fromMiddle = cell.fromMiddle.add(random.xy.sub(0.5).mul(0.9 - 2 * radius));
    const out = length(fromMiddle) / radius;
    const round = atan2(fromMiddle.y, fromMiddle.x + 0.00001) / (2 * PI) + out * (random.x - 0.5) * 0.12;
    const leaf = abs(fract(round * floor(6 + 4 * random.y) + random.z * 9) - 0.5) * 2;
    const level = 0.6 * (layer / 13) + 0.25 * fract(random.y * 53) + 0.15 * (1 - out);
    if (out < mix(1.1, 0.27, sqrt(leaf)) && level > top.level) {
      const shoot: MossShoot = {
        toMiddle: fromMiddle.div(-cells),
        slope: fromMiddle.mul(0.4 / radius).add(random.xy.sub(0.5).mul(0.7)),
        level,
        brightness: (0.38 + 0.6 * level * level) * mix(1.1, 0.8, out) * mix(0.8, 1.2, fract(random.x * 37)),
      };
      top = shoot;
    } else if (level > top.level) {
      top = mossShaded(top, 0.45 * saturate(1.1 - out));
    }
  }
  return mossTexel(uv, top, 6, 1, seed * 128);
}
