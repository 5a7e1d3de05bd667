/** Light that reaches each cell unscattered, as it enters the cell. */
import type { Point } from '../tree/part.ts';
import { transmittance, type Grid } from './grid.ts';
import { direction, FROM_GROUND, Rays } from './rays.ts';

const RINGS = 4;
const SECTORS = 8;
const SUN_RAYS = 4;
/** Floats a cell in `Sky.moments`: mean radiance; irradiance ÷ π facing up, down and sideways; its X and Z vector. */
export const SKY = 6;

export interface Sky {
  moments: Float32Array;
  /** Visibility of each patch of sky, square-rooted into bytes, for the next finer level to start from. */
  patches: Uint8Array[];
}

/** Adds one direction's visibility to `sum`. Rays that come in from outside start with `outside` at that cell. */
function sweep(
  grid: Grid,
  rays: Rays,
  outside: (at: number) => number,
  weight: number,
  leaving: Float32Array,
  sum: Float32Array,
): void {
  const { columns, layers, extinction } = grid;
  const { from, firstLayer, layerStep, levelWeight, uprightWeight } = rays;
  for (let order = 0; order < columns * columns; order++) {
    const first = rays.visit(order) * layers;
    for (let i = 0, layer = firstLayer; i < layers; i++, layer += layerStep) {
      const at = first + layer;
      const source = from[layer];
      const light = source >= 0 ? leaving[source] : source === FROM_GROUND ? 0 : outside(at);
      sum[at] += light * weight;
      const level = extinction[at * 2];
      const upright = extinction[at * 2 + 1];
      leaving[at] =
        level + upright > 0
          ? light * transmittance(Math.sqrt(level * level * levelWeight + upright * upright * uprightWeight))
          : light;
    }
  }
}

/** `parentCells` gives, for each cell, the one that holds it in the coarser level whose light is `parent`. */
export function solveSky(grid: Grid, raysPerPatch: number, parent?: Sky, parentCells?: Int32Array): Sky {
  const { columns, layers, hasGround } = grid;
  const cells = columns ** 2 * layers;
  const moments = new Float32Array(cells * SKY);
  const [leaving, sum] = [new Float32Array(cells), new Float32Array(cells)];
  const patches: Uint8Array[] = [];
  const rise = (ring: number, within: number): number => 1 - (ring + within) / RINGS;
  let totalRun = 0;
  for (let ring = 0; ring < RINGS; ring++) totalRun += Math.sqrt(1 - rise(ring, 0.5) ** 2);

  // Where ground is everywhere, there is no sky below the horizon.
  for (let patch = 0; patch < RINGS * SECTORS * (hasGround.includes(0) ? 2 : 1); patch++) {
    const ring = Math.floor(patch / SECTORS);
    const turn = (patch + (ring & 1) / 2) / SECTORS;
    const above = parent?.patches[patch];
    const outside = (at: number): number => {
      if (parent) return above ? (above[parentCells![at]] / 255) ** 2 : 0;
      return ring < RINGS ? 1 : 1 - hasGround[(at / layers) | 0];
    };
    sum.fill(0);
    for (let ray = 0; ray < raysPerPatch; ray++) {
      const serial = patch * raysPerPatch + ray;
      const within = (ray + (((patch * 3) % SECTORS) + 0.5) / SECTORS) / raysPerPatch;
      const towards = direction(rise(ring, within), turn + (((serial * 0.618034) % 1) - 0.5) / SECTORS);
      sweep(grid, new Rays(grid, towards, serial), outside, 1 / raysPerPatch, leaving, sum);
    }
    const [x, y, z] = direction(rise(ring, 0.5), turn);
    const share = 1 / (2 * RINGS * SECTORS);
    const upright = Math.abs(y) * 4 * share;
    const side = y > 0 ? 1 : 2;
    const sideways = Math.hypot(x, z) / (2 * SECTORS * totalRun);
    const bytes = (patches[patch] = new Uint8Array(cells));
    for (let at = 0; at < cells; at++) {
      const light = sum[at];
      bytes[at] = Math.sqrt(light) * 255 + 0.5;
      moments[at * SKY] += light * share;
      moments[at * SKY + side] += light * upright;
      moments[at * SKY + 3] += light * sideways;
      moments[at * SKY + 4] += light * x * 4 * share;
      moments[at * SKY + 5] += light * z * 4 * share;
    }
  }
  return { moments, patches };
}

/** The sun's transmittance to each cell. */
export function solveSun(
  grid: Grid,
  towardsSun: Point | null,
  parent?: Float32Array,
  parentCells?: Int32Array,
): Float32Array {
  const sun = new Float32Array(grid.columns ** 2 * grid.layers);
  if (!towardsSun) return sun.fill(1);
  const leaving = new Float32Array(sun.length);
  const outside = (at: number): number =>
    parent ? parent[parentCells![at]] : towardsSun[1] > 0 ? 1 : 1 - grid.hasGround[(at / grid.layers) | 0];
  for (let ray = 0; ray < SUN_RAYS; ray++)
    sweep(grid, new Rays(grid, towardsSun, ray + 1), outside, 1 / SUN_RAYS, leaving, sun);
  return sun;
}
