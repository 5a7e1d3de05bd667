import type { Footprint } from './grid.ts';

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

/** A level as a shader reads it. */
export interface StoredLevel extends Footprint {
  layers: number;
  layerHeight: number;
  light: Float32Array;
  /** Fours: the ground's height, whether there is any, and the blue share of scattered light. */
  ground: Float32Array;
}
