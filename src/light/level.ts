/** Solves one level, starting its rays from the next coarser one. */
import type { Point } from '../core/part.ts';
import { solveSky, solveSun, type Sky } from './direct.ts';
import { finishLevel } from './finish.ts';
import type { StoredLevel } from './stored.ts';
import { clamp, firstX, firstZ, type Grid } from './grid.ts';
import { findSources, gatherScatter, SCATTER } from './scatter.ts';

/** What the sun does not change. */
export interface SkyLevel {
  grid: Grid;
  sky: Sky;
  outsideCells: Int32Array;
}

export interface Level extends SkyLevel {
  sun: Uint16Array;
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
    // Levels may disagree on a hollow, but not on the top of the ground.
    const lift = parent.sunk[under] - grid.sunk[column];
    for (let layer = 0; layer < layers; layer++) {
      const theirs = Math.round((layer * layerHeight + lift) / parent.layerHeight - 0.01);
      cells[at++] = under * parent.layers + clamp(theirs, 0, parent.layers - 1);
    }
  }
  return cells;
}

/** Where the coarser level missed a hollow, its light is that of the open air above. */
function darkenUnseenHollows(
  { sunk, layers, layerHeight }: Grid,
  parent: Grid,
  outsideCells: Int32Array,
  scatter: Float32Array,
): void {
  sunk.forEach((depth, column) => {
    const first = column * layers;
    if (!depth || parent.sunk[Math.floor(outsideCells[first] / parent.layers)]) return;
    scatter.fill(0, first * SCATTER, (first + Math.min(layers, Math.floor(depth / layerHeight))) * SCATTER);
  });
}

export function solveSkyLevel(grid: Grid, raysPerPatch: number, keep: boolean, parent?: Level): SkyLevel {
  const outsideCells = parent
    ? findParentCells(grid, parent.grid)
    : new Int32Array(grid.codes.length).map((_, at) => grid.hasGround[(at / grid.layers) | 0]);
  return { grid, outsideCells, sky: solveSky(grid, raysPerPatch, keep, outsideCells, parent?.sky) };
}

export function solveLevel(
  { grid, sky, outsideCells }: SkyLevel,
  towardsSun: Point | null,
  azimuths: number,
  blur: number,
  parent?: Level,
): Level {
  const sun = solveSun(grid, towardsSun, outsideCells, parent?.sun);
  const lit = { grid, sky: sky.moments, sun, towardsSun };
  let earlier: Float32Array = new Float32Array(sun.length * SCATTER);
  if (parent) {
    // The coarser level has already counted the later bounces.
    const coarse = parent.scatter;
    for (let at = 0; at < sun.length; at++) {
      for (let i = 0; i < SCATTER; i++) earlier[at * SCATTER + i] = coarse[outsideCells[at] * SCATTER + i];
    }
    darkenUnseenHollows(grid, parent.grid, outsideCells, earlier);
  } else {
    for (let bounce = 0; bounce < 2; bounce++) earlier = gatherScatter(grid, findSources(lit, earlier), 2, 3);
  }
  const sources = findSources(lit, earlier);
  const scatter = gatherScatter(grid, sources, 4, azimuths, parent && earlier);
  return {
    grid,
    sky,
    outsideCells,
    sun,
    scatter,
    stored: finishLevel(lit, scatter, sources, blur, parent?.stored),
  };
}
