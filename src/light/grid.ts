/** One level of the field: square columns of cells that stand on the terrain. Layer 0 is centred on the ground. */
export interface Footprint {
  centreX: number;
  centreZ: number;
  /** Width of a cell. */
  cell: number;
  /** Along each side. Column `z * columns + x`. */
  columns: number;
}

/** Ground that lies above a column's floor, between two heights: a roof, or the hill over a tunnel. */
export interface Cover {
  column: number;
  bottom: number;
  top: number;
  /** RGB. */
  albedo: ArrayLike<number>;
}

export interface Terrain extends Footprint {
  /** The height at which each column starts: its lowest floor, if it has one. */
  heights: Float32Array;
  /** How far that lies under the top of the ground. It is 0 except in and about a hollow. */
  sunk: Float32Array;
  covers: Cover[];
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
  /** Each cell's optical depths for level and for upright light, as two of `DEPTHS` steps. 0 is empty. */
  codes: Uint16Array;
  /** Optical depth across the cell, averaged over directions. */
  depths: Float32Array;
  /** `OPTICS` floats a cell. */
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

/** A cell's optics start with reflectance plus transmittance, as RGB. */
export const OPTICS = 6;
/** The mean of reflectance less transmittance. */
export const BACKWARD = 3;
/** The share of its matter that is leaves. */
export const LEAFY = 4;
/** The leaves' area that stops light, over the area that they have. */
export const EXPOSURE = 5;

/** Depths are stored in this many steps, about 8% apart, so that a sweep looks its exponentials up. */
export const DEPTHS = 64;
const STEPS_PER_E = 12;
const FAINT = 0.05;
export const depthOfStep = (step: number): number => FAINT * Math.expm1(step / STEPS_PER_E);
export const stepOfDepth = (depth: number): number => Math.min(Math.log1p(depth / FAINT) * STEPS_PER_E, DEPTHS - 1);

export const fraction = (value: number): number => value - Math.floor(value);
export const ease = (t: number): number => (t >= 1 ? 1 : t <= 0 ? 0 : t * t * (3 - 2 * t));
