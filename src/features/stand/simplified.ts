import type { Geometry } from '../../core/part.ts';

export interface Simplified {
  /** The full geometry. */
  geometry: Geometry;
  /** Values for each of its vertices, as values for each of the simplified one's. */
  carry(values: Float32Array, size: number): Float32Array;
}

/** By a level of detail's positions. What is measured on the full mesh and carried over is the same in every level. */
export const simplifiedFrom: WeakMap<Float32Array, Simplified> = new WeakMap();
