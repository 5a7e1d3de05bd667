/** How the tree grew: its wandering pith, its knots and its rings. After Liu et al. 2016 and Larsson et al. 2022. */
import { PI } from '../brdf/brdf.ts';
import { atan2, cos, dot, floor, length, max, min, mix, saturate, sin, smoothstep } from '../gpu.ts';
import { vec2, vec3, vec4, type Vec2, type Vec3 } from '../gpu.ts';
import { hashCell } from '../random.ts';

/** A place in the tree, in coordinates that follow the grain. */
export interface Grain {
  /** Metres from the pith, had the trunk been perfectly round. */
  radius: number;
  /** Turns about the pith, parted round knots. */
  turn: number;
  /** Unit vector away from the pith. */
  outward: Vec2;
  /** Distance from the nearest branch's axis, in its own radii: under 1 inside a knot. */
  knotDistance: number;
  knotRadius: number;
  /** Metres from that axis, round and along the trunk. */
  knotOffset: Vec2;
  /** How steeply the rings climb the branch here. */
  knotSlope: number;
  /** How far the fibres tilt outward to do so. */
  dip: number;
}

const BRANCH_SECTORS = 5;
const BRANCH_SPACING = 0.26;
/** Branches leave the trunk rising at about 20°. */
const BRANCH_RISE = 0.35;

/** `knots` is the chance of a branch in each cell of the trunk. A branch's reach ends inside its own cell. */
export function grainAt(position: Vec3, knots: number): Grain {
  const sway = sin(
    vec4(2.3, 5.9, 3.1, 7.3)
      .mul(position.z)
      .add(vec4(0, 1, 2, 4)),
  );
  const offset = position.xy.add(sway.xy.mul(vec2(0.004, 0.0016))).add(sway.zw.yx.mul(vec2(0.0013, 0.003)));
  const distance = max(length(offset), 1e-5);
  const outward = offset.div(distance);
  const turn = atan2(outward.y, outward.x) / (2 * PI) + 0.5;
  const lobes = sin(vec2(2.3 * outward.x + 1.7 * position.z, 4.1 * outward.y - 2.9 * position.z));
  const radius = distance + min(distance, 0.12) * dot(lobes, vec2(0.045, 0.022));

  const sector = floor(turn * BRANCH_SECTORS);
  const height = (position.z - BRANCH_RISE * distance) / BRANCH_SPACING + 0.382 * sector;
  const random = hashCell(vec3(sector, floor(height), 7));
  const cell = vec2(turn * BRANCH_SECTORS - sector, height - floor(height)).sub(random.xy.mul(0.2).add(0.4));
  const fall = max(1 - dot(cell, cell) / 0.16, 0);
  const plain: Grain = {
    radius,
    turn,
    outward,
    knotDistance: 100,
    knotRadius: 1,
    knotOffset: outward,
    knotSlope: 0,
    dip: 0,
  };
  if (random.z >= knots || fall <= 0) return plain;

  const reach = fall * fall;
  const away = cell.mul(vec2((2 * PI * distance) / BRANCH_SECTORS, BRANCH_SPACING));
  const size = random.z / knots;
  const knotRadius = min(0.13 * distance, 0.018) * (0.22 + 0.78 * min(size * size, 1));
  const near = length(away.mul(vec2(1, 0.72))) / knotRadius;
  const swell = reach / (length(away.mul(vec2(1, 0.5))) / knotRadius + 0.5);
  return {
    radius: radius - 1.5 * knotRadius * swell,
    turn: turn - (cell.x * reach) / (BRANCH_SECTORS * max(near * near, 1)),
    outward,
    knotDistance: near + saturate(1 - 8 * fall) * 6,
    knotRadius,
    knotOffset: away,
    knotSlope: 1.5 * swell * swell + 0.15 * swell,
    dip: (-away.y / knotRadius) * swell * swell * 0.6,
  };
}

/** Years since the pith, and years a metre there. Good and bad seasons come singly and in runs. */
export function ageAt(radius: number, ringWidth: number, unevenness: number): Vec2 {
  const evenYears = radius / ringWidth;
  const rates = vec4(0.093, 0.37, 1.07, 2.51);
  const shares = vec4(0.42, 0.22, 0.18, 0.18).mul(unevenness);
  const angles = rates.mul(evenYears);
  return vec2(evenYears + dot(sin(angles), shares.div(rates)), (1 + dot(cos(angles), shares)) / ringWidth);
}

/** One ring's tissue, averaged over a pixel. */
export interface Ring {
  late: number;
  /** The change in `late` over one year. */
  lateSlope: number;
  /** The share of the pixel in the band of large spring pores. */
  band: number;
  /** 1 where pixels can show single rings, 0 where they cannot. */
  resolved: number;
}

/**
 * Box-filters two ramps that start afresh each year: latewood rises over `late`, and the pore band ends over `band`.
 * `years` is the pixel's width. Beyond what pixels can show, only the means are left.
 */
export function ringAt(phase: number, years: number, late: Vec2, band: Vec2): Ring {
  const width = max(1.15 * years, 0.03);
  const ends = vec4(-0.5, 0.5, -0.5, 0.5).mul(width).add(phase);
  const whole = floor(ends);
  const within = ends.sub(whole);
  const start = vec4(late.x, late.x, band.x, band.x);
  const end = vec4(late.y, late.y, band.y, band.y);
  const mean = vec4(1).sub(start.add(end).mul(0.5));
  const t = saturate(within.sub(start).div(end.sub(start)));
  const rising = t.mul(t).mul(t).mul(t.mul(-0.5).add(1)).mul(end.sub(start));
  const sum = whole
    .mul(mean)
    .add(rising)
    .add(max(within.sub(end), vec4(0)));
  const lost = smoothstep(0.4, 0.68, years);
  const shares = mix(sum.yw.sub(sum.xz).div(width), mean.xz, lost);
  return {
    late: shares.x,
    lateSlope: ((t.y - t.x) / max(width, 0.08)) * (1 - lost),
    band: 1 - shares.y,
    resolved: 1 - lost,
  };
}
