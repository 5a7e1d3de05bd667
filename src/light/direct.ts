/** Light that reaches each cell unscattered, as it enters the cell. */
import type { Point } from '../core/part.ts';
import type { Grid } from './grid.ts';
import { direction, FROM_GROUND, Rays } from './rays.ts';

const RINGS = 4;
const SECTORS = 8;
const SUN_RAYS = 4;
/** Floats a cell in `Sky.moments`: mean radiance; irradiance ÷ π facing up, down and sideways; its X and Z vector. */
export const SKY = 6;

/** Visibility is kept in sixteen bits. */
export const CLEAR = 65535;

export interface Sky {
  moments: Float32Array;
  /** Visibility of each patch of sky, for the next finer level to start from. */
  patches: Uint16Array[];
}

/** The mean visibility along `directions`. A ray that comes in from outside starts with `outside[outsideCells[cell]]`. */
function sweep(
  grid: Grid,
  directions: Point[],
  serial: number,
  outside: Uint16Array,
  outsideCells: Int32Array,
  leaving: Float32Array,
  sum: Float32Array,
): void {
  const { columns, layers, codes } = grid;
  sum.fill(0);
  for (const towards of directions) {
    const rays = new Rays(grid, towards, serial++);
    const { from, firstLayer, layerStep, passes } = rays;
    for (let row = 0; row < columns; row++) {
      for (let place = 0; place < columns; place++) {
        const first = rays.visit(row, place) * layers;
        for (let i = 0, layer = firstLayer; i < layers; i++, layer += layerStep) {
          const at = first + layer;
          const source = from[layer];
          const light = source >= 0 ? leaving[source] : source === FROM_GROUND ? 0 : outside[outsideCells[at]];
          sum[at] += light;
          leaving[at] = light * passes[codes[at]];
        }
      }
    }
  }
}

/** Round the coarsest level there is only sky, which the ground hides below the horizon. Indexed by `hasGround`. */
const openSky = (towards: Point): Uint16Array => Uint16Array.of(CLEAR, towards[1] > 0 ? CLEAR : 0);

/**
 * `outsideCells` gives, for each cell, the one that holds it in the coarser level; or else its `hasGround`. Without
 * `keep` no finer level can follow.
 */
export function solveSky(grid: Grid, raysPerPatch: number, keep: boolean, outsideCells: Int32Array, parent?: Sky): Sky {
  const cells = grid.codes.length;
  const moments = new Float32Array(cells * SKY);
  const [leaving, sum] = [new Float32Array(cells), new Float32Array(cells)];
  const patches: Uint16Array[] = [];
  const rise = (ring: number, within: number): number => 1 - (ring + within) / RINGS;
  let totalRun = 0;
  for (let ring = 0; ring < RINGS; ring++) totalRun += Math.sqrt(1 - rise(ring, 0.5) ** 2);

  // Where ground is everywhere, there is no sky below the horizon.
  const count = Math.min(RINGS * SECTORS * (grid.hasGround.includes(0) ? 2 : 1), parent?.patches.length ?? Infinity);
  for (let patch = 0; patch < count; patch++) {
    const ring = Math.floor(patch / SECTORS);
    const turn = (patch + (ring & 1) / 2) / SECTORS;
    const middle = direction(rise(ring, 0.5), turn);
    const directions = Array.from({ length: raysPerPatch }, (_, ray) => {
      const within = (ray + (((patch * 3) % SECTORS) + 0.5) / SECTORS) / raysPerPatch;
      return direction(rise(ring, within), turn + ((((patch * raysPerPatch + ray) * 0.618034) % 1) - 0.5) / SECTORS);
    });
    sweep(
      grid,
      directions,
      patch * raysPerPatch,
      parent?.patches[patch] ?? openSky(middle),
      outsideCells,
      leaving,
      sum,
    );
    const sideways = Math.hypot(middle[0], middle[2]) / (2 * SECTORS * totalRun);
    const kept = keep || !patch ? new Uint16Array(cells) : patches[0];
    gather(sum, 1 / raysPerPatch, middle, sideways, moments, kept);
    patches.push(kept);
  }
  return { moments, patches };
}

function gather(
  sum: Float32Array,
  scale: number,
  [x, y, z]: Point,
  sideways: number,
  moments: Float32Array,
  patch: Uint16Array,
): void {
  const share = 1 / (2 * RINGS * SECTORS);
  const upright = Math.abs(y) * 4 * share;
  const alongX = x * 4 * share;
  const alongZ = z * 4 * share;
  const side = y > 0 ? 1 : 2;
  for (let at = 0; at < sum.length; at++) {
    patch[at] = sum[at] * scale + 0.5;
    const light = sum[at] * scale * (1 / CLEAR);
    moments[at * SKY] += light * share;
    moments[at * SKY + side] += light * upright;
    moments[at * SKY + 3] += light * sideways;
    moments[at * SKY + 4] += light * alongX;
    moments[at * SKY + 5] += light * alongZ;
  }
}

/** The sun's transmittance to each cell, out of `CLEAR`. */
export function solveSun(
  grid: Grid,
  towardsSun: Point | null,
  outsideCells: Int32Array,
  parent?: Uint16Array,
): Uint16Array {
  const sun = new Uint16Array(grid.codes.length);
  if (!towardsSun) return sun.fill(CLEAR);
  const sum = new Float32Array(sun.length);
  sweep(
    grid,
    Array<Point>(SUN_RAYS).fill(towardsSun),
    1,
    parent ?? openSky(towardsSun),
    outsideCells,
    sum.slice(),
    sum,
  );
  for (let at = 0; at < sun.length; at++) sun[at] = sum[at] / SUN_RAYS + 0.5;
  return sun;
}
