/** Solves one level, starting its rays from the next coarser one. */
import type { Point } from '../tree/part.ts';
import { solveSky, solveSun, type Sky } from './direct.ts';
import { finishLevel, type StoredLevel } from './finish.ts';
import { clamp, firstX, firstZ, type Grid } from './grid.ts';
import { SCATTER, scatterOnce } from './scatter.ts';
import type { FieldQuality } from './tiers.ts';

/** What the sun does not change. */
export interface SkyLevel {
  grid: Grid;
  sky: Sky;
  parentCells?: Int32Array;
}

export interface Level extends SkyLevel {
  sun: Float32Array;
  scatter: Float32Array;
  stored: StoredLevel;
}

function findParentCells(grid: Grid, parent: Grid): Int32Array {
  const { cell, columns, layers, layerHeight } = grid;
  const nearest = (offset: number): number => clamp(Math.round(offset / parent.cell), 0, parent.columns - 1);
  const [offsetX, offsetZ] = [firstX(grid) - firstX(parent), firstZ(grid) - firstZ(parent)];
  const cells = new Int32Array(columns ** 2 * layers);
  for (let column = 0, at = 0; column < columns ** 2; column++) {
    const under =
      nearest(offsetZ + ((column / columns) | 0) * cell) * parent.columns +
      nearest(offsetX + (column % columns) * cell);
    for (let layer = 0; layer < layers; layer++) {
      cells[at++] =
        under * parent.layers +
        Math.min(Math.round((layer * layerHeight) / parent.layerHeight - 0.01), parent.layers - 1);
    }
  }
  return cells;
}

export function solveSkyLevel(grid: Grid, quality: FieldQuality, parent?: Level): SkyLevel {
  const parentCells = parent && findParentCells(grid, parent.grid);
  return { grid, parentCells, sky: solveSky(grid, quality.raysPerPatch, parent?.sky, parentCells) };
}

export function solveLevel(
  { grid, sky, parentCells }: SkyLevel,
  towardsSun: Point | null,
  quality: FieldQuality,
  parent?: Level,
): Level {
  const sun = solveSun(grid, towardsSun, parent?.sun, parentCells);
  const lit = { grid, sky: sky.moments, sun, towardsSun };
  let scatter: Float32Array = new Float32Array(sun.length * SCATTER);
  if (parent) {
    // The coarser level has already counted the later bounces.
    for (let at = 0; at < sun.length; at++) {
      for (let i = 0; i < SCATTER; i++) scatter[at * SCATTER + i] = parent.scatter[parentCells![at] * SCATTER + i];
    }
  } else {
    for (let bounce = 0; bounce < 2; bounce++) scatter = scatterOnce(lit, scatter, 2, 4);
  }
  scatter = scatterOnce(lit, scatter, 4, quality.scatterAzimuths, parent && scatter);
  return { grid, sky, parentCells, sun, scatter, stored: finishLevel(lit, scatter, parent?.stored) };
}
