/** One level of the field: square columns of cells that stand on the terrain. Layer 0 is centred on the ground. */
export interface Footprint {
  centreX: number;
  centreZ: number;
  /** Width of a cell. */
  cell: number;
  /** Along each side. Column `z * columns + x`. */
  columns: number;
}

export interface Terrain extends Footprint {
  /** Where there is no ground, the height at which the column starts. */
  heights: Float32Array;
  hasGround: Uint8Array;
  /** RGB. */
  groundAlbedo: Float32Array;
  /** Rise per run along X and Z. */
  slopes: Float32Array;
}

export interface Grid extends Terrain {
  /** Cell `column * layers + layer`. */
  layers: number;
  layerHeight: number;
  /** False if matter stands above the top layer. */
  whole: boolean;
  /** Pairs: optical depth per unit of length, level and upright. */
  extinction: Float32Array;
  /** Fours: reflectance plus transmittance as RGB, and the mean of reflectance less transmittance. */
  optics: Float32Array;
}

export const firstX = ({ centreX, cell, columns }: Footprint): number => centreX - (cell * (columns - 1)) / 2;
export const firstZ = ({ centreZ, cell, columns }: Footprint): number => centreZ - (cell * (columns - 1)) / 2;
export const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(value, high));

/** The terrain's height at a place measured in columns. */
export function heightAt({ heights, columns }: Terrain, x: number, z: number): number {
  x = clamp(x, 0, columns - 1.001);
  z = clamp(z, 0, columns - 1.001);
  const at = (z | 0) * columns + (x | 0);
  const near = heights[at] + (heights[at + 1] - heights[at]) * (x - (x | 0));
  const far = heights[at + columns] + (heights[at + columns + 1] - heights[at + columns]) * (x - (x | 0));
  return near + (far - near) * (z - (z | 0));
}

/** e^−depth, to 1% up to a depth of 1.4 and to 0.004 beyond. Several times as fast as `Math.exp`. */
export function transmittance(depth: number): number {
  return 1 / (1 + depth * (1 + depth * (0.5 + depth * (0.15 + depth * 0.066))));
}

/** Optical depth across one cell, averaged over directions. */
export function meanDepth({ extinction, cell, layerHeight }: Grid, at: number): number {
  return ((2 * extinction[at * 2] + extinction[at * 2 + 1]) / 3) * Math.min(cell, layerHeight * 1.5);
}
