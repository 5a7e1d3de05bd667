/**
 * Parallel rays through a grid, in whole-cell steps, so that each cell lies on one ray and nothing blurs. The rays are
 * straight in the world: between columns they shift by as many layers as the ground does.
 */
import type { Point } from '../tree/part.ts';
import { clamp, firstX, firstZ, type Grid } from './grid.ts';

export const FROM_GROUND = -1;
export const FROM_OUTSIDE = -2;
/** A ray's pattern of side steps repeats after this many. */
const PERIOD = 128;

/** 1 where a line of the given slope steps sideways. */
function sideSteps(slope: number, phase: number): Uint8Array {
  const rise = Math.round(Math.abs(slope) * PERIOD) / PERIOD;
  const steps = new Uint8Array(PERIOD);
  for (let i = 0; i < PERIOD; i++) steps[i] = Math.floor((i + 1) * rise + phase) - Math.floor(i * rise + phase);
  return steps;
}

export class Rays {
  /** For each layer of the current column, the cell that its light comes from. */
  readonly from: Int32Array;
  /** Layers are visited from `firstLayer` by `layerStep`, so that each comes after its source. */
  readonly firstLayer: number;
  readonly layerStep: number;
  /** A cell's optical depth is the root of these times the squares of its two extinctions. */
  readonly levelWeight: number;
  readonly uprightWeight: number;
  private readonly grid: Grid;
  private readonly towards: Float64Array;
  private readonly signX: number;
  private readonly signZ: number;
  private readonly steep: boolean;
  private readonly alongX: boolean;
  private readonly stepsX: Uint8Array;
  private readonly stepsZ: Uint8Array;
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
    this.uprightWeight = (length * towards[1]) ** 2;
    this.levelWeight = length ** 2 - this.uprightWeight;
    this.steep = Math.abs(y) > Math.max(Math.abs(x), Math.abs(z));
    this.alongX = Math.abs(x) > Math.abs(z);
    this.signX = x < 0 ? -1 : 1;
    this.signZ = z < 0 ? -1 : 1;
    this.firstLayer = y > 0 ? layers - 1 : 0;
    this.layerStep = y > 0 ? -1 : 1;
    this.stepsX = sideSteps(x * length, (serial * 0.8191725) % 1);
    this.stepsZ = sideSteps(z * length, (serial * 0.6710436) % 1);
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

  /** Fills `from` for the column that comes `order`th, and returns that column. */
  visit(order: number): number {
    const { from, lifts, signX, signZ, stepsX, stepsZ, towards } = this;
    const { columns, layers, slopes, hasGround } = this.grid;
    const row = (order / columns) | 0;
    const z = signZ > 0 ? columns - 1 - row : row;
    const x = signX > 0 ? columns - 1 - (order - row * columns) : order - row * columns;
    const column = z * columns + x;
    const edgeX = order === row * columns;
    const edgeZ = row === 0;
    const lift = lifts[column];
    // Rounding may dip a ray under ground that it really clears, or the reverse. The true slope decides.
    const rises = towards[1] > towards[0] * slopes[column * 2] + towards[2] * slopes[column * 2 + 1];
    const beneath = hasGround[column] ? FROM_GROUND : FROM_OUTSIDE;

    if (this.steep) {
      const up = -this.layerStep;
      for (let layer = 0; layer < layers; layer++) {
        const stepX = stepsX[(layer + lift) & (PERIOD - 1)];
        const stepZ = stepsZ[(layer + lift) & (PERIOD - 1)];
        // At a side wall the neighbour is taken to be like this column: the level's edge is faded out anyway.
        const source = column + (edgeX ? 0 : stepX * signX) + (edgeZ ? 0 : stepZ * signZ * columns);
        // Columns far wider than a layer is high would otherwise let rays in beneath the crowns.
        const sourceLayer = layer + up + (source === column ? 0 : clamp(lift - lifts[source], -2, 2));
        if (sourceLayer >= layers) from[layer] = FROM_OUTSIDE;
        else if (sourceLayer >= 0) from[layer] = source * layers + sourceLayer;
        else from[layer] = rises && source !== column ? source * layers : beneath;
      }
    } else {
      const stepX = this.alongX ? 1 : stepsX[(z + this.originZ) & (PERIOD - 1)];
      const stepZ = this.alongX ? stepsZ[(x + this.originX) & (PERIOD - 1)] : 1;
      const outside = (edgeX && stepX > 0) || (edgeZ && stepZ > 0);
      const source = column + stepX * signX + stepZ * signZ * columns;
      const shift = outside ? layers : lift - lifts[source];
      const first = source * layers + shift;
      for (let layer = 0; layer < layers; layer++) {
        if (layer + shift >= layers) from[layer] = FROM_OUTSIDE;
        else if (layer + shift >= 0) from[layer] = first + layer;
        else from[layer] = rises ? source * layers : beneath;
      }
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
