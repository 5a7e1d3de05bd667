/**
 * Parallel rays through a grid, in whole-cell steps, so that each cell lies on one ray and nothing blurs. The rays are
 * straight in the world: between columns they shift by as many layers as the ground does.
 */
import type { Point } from '../core/part.ts';
import { DEPTHS, depthOfStep, firstX, firstZ, type Grid } from './grid.ts';

export const FROM_GROUND = -1;
export const FROM_OUTSIDE = -2;
/** A ray's pattern of side steps repeats after this many. */
const PERIOD = 128;

const SQUARED_DEPTHS = /* @__PURE__ */ Float64Array.from({ length: DEPTHS }, (_, step) => depthOfStep(step) ** 2);

/** Whether a line of the given slope steps sideways at its `i`th step. */
function stepsAside(slope: number, phase: number, i: number): number {
  const rise = Math.round(Math.abs(slope) * PERIOD) / PERIOD;
  return Math.floor((i + 1) * rise + phase) - Math.floor(i * rise + phase);
}

export class Rays {
  /** For each layer of the current column, the cell that its light comes from. */
  readonly from: Int32Array;
  /** Layers are visited from `firstLayer` by `layerStep`, so that each comes after its source. */
  readonly firstLayer: number;
  readonly layerStep: number;
  /** What a cell passes, by its code. */
  readonly passes = new Float32Array(DEPTHS ** 2);
  private readonly grid: Grid;
  private readonly towards: Float64Array;
  private readonly signX: number;
  private readonly signZ: number;
  private readonly steep: boolean;
  private readonly alongX: boolean;
  /** Bit 0 for a step along X, bit 1 for one along Z. */
  private readonly steps = new Uint8Array(PERIOD);
  /** For each such step from the current column: the first cell of the column that it leads to, and the layers gained. */
  private readonly sources = new Int32Array(4);
  private readonly shifts = new Int32Array(4);
  /** How many layers each column stands above a ray. */
  private readonly lifts: Int32Array;
  private readonly originX: number;
  private readonly originZ: number;

  /** `towards` points at the light. Each `serial` dithers the steps differently. */
  constructor(grid: Grid, towards: Point, serial: number) {
    const { cell, columns, layers, layerHeight, heights } = (this.grid = grid);
    this.towards = Float64Array.from(towards);
    const [x, y, z] = [towards[0] / cell, towards[1] / layerHeight, towards[2] / cell];
    const length = 1 / Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
    const upright = (y * length) ** 2;
    const level = Math.max(0, (length / layerHeight) ** 2 - upright);
    for (let code = 0; code < DEPTHS ** 2; code++) {
      this.passes[code] = Math.exp(
        -Math.sqrt(SQUARED_DEPTHS[(code / DEPTHS) | 0] * level + SQUARED_DEPTHS[code % DEPTHS] * upright),
      );
    }
    this.steep = Math.abs(y) > Math.max(Math.abs(x), Math.abs(z));
    this.alongX = Math.abs(x) > Math.abs(z);
    this.signX = x < 0 ? -1 : 1;
    this.signZ = z < 0 ? -1 : 1;
    this.firstLayer = y > 0 ? layers - 1 : 0;
    this.layerStep = y > 0 ? -1 : 1;
    const [phaseX, phaseZ] = [(serial * 0.8191725) % 1, (serial * 0.6710436) % 1];
    for (let i = 0; i < PERIOD; i++)
      this.steps[i] = stepsAside(x * length, phaseX, i) + 2 * stepsAside(z * length, phaseZ, i);
    this.from = new Int32Array(layers);
    // Counted from the world's origin, so that a window that moves finds the same rays.
    this.originX = Math.round(firstX(grid) / cell + 0.25) | 0;
    this.originZ = Math.round(firstZ(grid) / cell + 0.25) | 0;
    const climbX = !this.steep && this.alongX ? y * length * this.signX : 0;
    const climbZ = !this.steep && !this.alongX ? y * length * this.signZ : 0;
    const phase = (serial * 0.5497005 - climbX * this.originX - climbZ * this.originZ) % 1;
    const lifts = (this.lifts = new Int32Array(columns ** 2));
    for (let j = 0, column = 0; j < columns; j++) {
      for (let i = 0; i < columns; i++, column++)
        lifts[column] = Math.floor(heights[column] / layerHeight - climbX * i - climbZ * j + phase);
    }
  }

  /** Fills `from` for the `place`th column of the `row`th row, counted from the light's side, and returns that column. */
  visit(row: number, place: number): number {
    const { from, lifts, signX, signZ, steps, towards } = this;
    const { columns, layers, slopes, hasGround } = this.grid;
    const z = signZ > 0 ? columns - 1 - row : row;
    const x = signX > 0 ? columns - 1 - place : place;
    const column = z * columns + x;
    const lift = lifts[column];
    // Rounding may dip a ray under ground that it really clears, or the reverse. The true slope decides.
    const rises = towards[1] > towards[0] * slopes[column * 2] + towards[2] * slopes[column * 2 + 1];
    const beneath = hasGround[column] ? FROM_GROUND : FROM_OUTSIDE;

    if (this.steep) {
      const { sources, shifts } = this;
      for (let step = 0; step < 4; step++) {
        // At a side wall the neighbour is taken to be like this column: the level's edge is faded out anyway.
        const source = column + (place ? (step & 1) * signX : 0) + (row ? (step >> 1) * signZ * columns : 0);
        const gain = lift - lifts[source];
        sources[step] = source * layers;
        // Columns far wider than a layer is high would otherwise let rays in beneath the crowns.
        shifts[step] = (gain > 2 ? 2 : gain < -2 ? -2 : gain) - this.layerStep;
      }
      for (let layer = 0; layer < layers; layer++) {
        const step = steps[(layer + lift) & (PERIOD - 1)];
        const sourceLayer = layer + shifts[step];
        if (sourceLayer >= layers) from[layer] = FROM_OUTSIDE;
        else if (sourceLayer >= 0) from[layer] = sources[step] + sourceLayer;
        else from[layer] = rises && sources[step] !== sources[0] ? sources[step] : beneath;
      }
    } else {
      const step = steps[(this.alongX ? x + this.originX : z + this.originZ) & (PERIOD - 1)];
      const source = column + (step & 1) * signX + (step >> 1) * signZ * columns;
      const shift = (!place && step & 1) || (!row && step & 2) ? layers : lift - lifts[source];
      const first = source * layers + shift;
      const end = shift > 0 ? layers - shift : layers;
      let layer = 0;
      for (; layer + shift < 0 && layer < layers; layer++) from[layer] = rises ? source * layers : beneath;
      for (; layer < end; layer++) from[layer] = first + layer;
      for (; layer < layers; layer++) from[layer] = FROM_OUTSIDE;
    }
    if (!rises && beneath === FROM_GROUND) from[0] = FROM_GROUND;
    return column;
  }
}

/** The unit vector at a sine of elevation and a share of a turn. */
export function direction(rise: number, turn: number): Point {
  const run = Math.sqrt(1 - rise * rise);
  return [run * Math.cos(turn * 2 * Math.PI), rise, run * Math.sin(turn * 2 * Math.PI)];
}
