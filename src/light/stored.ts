import { ease, type Footprint } from './grid.ts';

/** Floats a cell: the `sky`, `sunScatter` and `rest` of a `FieldSample`. */
export const STORED = 12;
export const SKY_UP = 0;
export const SKY_SIDE = 1;
export const SKY_X = 2;
export const SKY_Z = 3;
export const SUN_SCATTER_X = 4;
export const SUN_SCATTER_Y = 5;
export const SUN_SCATTER_Z = 6;
export const SUN_SCATTER = 7;
export const SKY_SCATTER = 8;
export const SKY_SCATTER_Y = 9;
export const SUN = 10;
export const RED = 11;

/** No cell that is blended with one beyond a wall is this many cells from it. */
export const FAR_FROM_WALLS = 2;

/** A level as a shader reads it. */
export interface StoredLevel extends Footprint {
  layers: number;
  layerHeight: number;
  light: Float32Array;
  /** Fours: the ground's height, whether there is any, the blue share of scattered light, and its red share in `inner`. */
  ground: Float32Array;
  /**
   * The light on the darker side of each wall, where `light` has that of the other. Each runs on a cell past the wall, so
   * that filtering never mixes them. In place of `RED` it holds the distance to the wall in cells, negative on its own side.
   */
  inner?: Float32Array;
  /** Its edges have already been faded into what lies beyond. */
  faded: boolean;
}

/** The share of a level's width, on each side, over which it fades into the next. */
const RIM = 0.1;

/** How far a level's own light counts in its `i`th column along an axis. */
export const rimWeight = (i: number, columns: number): number =>
  ease((Math.min(i, columns - 1 - i) - 1) / (columns * RIM));

export const FADED_LAYERS = 3;

/** The same in its `layer`th layer. */
export const topWeight = (layer: number, layers: number): number => ease((layers - 1 - layer) / FADED_LAYERS);
