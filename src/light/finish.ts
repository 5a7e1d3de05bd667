/** Turns a solved level into the values that a shader reads. */
import { CLEAR, SKY } from './direct.ts';
import { fadeEdges } from './fade.ts';
import { clamp, EXPOSURE, LEAFY, OPTICS } from './grid.ts';
import { SCATTER, type Lit, type Sources } from './scatter.ts';
import { smoothFloor } from './smooth.ts';
import { lightSolids } from './solids.ts';
import { RED, SKY_SCATTER, SKY_SCATTER_Y, SKY_UP, STORED, SUN, SUN_SCATTER, type StoredLevel } from './stored.ts';

/** The share of its cell's optical depth that lies between a leaf and the light, on average, leaves being clumped. */
const OWN_SHADE = 0.7;
/** From this optical depth on, a cell counts as holding a clump of leaves. */
const CLUMP_DEPTH = 0.05;

/** Under a half, since on a slope fewer rays than half may meet the ground. */
const OWN_BOUNCE = 0.45;

const shareOf = (channel: number, mean: number): number => (mean > 1e-9 ? clamp(channel / mean, 0, 3) : 1);

/** `scatter` is what enters each cell and `sources` what its own matter sends out. */
export function finishLevel(
  lit: Lit,
  scatter: Float32Array,
  { cells: sources, ground: bounce }: Sources,
  blur: number,
  parent?: StoredLevel,
): StoredLevel {
  const { grid, sky, sun } = lit;
  const { centreX, centreZ, cell, columns, layers, layerHeight, heights, hasGround, depths, optics } = grid;
  const light = new Float32Array(sun.length * STORED);
  const ground = new Float32Array(columns ** 2 * 4);
  for (let column = 0; column < columns ** 2; column++) {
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
      const skyMean = scatter[from] * clear + sources[from] * (1 - clear);
      const sunMean = scatter[from + 1] * clear + sources[from + 1] * (1 - clear);
      // The ground is lit only from above, so its own bounce, half of all that there is, must not tint its layer.
      const own = layer ? 0 : OWN_BOUNCE * clear;
      const total = skyMean + sunMean - (bounce[column * 4] + bounce[column * 4 + 1]) * own;
      const redShare = shareOf(
        scatter[from + 2] * clear + sources[from + 2] * (1 - clear) - bounce[column * 4 + 2] * own,
        total,
      );
      const blueShare = shareOf(
        scatter[from + 3] * clear + sources[from + 3] * (1 - clear) - bounce[column * 4 + 3] * own,
        total,
      );
      light[to + SKY_UP] = sky[at * SKY + 1] * clear;
      for (let i = 1; i < 4; i++) {
        light[to + i] = sky[at * SKY + 2 + i] * clear;
        light[to + 3 + i] = scatter[from + 4 + i] * clear;
      }
      light[to + SUN_SCATTER] = sunMean;
      light[to + SKY_SCATTER] = skyMean;
      light[to + SKY_SCATTER_Y] = scatter[from + 4] * clear;
      light[to + SUN] = sun[at] / CLEAR;
      light[to + RED] = redShare;
      const weight = 1 / (1 + layer);
      blue += weight * blueShare;
      weights += weight;
    }
    ground[column * 4] = heights[column];
    ground[column * 4 + 1] = hasGround[column];
    ground[column * 4 + 2] = blue / weights;
  }
  smoothFloor(grid, light, blur / cell);
  lightSolids(grid, light);
  const level = { centreX, centreZ, cell, columns, layers, layerHeight, light, ground };
  fadeEdges(level, parent ?? openGround(lit), !!parent);
  return level;
}

/** The light far from any tree, over this level's ground. */
function openGround({ grid, towardsSun }: Lit): StoredLevel {
  const { columns, heights, hasGround, groundAlbedo } = grid;
  const sums = [1e-9, 1e-9, 1e-9];
  groundAlbedo.forEach((albedo, i) => (sums[i % 3] += albedo));
  const mean = (sums[0] + sums[1] + sums[2]) / 3;
  const albedo = mean / hasGround.reduce((count, has) => count + has, 1e-9);
  const rise = towardsSun?.[1] ?? 0;
  const light = new Float32Array(columns ** 2 * STORED);
  const ground = new Float32Array(columns ** 2 * 4);
  hasGround.forEach((has, column) => {
    const bounce = (albedo * has) / 2;
    const sunBounce = bounce * Math.max(0, rise);
    light.set(
      [1, 1 - has / 2, 0, 0, 0, -sunBounce, 0, sunBounce, bounce, -bounce, rise < 0 ? 1 - has : 1, sums[0] / mean],
      column * STORED,
    );
    ground.set([heights[column], has, sums[2] / mean], column * 4);
  });
  return { ...grid, layers: 1, light, ground };
}
