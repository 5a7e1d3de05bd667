/**
 * Parallel rays through a grid, in whole-cell steps, so that each cell lies on one ray and nothing blurs. The rays are
 * straight in the world: between columns they shift by as many layers as the ground does.
 */
import type { Point } from '../core/part.ts';
import { depthsAlong, firstX, firstZ, type Area, type Grid } from './grid.ts';
import type { Walls } from './walls/faces.ts';

/** A ray's pattern of side steps repeats after this many. */
const PERIOD = 128;

/** The light that comes into a cell from beyond the area that is swept. */
export type Outside = (column: number, layer: number) => number;

/** Whether a line of the given slope steps sideways at its `i`th step. */
function stepsAside(slope: number, phase: number, i: number): number {
  const rise = Math.round(Math.abs(slope) * PERIOD) / PERIOD;
  return Math.floor((i + 1) * rise + phase) - Math.floor(i * rise + phase);
}

export class Rays {
  /** The light that has entered each cell, over all sweeps so far. */
  readonly sum: Float32Array;
  readonly #grid: Grid;
  readonly #walls: Walls | undefined;
  readonly #area: Area;
  /** What leaves the cells of the last two rows. */
  readonly #leaving: Float32Array;
  /** How many layers each column stands above a ray. */
  readonly #lifts: Int32Array;
  /** Bit 0 for a step along X, bit 1 for one along Z. */
  readonly #steps = new Uint8Array(PERIOD);
  /** For each such step from the current column: where the column that it leads to starts in `leaving`, and the layers gained. */
  readonly #sources = new Int32Array(4);
  readonly #shifts = new Int32Array(4);
  /** What a cell passes, by its code. */
  #passes: Float32Array = new Float32Array(0);
  /** The direction, the layers that a ray climbs for each column along X and Z, its phase, and layers to a unit of height. */
  readonly #line = new Float64Array(7);
  readonly #gated: Uint8Array;
  #signX = 1;
  #signZ = 1;

  constructor(grid: Grid, walls: Walls | undefined, area: Area) {
    this.#grid = grid;
    this.#walls = walls;
    this.#area = area;
    this.#gated = walls?.gated ?? new Uint8Array(grid.columns ** 2);
    this.sum = new Float32Array(grid.codes.length);
    this.#leaving = new Float32Array(2 * grid.columns * grid.layers);
    this.#lifts = new Int32Array(grid.columns ** 2);
  }

  /** `towards` points at the light. Each `serial` dithers the steps differently. */
  sweep(towards: Point, serial: number, outside: Outside): void {
    const grid = this.#grid;
    const { cell, layerHeight } = grid;
    const { back, front } = this.#area;
    const steps = this.#steps;
    const [x, y, z] = [towards[0] / cell, towards[1] / layerHeight, towards[2] / cell];
    const length = 1 / Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
    const upright = (y * length) ** 2;
    const passes = (this.#passes = depthsAlong(Math.max(0, (length / layerHeight) ** 2 - upright), upright));
    for (let code = 0; code < passes.length; code++) passes[code] = Math.exp(-passes[code]);
    const steep = Math.abs(y) > Math.max(Math.abs(x), Math.abs(z));
    const alongX = Math.abs(x) > Math.abs(z);
    const signX = (this.#signX = x < 0 ? -1 : 1);
    const signZ = (this.#signZ = z < 0 ? -1 : 1);
    const [phaseX, phaseZ] = [(serial * 0.8191725) % 1, (serial * 0.6710436) % 1];
    for (let i = 0; i < PERIOD; i++)
      steps[i] = stepsAside(x * length, phaseX, i) + 2 * stepsAside(z * length, phaseZ, i);
    // Counted from the world's origin, so that a window that moves finds the same rays.
    const [originX, originZ] = [Math.round(firstX(grid) / cell) | 0, Math.round(firstZ(grid) / cell) | 0];
    const climbX = !steep && alongX ? y * length * signX : 0;
    const climbZ = !steep && !alongX ? y * length * signZ : 0;
    const phase = (serial * 0.5497005 - climbX * originX - climbZ * originZ) % 1;

    this.#line.set([towards[0], towards[1], towards[2], climbX, climbZ, phase, 1 / layerHeight]);
    for (let row = 0; row < front - back; row++) {
      const j = signZ > 0 ? front - 1 - row : back + row;
      this.#sweepRow(j, !row, steep, alongX, alongX ? originX : j + originZ, outside);
    }
  }

  /** A function of its own, which the engine optimises once for all sweeps. `origin` is the row's place in the pattern of steps. */
  #sweepRow(j: number, isFirst: boolean, steep: boolean, alongX: boolean, origin: number, outside: Outside): void {
    const { heights, slopes, hasGround } = this.#grid;
    const { left, right } = this.#area;
    const columns = this.#grid.columns | 0;
    const layers = this.#grid.layers | 0;
    const line = this.#line;
    const lifts = this.#lifts;
    const sources = this.#sources;
    const shifts = this.#shifts;
    const signX = this.#signX;
    for (let place = 0; place < right - left; place++) {
      const i = signX > 0 ? right - 1 - place : left + place;
      const column = j * columns + i;
      const lift = Math.floor(heights[column] * line[6] - line[3] * i - line[4] * j + line[5]) | 0;
      lifts[column] = lift;
      // Rounding may dip a ray under ground that it really clears, or the reverse. The true slope decides.
      const rises = line[1] > line[0] * slopes[column * 2] + line[2] * slopes[column * 2 + 1];
      const own = ((j & 1) * columns + i) * layers;
      const only = this.#steps[(alongX ? i + origin : origin) & (PERIOD - 1)];
      for (let step = steep ? 0 : only; step <= (steep ? 3 : only); step++) {
        const isBeyond = (!place && (step & 1) > 0) || (isFirst && step > 1);
        // Not a product, whose −0 would turn every index into a float.
        const stepX = step & 1 ? signX : 0;
        const stepZ = step & 2 ? this.#signZ : 0;
        const gain = isBeyond ? layers : lift - lifts[column + stepX + stepZ * columns];
        sources[step] = (((j + stepZ) & 1) * columns + i + stepX) * layers;
        // Columns far wider than a layer is high would otherwise let steep rays in beneath the crowns.
        shifts[step] = steep && !isBeyond ? Math.max(-2, Math.min(gain, 2)) + (line[1] > 0 ? 1 : -1) : gain;
      }
      const buried = !rises && hasGround[column] > 0;
      if (steep || this.#gated[column])
        this.#cross(column, own, steep ? -1 : only, line[1] > 0, rises, buried, outside);
      else this.#crossLevel(column, own, sources[only], shifts[only], rises, buried, outside);
    }
  }

  /** The usual column, written for speed: every layer takes the same step, and no wall is near. */
  #crossLevel(
    column: number,
    own: number,
    source: number,
    shift: number,
    rises: boolean,
    buried: boolean,
    outside: Outside,
  ): void {
    const { layers, codes, hasGround } = this.#grid;
    const { sum } = this;
    const leaving = this.#leaving;
    const passes = this.#passes;
    const top = this.#area.layers;
    const first = column * layers;
    const end = Math.min(top, top - shift);
    const start = Math.min(top, Math.max(+buried, 0 - shift));
    for (let layer = 0; layer < top; layer++) {
      if (layer === start) {
        for (; layer < end; layer++) {
          const light = leaving[source + shift + layer];
          sum[first + layer] += light;
          leaving[own + layer] = light * passes[codes[first + layer]];
        }
        if (layer === top) return;
      }
      const light =
        layer >= start || !(rises || hasGround[column]) ? outside(column, layer) : rises ? leaving[source] : 0;
      sum[first + layer] += light;
      leaving[own + layer] = light * passes[codes[first + layer]];
    }
  }

  /** Any column. Without an `only` step, each layer has its own, and follows the one that its light comes from. */
  #cross(
    column: number,
    own: number,
    only: number,
    downwards: boolean,
    rises: boolean,
    buried: boolean,
    outside: Outside,
  ): void {
    const { layers, codes, hasGround } = this.#grid;
    const { sum } = this;
    const leaving = this.#leaving;
    const passes = this.#passes;
    const steps = this.#steps;
    const sources = this.#sources;
    const shifts = this.#shifts;
    const top = this.#area.layers;
    const first = column * layers;
    const lift = this.#lifts[column];
    const gated = this.#gated[column];
    for (let i = 0; i < top; i++) {
      const layer = downwards ? top - 1 - i : i;
      const step = only < 0 ? steps[(layer + lift) & (PERIOD - 1)] : only;
      let from = layer + shifts[step];
      if (from < 0 && rises && step) from = 0;
      let light = 0;
      if (from >= top || (from < 0 && !hasGround[column])) light = outside(column, layer);
      else if (from >= 0) {
        light = leaving[sources[step] + from];
        if (Math.min(layer, from) < gated && light)
          light *= this.#walls!.gate(
            first + layer,
            step & 1 ? this.#signX : 0,
            from - layer,
            step & 2 ? this.#signZ : 0,
          );
      }
      if (buried && !layer) light = 0;
      sum[first + layer] += light;
      leaving[own + layer] = light * passes[codes[first + layer]];
    }
  }
}
