/** One level of the field: square columns of cells that stand on the terrain. Layer 0 is centred on the ground. */
export interface Footprint {
  centreX: number;
  centreZ: number;
  /** Width of a cell. */
  cell: number;
  /** Along each side. Column `z * columns + x`. */
  columns: number;
}

/** Some of a level's cells: the columns from `left` and `back` to just before `right` and `front`, up to `layers`. */
export interface Area {
  left: number;
  right: number;
  back: number;
  front: number;
  layers: number;
}

export interface Terrain extends Footprint {
  /** The height at which each column starts: its lowest floor, if it has one. */
  heights: Float32Array;
  /** How far that lies under the top of the ground. It is 0 except in and about a hollow. */
  sunk: Float32Array;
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
  /** The height of the lowest room. */
  headroom: number;
  /** Each cell's optical depths for level and for upright light, as two of `DEPTHS` steps. 0 is empty. */
  codes: Uint16Array;
  /** Optical depth across the cell, averaged over directions. */
  depths: Float32Array;
  /** `OPTICS` floats a cell. */
  optics: Float32Array;
  /** What stands between neighbouring cells, as walls/faces.ts describes it. */
  faces: Float32Array;
  /** The cell of the coarser level that holds each cell, or `UNSEEN`. In the coarsest level, 1 over ground and else 0. */
  outsideCells: Int32Array;
}

/** A wall hides every cell of the coarser level from this one. */
export const UNSEEN = -1;

export const wholeOf = ({ columns, layers }: Pick<Grid, 'columns' | 'layers'>): Area => ({
  left: 0,
  right: columns,
  back: 0,
  front: columns,
  layers,
});

export function forEachColumn(
  { left, right, back, front }: Area,
  columns: number,
  visit: (column: number) => void,
): void {
  for (let z = back; z < front; z++) for (let x = left; x < right; x++) visit(z * columns + x);
}

type Numbers = Float32Array | Uint16Array | Uint8Array;

/** Moves values that lie column by column with a window that has moved by whole columns. New columns hold rubbish. */
export function shiftColumns(arrays: readonly Numbers[], columns: number, alongX: number, alongZ: number): void {
  for (const values of arrays) {
    const offset = (alongZ * columns + alongX) * (values.length / columns ** 2);
    values.copyWithin(Math.max(0, -offset), Math.max(0, offset));
  }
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

/** Depths are stored in this many steps, about 17% apart, so that a sweep looks its exponentials up. */
export const DEPTHS = 32;
const STEPS_PER_E = 6;
const FAINT = 0.05;
export const depthOfStep = (step: number): number => FAINT * Math.expm1(step / STEPS_PER_E);
export const stepOfDepth = (depth: number): number => Math.min(Math.log1p(depth / FAINT) * STEPS_PER_E, DEPTHS - 1);

const SQUARED_DEPTHS = /* @__PURE__ */ Float64Array.from({ length: DEPTHS }, (_, step) => depthOfStep(step) ** 2);

/** By code, the optical depth of a path whose level and upright parts have these squared lengths, in cells. */
export function depthsAlong(level: number, upright: number): Float32Array {
  const depths = new Float32Array(DEPTHS ** 2);
  for (let code = 0; code < depths.length; code++)
    depths[code] = Math.sqrt(SQUARED_DEPTHS[(code / DEPTHS) | 0] * level + SQUARED_DEPTHS[code % DEPTHS] * upright);
  return depths;
}

export const fraction = (value: number): number => value - Math.floor(value);
export const ease = (t: number): number => (t >= 1 ? 1 : t <= 0 ? 0 : t * t * (3 - 2 * t));
