/** Turns a solved level into the values that a shader reads. */
import { CLEAR } from './direct.ts';
import { SCATTER, SKY_LEAN, SOURCE, SUN_LEAN, type Sources } from './flow.ts';
import { clamp, EXPOSURE, forEachColumn, LEAFY, OPTICS, type Area, type Grid } from './grid.ts';
import type { Daylight, Level } from './level.ts';
import { openSkyOf, SKY } from './sky-weights.ts';
import { smoothFloor, smoothRooms } from './smooth.ts';
import { lightSolids } from './solids.ts';
import {
  RED,
  rimWeight,
  SKY_SCATTER,
  SKY_SCATTER_Y,
  SKY_SIDE,
  SKY_UP,
  STORED,
  SUN,
  SUN_SCATTER,
  SUN_SCATTER_X,
} from './stored.ts';

/** From this optical depth on, a cell counts as holding a clump of leaves. */
const CLUMP_DEPTH = 0.05;

/** The mean weight that a filtered lookup gives the cell that it is in: three quarters along each axis. */
const OWN_WEIGHT = (3 / 4) ** 3;
/** Where nothing else is scattered, this trace of the ground's own bounce decides the tint. */
const TRACE = 0.01;

/**
 * The share of the light that enters a cell which falls, on average, on a surface in it. That is what the cell stops over
 * the area that it holds. A lookup blends in the neighbours, so beside emptier ones the cell is darkened to make up for them.
 */
function ownClearance({ columns, layers, depths, optics }: Grid, at: number): number {
  const depth = depths[at];
  let weight = OWN_WEIGHT;
  for (let side = 0; side < 6; side++) {
    const next = at + (side & 1 ? -1 : 1) * (side < 2 ? 1 : side < 4 ? layers : layers * columns);
    if (next >= 0 && next < depths.length) weight += ((1 - OWN_WEIGHT) / 6) * Math.min(1, depths[next] / depth);
  }
  // The ground lies under its layer's clumps, and not in them.
  const leaves = at % layers ? Math.min(1, depth / CLUMP_DEPTH) * optics[at * OPTICS + LEAFY] : 0;
  return (-Math.expm1(-depth) / depth) ** (1 / weight) * (1 + (optics[at * OPTICS + EXPOSURE] - 1) * leaves);
}

const shareOf = (channel: number, mean: number): number => (mean > 1e-9 ? clamp(channel / mean, 0, 3) : 1);

/** `scatter` is what enters each cell and `sources` what its own matter sends out. */
export function finishLevel(
  level: Level,
  area: Area,
  { cells: sources, ground: bounce }: Sources,
  daylight: Daylight,
  blur: number,
): void {
  const { grid, sky, sun, scatter, light, ground } = level;
  const { columns, layers, heights, hasGround, depths } = grid;
  forEachColumn(area, columns, (column) => {
    let blue = 0;
    let weights = 0;
    for (let layer = 0; layer < layers; layer++) {
      const at = column * layers + layer;
      const from = at * SCATTER;
      const to = at * STORED;
      // The sweeps gave the light that enters the cell. A surface within it is also shaded, and lit, by the rest.
      const clear = depths[at] ? ownClearance(grid, at) : 1;
      const own = at * SOURCE;
      const skyMean = scatter[from] * clear + sources[own] * (1 - clear);
      const sunMean = scatter[from + 1] * clear + sources[own + 1] * (1 - clear);
      // The ground is lit only from above, so its own bounce, from half of all directions, must not tint its layer.
      const bounced = layer || !hasGround[column] ? 0 : (0.5 - TRACE) * clear;
      const total = skyMean + sunMean - (bounce[column * 4] + bounce[column * 4 + 1]) * bounced;
      const red = scatter[from + 2] * clear + sources[own + 2] * (1 - clear) - bounce[column * 4 + 2] * bounced;
      const blueShare = shareOf(
        scatter[from + 3] * clear + sources[own + 3] * (1 - clear) - bounce[column * 4 + 3] * bounced,
        total,
      );
      light[to + SKY_UP] = sky[at * SKY + 1] * clear;
      for (let i = 0; i < 3; i++) {
        light[to + SKY_SIDE + i] = sky[at * SKY + 3 + i] * clear;
        light[to + SUN_SCATTER_X + i] = scatter[from + SUN_LEAN + i] * clear;
      }
      light[to + SUN_SCATTER] = sunMean;
      light[to + SKY_SCATTER] = skyMean;
      light[to + SKY_SCATTER_Y] = scatter[from + SKY_LEAN + 1] * clear;
      light[to + SUN] = sun[at] / CLEAR;
      light[to + RED] = shareOf(red, total);
      blue += blueShare / (1 + layer);
      weights += 1 / (1 + layer);
    }
    ground[column * 4] = heights[column];
    ground[column * 4 + 1] = hasGround[column];
    ground[column * 4 + 2] = blue / weights;
    ground[column * 4 + 3] = light[column * layers * STORED + RED];
  });
  smoothFloor(level, area, blur / grid.cell);
  smoothRooms(level, area);
  lightSolids(level, area);
  if (!level.parent) openRim(level, daylight);
}

/** Fades the coarsest level's sides into the light far from any tree, which a lookup then finds all the way to the horizon. */
function openRim({ grid, light, ground }: Level, { towardsSun, weights }: Daylight): void {
  const { columns, layers, hasGround, groundAlbedo } = grid;
  const sums = [1e-9, 1e-9, 1e-9];
  groundAlbedo.forEach((albedo, i) => (sums[i % 3] += albedo));
  const mean = (sums[0] + sums[1] + sums[2]) / 3;
  const albedo = mean / hasGround.reduce((count, has) => count + has, 1e-9);
  const rise = towardsSun?.[1] ?? 0;
  const [side, x, z] = openSkyOf(weights);
  const opens = [0, 1].map((has) => {
    const bounce = (albedo * has) / 2;
    const sunBounce = bounce * Math.max(0, rise);
    const sun = rise < 0 ? 1 - has : 1;
    return Float32Array.of(
      1,
      side + (1 - has) / 2,
      x,
      z,
      0,
      -sunBounce,
      0,
      sunBounce,
      bounce,
      -bounce,
      sun,
      sums[0] / mean,
    );
  });
  hasGround.forEach((has, column) => {
    const share = 1 - Math.min(rimWeight(column % columns, columns), rimWeight(Math.floor(column / columns), columns));
    if (!share) return;
    ground[column * 4 + 2] += (sums[2] / mean - ground[column * 4 + 2]) * share;
    for (let at = column * layers * STORED; at < (column + 1) * layers * STORED; at += STORED)
      for (let i = 0; i < STORED; i++) light[at + i] += (opens[has][i] - light[at + i]) * share;
  });
}
