/** Light that reaches each cell unscattered, as it enters the cell. */
import { patchDirection, SKY_SECTORS } from '../core/sky-patches.ts';
import type { Point } from '../core/part.ts';
import { clamp, forEachColumn, type Area, type Grid } from './grid.ts';
import type { Level } from './level.ts';
import { Rays } from './rays.ts';
import { momentsOf, SKY, UPPER_PATCHES, type SkyWeights } from './sky-weights.ts';

const SUN_RAYS = 4;
/** Visibility is kept in sixteen bits. */
export const CLEAR = 65535;

/**
 * Sweeps along `directions`, and keeps their mean visibility as entry `index` of each column of `of(level)`. A ray that
 * comes in from outside starts with what is known of its cell, or else with the coarser level's light.
 */
function trace(
  level: Level,
  area: Area,
  rays: Rays,
  directions: Point[],
  serial: number,
  of: (level: Level) => Uint16Array,
  index: number,
): void {
  const { grid, known, parent } = level;
  const { columns, layers, outsideCells } = grid;
  const [own, coarse] = [of(level), parent && of(parent)];
  const stride = own.length / columns ** 2;
  const coarseLayers = parent?.grid.layers ?? 1;
  const coarseStride = (coarse?.length ?? 0) / columns ** 2;
  const [x, y, z] = directions[0];
  const belowHorizon = y <= 0;
  /** How far above a cell's centre a ray enters it, in layers. */
  const entryOf = ({ cell, layerHeight }: Grid): number =>
    clamp((y * cell) / layerHeight / Math.max(Math.abs(x), Math.abs(z)), -1, 1) / 2;
  const [entry, coarseEntry] = [entryOf(grid), entryOf(parent?.grid ?? grid)];
  const rise = grid.layerHeight / (parent?.grid.layerHeight ?? 1);
  const outside = (column: number, layer: number): number => {
    if (known[column]) return own[column * stride + index * layers + layer];
    const cell = outsideCells[column * layers + layer];
    // Round the coarsest level there is only sky, which the ground hides below the horizon.
    if (!coarse) return cell && belowHorizon ? 0 : CLEAR;
    if (cell < 0 || index * coarseLayers >= coarseStride) return 0;
    const under = (cell / coarseLayers) | 0;
    const theirs = cell - under * coarseLayers;
    const at = under * coarseStride + index * coarseLayers + theirs;
    // Light fades quickly down a crown, so it is read at the very height where the ray comes in.
    const above = (layer + entry) * rise - coarseEntry - theirs;
    const next = above > 0 ? 1 : -1;
    if (Math.abs(above) > 1 || theirs + next < 0 || theirs + next >= coarseLayers || parent!.walls?.sides[cell])
      return coarse[at];
    return coarse[at] + (coarse[at + next] - coarse[at]) * Math.abs(above);
  };
  for (const towards of directions) rays.sweep(towards, serial++, outside);
  keepMeans(rays.sum, 1 / directions.length, area, columns, own, index * layers);
}

function keepMeans(
  sum: Float32Array,
  scale: number,
  area: Area,
  columns: number,
  kept: Uint16Array,
  offset: number,
): void {
  const [layers, stride] = [sum.length / columns ** 2, kept.length / columns ** 2];
  for (let z = area.back; z < area.front; z++) {
    for (let column = z * columns + area.left; column < z * columns + area.right; column++) {
      const from = (column * layers) | 0;
      const to = (column * stride + offset) | 0;
      for (let layer = 0; layer < area.layers; layer++) {
        kept[to + layer] = sum[from + layer] * scale + 0.5;
        sum[from + layer] = 0;
      }
    }
  }
}

export function traceSky(level: Level, area: Area, raysPerPatch: number): void {
  const rays = new Rays(level.grid, level.walls, area);
  for (let patch = 0; patch < level.patches.length / level.sun.length; patch++) {
    const directions = Array.from({ length: raysPerPatch }, (_, ray) =>
      patchDirection(
        patch,
        (ray + (((patch * 3) % SKY_SECTORS) + 0.5) / SKY_SECTORS) / raysPerPatch,
        ((patch * raysPerPatch + ray) * 0.618034) % 1,
      ),
    );
    trace(level, area, rays, directions, patch * raysPerPatch, ({ patches }) => patches, patch);
  }
}

export function traceSun(level: Level, area: Area, towardsSun: Point | null): void {
  if (!towardsSun) return void level.sun.fill(CLEAR);
  const rays = new Rays(level.grid, level.walls, area);
  trace(level, area, rays, Array<Point>(SUN_RAYS).fill(towardsSun), 1, ({ sun }) => sun, 0);
}

/** Adds one ring of patches to one column's moments. Within a ring, all but the lean grow alike. */
function addRing(
  patches: Uint16Array,
  first: number,
  layers: number,
  moments: Float64Array,
  ring: number,
  sky: Float32Array,
  to: number,
): void {
  const at = ring * SKY_SECTORS * SKY;
  const upright = at < UPPER_PATCHES * SKY ? 1 : 2;
  const perMean = 1 / moments[at];
  for (let layer = 0; layer < layers; layer++, to += SKY) {
    let mean = 0;
    let x = 0;
    let z = 0;
    for (let sector = 0; sector < SKY_SECTORS; sector++) {
      const seen = patches[first + sector * layers + layer];
      mean += seen * moments[at + sector * SKY];
      x += seen * moments[at + sector * SKY + 4];
      z += seen * moments[at + sector * SKY + 5];
    }
    sky[to] += mean;
    sky[to + upright] += mean * moments[at + upright] * perMean;
    sky[to + 3] += mean * moments[at + 3] * perMean;
    sky[to + 4] += x;
    sky[to + 5] += z;
  }
}

/** Sums the visible patches into `level.sky`. This is all that the direct light needs when the sky changes. */
export function gatherSky(
  { grid: { columns, layers }, patches, sky, sun }: Level,
  area: Area,
  weights: SkyWeights,
): void {
  // A black patch must still tell its ring's proportions.
  const moments = Float64Array.from(
    momentsOf(Array.from(weights, (weight) => weight + 1e-9)),
    (value) => value / CLEAR,
  );
  const count = patches.length / sun.length;
  forEachColumn(area, columns, (column) => {
    sky.fill(0, column * layers * SKY, (column + 1) * layers * SKY);
    for (let ring = 0; ring < count / SKY_SECTORS; ring++)
      addRing(
        patches,
        ((column * count + ring * SKY_SECTORS) * layers) | 0,
        layers,
        moments,
        ring,
        sky,
        column * layers * SKY,
      );
  });
}
