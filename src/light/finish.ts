/** Turns a solved level into the values that a shader reads. */
import { CLEAR } from './direct.ts';
import { SCATTER, SKY_LEAN, SOURCE, SUN_LEAN, type Sources } from './flow.ts';
import { clamp, EXPOSURE, forEachColumn, LEAFY, OPTICS, type Area } from './grid.ts';
import type { Daylight, Level } from './level.ts';
import { openSkyOf, SKY } from './sky-weights.ts';
import { smoothFloor } from './smooth.ts';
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

/** The share of its cell's optical depth that lies between a leaf and the light, on average, leaves being clumped. */
const OWN_SHADE = 0.7;
/** From this optical depth on, a cell counts as holding a clump of leaves. */
const CLUMP_DEPTH = 0.05;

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
  const { columns, layers, heights, hasGround, depths, optics } = grid;
  forEachColumn(area, columns, (column) => {
    let blue = 0;
    let weights = 0;
    for (let layer = 0; layer < layers; layer++) {
      const at = column * layers + layer;
      const from = at * SCATTER;
      const to = at * STORED;
      // The sweeps gave the light that enters the cell. A surface within it is also shaded, and lit, by the rest:
      // by part of the cell's depth, and among clumped leaves by the clump.
      const depth = depths[at];
      let clear = 1;
      if (depth) {
        const leaves = layer ? Math.min(1, depth / CLUMP_DEPTH) * optics[at * OPTICS + LEAFY] : 0;
        clear = Math.exp(-depth * OWN_SHADE) * (1 + (optics[at * OPTICS + EXPOSURE] - 1) * leaves);
      }
      const own = at * SOURCE;
      const skyMean = scatter[from] * clear + sources[own] * (1 - clear);
      const sunMean = scatter[from + 1] * clear + sources[own + 1] * (1 - clear);
      // The ground is lit only from above, so its own bounce, which is half of all directions, must not tint its layer.
      const bounced = layer || !hasGround[column] ? 0 : 0.45 * clear;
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
