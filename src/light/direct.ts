/** Light that reaches each cell unscattered, as it enters the cell. */
import { patchDirection, SKY_SECTORS } from '../core/sky-patches.ts';
import type { Point } from '../core/part.ts';
import { forEachColumn, type Area } from './grid.ts';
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
  const belowHorizon = directions[0][1] <= 0;
  const outside = (column: number, layer: number): number => {
    if (known[column]) return own[column * stride + index * layers + layer];
    const cell = outsideCells[column * layers + layer];
    // Round the coarsest level there is only sky, which the ground hides below the horizon.
    if (!coarse) return cell && belowHorizon ? 0 : CLEAR;
    if (cell < 0 || index * coarseLayers >= coarseStride) return 0;
    return coarse[((cell / coarseLayers) | 0) * coarseStride + index * coarseLayers + (cell % coarseLayers)];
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

/** Sums the visible patches into `level.sky`. This is all that the direct light needs when the sky changes. */
export function gatherSky(
  { grid: { columns, layers }, patches, sky, sun }: Level,
  area: Area,
  weights: SkyWeights,
): void {
  const moments = momentsOf(weights).map((value) => value / CLEAR);
  const count = patches.length / sun.length;
  const addHalf = (first: number, column: number): void => {
    for (let layer = 0; layer < layers; layer++) {
      let [mean, upright, side, x, z] = [0, 0, 0, 0, 0];
      const facing = first ? 2 : 1;
      for (
        let patch = first, from = (column * count + first) * layers + layer;
        patch < first + UPPER_PATCHES;
        patch++, from += layers
      ) {
        const seen = patches[from];
        if (!seen) continue;
        mean += seen * moments[patch * SKY];
        upright += seen * moments[patch * SKY + facing];
        side += seen * moments[patch * SKY + 3];
        x += seen * moments[patch * SKY + 4];
        z += seen * moments[patch * SKY + 5];
      }
      const to = (column * layers + layer) * SKY;
      sky[to] += mean;
      sky[to + facing] += upright;
      sky[to + 3] += side;
      sky[to + 4] += x;
      sky[to + 5] += z;
    }
  };
  forEachColumn(area, columns, (column) => {
    sky.fill(0, column * layers * SKY, (column + 1) * layers * SKY);
    for (let first = 0; first < count; first += UPPER_PATCHES) addHalf(first, column);
  });
}
