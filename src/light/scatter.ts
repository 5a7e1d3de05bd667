/**
 * Light scattered by leaves, bark and ground. Four numbers travel along a ray: the mean of R, G and B for the sky's
 * light and for the sun's, and the red and blue of their sum. The sky's radiance is 1 and the sun's irradiance is π.
 */
import type { Point } from '../core/part.ts';
import { CLEAR, SKY } from './direct.ts';
import { BACKWARD, EXPOSURE, LEAFY, OPTICS, type Grid } from './grid.ts';
import { direction, FROM_GROUND, Rays } from './rays.ts';

/**
 * Floats a cell: the mean radiances of sky, sun, red and blue; then the first moments of the sky's along Y and of the
 * sun's along X, Y and Z, scaled so that irradiance ÷ π is mean + moment · normal.
 */
export const SCATTER = 8;

export interface Lit {
  grid: Grid;
  sky: Float32Array;
  sun: Uint16Array;
  towardsSun: Point | null;
}

/** What each cell sends out: four radiances, then the vector by which they lean towards the light. */
export interface Sources {
  cells: Float32Array;
  ground: Float32Array;
}

/** Writes the four radiances that leave a surface of albedo `r`, `g`, `b`. */
function reflect(
  target: Float32Array,
  to: number,
  r: number,
  g: number,
  b: number,
  sky: number,
  sun: number,
  scatter: Float32Array,
  at: number,
  skyScatter: number,
  sunScatter: number,
): void {
  const total = scatter[at] + scatter[at + 1];
  const red = total > 0 ? scatter[at + 2] / total : 1;
  const blue = total > 0 ? scatter[at + 3] / total : 1;
  const white = (r + g + b) / 3;
  const tinted = (r * red + g * Math.max(0, 3 - red - blue) + b * blue) / 3;
  target[to] = sky * white + skyScatter * tinted;
  target[to + 1] = sun * white + sunScatter * tinted;
  target[to + 2] = r * (sky + sun + (skyScatter + sunScatter) * red);
  target[to + 3] = b * (sky + sun + (skyScatter + sunScatter) * blue);
}

export function findSources({ grid, sky, sun, towardsSun }: Lit, scatter: Float32Array): Sources {
  const { columns, layers, depths, optics, slopes, groundAlbedo } = grid;
  const [sunX, sunY, sunZ] = towardsSun ?? [0, 0, 0];
  const cells = new Float32Array(sun.length * SCATTER);
  for (let at = 0; at < sun.length; at++) {
    const depth = depths[at];
    if (!depth) continue;
    // Some light that a leaf scatters meets another before it leaves the cell (Smolander and Stenberg's recollision).
    const again = optics[at * OPTICS + LEAFY] * (1 + (optics[at * OPTICS + EXPOSURE] * Math.expm1(-depth)) / depth);
    const r = optics[at * OPTICS];
    const g = optics[at * OPTICS + 1];
    const b = optics[at * OPTICS + 2];
    const beam = towardsSun ? sun[at] / CLEAR : 0;
    const to = at * SCATTER;
    reflect(
      cells,
      to,
      (r * (1 - again)) / (1 - r * again),
      (g * (1 - again)) / (1 - g * again),
      (b * (1 - again)) / (1 - b * again),
      sky[at * SKY],
      beam / 4,
      scatter,
      to,
      scatter[to],
      scatter[to + 1],
    );
    // What reflects more than it transmits is brighter from the side of its light. 2/3 is the mean cosine of seen faces.
    const mean = sky[at * SKY] + beam / 4 + scatter[to] + scatter[to + 1];
    const lean = optics[at * OPTICS + BACKWARD] / ((r + g + b) * mean) || 0;
    cells[to + 4] = lean * (sky[at * SKY + 4] + beam * sunX + 2 * scatter[to + 5]);
    cells[to + 5] =
      lean * (sky[at * SKY + 1] - sky[at * SKY + 2] + beam * sunY + 2 * (scatter[to + 4] + scatter[to + 6]));
    cells[to + 6] = lean * (sky[at * SKY + 5] + beam * sunZ + 2 * scatter[to + 7]);
  }
  const ground = new Float32Array(columns ** 2 * 4);
  for (let column = 0; column < columns ** 2; column++) {
    const at = column * layers;
    const y = 1 / Math.sqrt(slopes[column * 2] ** 2 + 1 + slopes[column * 2 + 1] ** 2);
    const x = -slopes[column * 2] * y;
    const z = -slopes[column * 2 + 1] * y;
    const through = Math.exp(-depths[at]);
    const seen =
      sky[at * SKY + 3] * (1 - y * y) +
      (sky[at * SKY + 1] * (y * y + y) + sky[at * SKY + 4] * x + sky[at * SKY + 5] * z) / 2;
    const beam = (sun[at] / CLEAR) * Math.max(0, x * sunX + y * sunY + z * sunZ);
    const to = at * SCATTER;
    const skyScatter = Math.max(0, scatter[to] + scatter[to + 4] * y);
    const sunScatter = Math.max(0, scatter[to + 1] + scatter[to + 5] * x + scatter[to + 6] * y + scatter[to + 7] * z);
    const albedo = column * 3;
    reflect(
      ground,
      column * 4,
      groundAlbedo[albedo],
      groundAlbedo[albedo + 1],
      groundAlbedo[albedo + 2],
      Math.max(0, seen) * through,
      beam * through,
      scatter,
      to,
      skyScatter,
      sunScatter,
    );
  }
  return { cells, ground };
}

function sweep(
  grid: Grid,
  towards: Point,
  serial: number,
  share: number,
  sources: Sources,
  outside: Float32Array | undefined,
  leaving: Float32Array,
  sum: Float32Array,
): void {
  const { columns, layers, codes, hasGround } = grid;
  const { cells, ground } = sources;
  const rays = new Rays(grid, towards, serial);
  const { from, firstLayer, layerStep, passes } = rays;
  const x = +towards[0];
  const y = +towards[1];
  const z = +towards[2];
  const momentX = x * 2 * share;
  // Chosen so that the light on a level surface, mean + moment, is exact.
  const momentY = (Math.max(y, 0) * 4 - 1) * share;
  const momentZ = z * 2 * share;
  const upper = Math.sign(y);
  for (let order = 0; order < columns * columns; order++) {
    const row = (order / columns) | 0;
    const column = rays.visit(row, order - row * columns);
    for (let i = 0, layer = firstLayer; i < layers; i++, layer += layerStep) {
      const at = column * layers + layer;
      const to = at * SCATTER;
      const source = from[layer];
      let sky = 0;
      let sun = 0;
      let red = 0;
      let blue = 0;
      if (source >= 0) {
        sky = leaving[source * 4];
        sun = leaving[source * 4 + 1];
        red = leaving[source * 4 + 2];
        blue = leaving[source * 4 + 3];
      } else if (source === FROM_GROUND || (!outside && y < 0 && hasGround[column])) {
        sky = ground[column * 4];
        sun = ground[column * 4 + 1];
        red = ground[column * 4 + 2];
        blue = ground[column * 4 + 3];
      } else if (outside) {
        // Each hemisphere is taken as even, but for a lean to one side: exact over open ground.
        sky = Math.max(0, outside[to] + outside[to + 4] * upper);
        sun =
          Math.max(0, outside[to + 1] + outside[to + 6] * upper) *
          Math.max(0, 1 + (1.5 * (outside[to + 5] * x + outside[to + 7] * z)) / (outside[to + 1] + 1e-9));
        const scale = (sky + sun) / (outside[to] + outside[to + 1] + 1e-9);
        red = outside[to + 2] * scale;
        blue = outside[to + 3] * scale;
      }
      sum[to] += sky * share;
      sum[to + 1] += sun * share;
      sum[to + 2] += red * share;
      sum[to + 3] += blue * share;
      sum[to + 4] += sky * momentY;
      sum[to + 5] += sun * momentX;
      sum[to + 6] += sun * momentY;
      sum[to + 7] += sun * momentZ;
      if (codes[at]) {
        const through = passes[codes[at]];
        const emitted = (1 - through) * Math.max(0, 1 - cells[to + 4] * x - cells[to + 5] * y - cells[to + 6] * z);
        sky = sky * through + cells[to] * emitted;
        sun = sun * through + cells[to + 1] * emitted;
        red = red * through + cells[to + 2] * emitted;
        blue = blue * through + cells[to + 3] * emitted;
      }
      leaving[at * 4] = sky;
      leaving[at * 4 + 1] = sun;
      leaving[at * 4 + 2] = red;
      leaving[at * 4 + 3] = blue;
    }
  }
}

/**
 * Gathers the light of `sources`. `outside` is the coarser level's answer at each cell; without it, the ground at the
 * edge runs on to the horizon.
 */
export function gatherScatter(
  grid: Grid,
  sources: Sources,
  rings: number,
  azimuths: number,
  outside?: Float32Array,
): Float32Array {
  const sum = new Float32Array(sources.cells.length);
  const leaving = new Float32Array(grid.codes.length * 4);
  for (let ray = 0; ray < rings * azimuths; ray++) {
    const ring = Math.floor(ray / azimuths);
    const towards = direction(1 - (2 * ring + 1) / rings, (ray + ring * 0.382 + 0.2) / azimuths);
    sweep(grid, towards, ray, 1 / (rings * azimuths), sources, outside, leaving, sum);
  }
  return sum;
}
