/** Turns a solved level into the values that a shader reads. */
import { SKY } from './direct.ts';
import { clamp, firstX, firstZ, meanDepth, transmittance, type Footprint } from './grid.ts';
import { findSources, SCATTER, type Lit } from './scatter.ts';

/** Floats a cell: the `sky`, `sunScatter` and `rest` of a `FieldSample`. */
export const STORED = 12;
/** The share of a level's width, on each side, over which it fades into the next. */
const FADE = 0.1;

export interface StoredLevel extends Footprint {
  layers: number;
  layerHeight: number;
  light: Float32Array;
  /** Fours: the ground's height, whether there is any, and the blue share of scattered light. */
  ground: Float32Array;
}

/** Blurs level by 1-2-1, which hides the separate rays. Cells with matter keep more of their own light. */
function smooth(values: Float32Array, size: number, { grid }: Lit): Float32Array {
  const { columns, layers } = grid;
  const open = Float32Array.from(
    { length: values.length / size },
    (_, at) => transmittance(meanDepth(grid, at) * K.open) * K.blur,
  );
  for (const stride of [1, columns]) {
    const result = values.slice();
    for (let column = 0; column < columns ** 2; column++) {
      if ((stride > 1 ? (column / columns) | 0 : column % columns) === columns - 1) continue;
      for (let at = column * layers; at < (column + 1) * layers; at++) {
        const next = at + stride * layers;
        const weight = Math.min(open[at], open[next]);
        for (let i = 0; i < size; i++) {
          const flow = (values[next * size + i] - values[at * size + i]) * weight;
          result[at * size + i] += flow;
          result[next * size + i] -= flow;
        }
      }
    }
    values = result;
  }
  return values;
}

/** Adds `weight` of a coarser level's values, interpolated at a place measured in its cells. */
function addInterpolated(
  values: Float32Array,
  size: number,
  columns: number,
  layers: number,
  x: number,
  z: number,
  layer: number,
  weight: number,
  target: Float32Array,
  to: number,
): void {
  x = clamp(x, 0, columns - 1.0001);
  z = clamp(z, 0, columns - 1.0001);
  layer = Math.min(layer, layers - 1);
  for (let corner = 0; corner < 8; corner++) {
    const i = corner & 1;
    const j = (corner >> 1) & 1;
    const k = corner >> 2;
    const share = weight * (i ? x % 1 : 1 - (x % 1)) * (j ? z % 1 : 1 - (z % 1)) * (k ? layer % 1 : 1 - (layer % 1));
    const from = ((((z | 0) + j) * columns + (x | 0) + i) * layers + (layer | 0) + k) * size;
    for (let n = 0; share && n < size; n++) target[to + n] += values[from + n] * share;
  }
}

const ease = (t: number): number => (t >= 1 ? 1 : t * t * (3 - 2 * t));

/** Fades a level into its parent, or into open ground, so that a shader can switch levels with no seam. */
function fadeEdges(level: StoredLevel, { grid, towardsSun }: Lit, parent?: StoredLevel): void {
  const { cell, columns, layers, layerHeight, light, ground } = level;
  const openAlbedo = [0, 1, 2].map(
    (channel) =>
      grid.groundAlbedo.reduce((sum, value, i) => (i % 3 === channel ? sum + value : sum), 0) /
      grid.hasGround.reduce((sum, value) => sum + value, 1e-9),
  );
  const albedo = (openAlbedo[0] + openAlbedo[1] + openAlbedo[2]) / 3;
  const sunRise = towardsSun?.[1] ?? 0;
  for (let column = 0; column < columns ** 2; column++) {
    const [i, j] = [column % columns, (column / columns) | 0];
    const inside = ease(Math.min(i, j, columns - 1 - i, columns - 1 - j) / (columns * FADE));
    const x = parent ? (firstX(level) + i * cell - firstX(parent)) / parent.cell : 0;
    const z = parent ? (firstZ(level) + j * cell - firstZ(parent)) / parent.cell : 0;
    const bounce = (albedo * grid.hasGround[column]) / 2;
    const sunBounce = bounce * Math.max(0, sunRise);
    const sunUp = sunRise < 0 ? 1 - grid.hasGround[column] : 1;
    const open = [
      1,
      1 - grid.hasGround[column] / 2,
      0,
      0,
      0,
      -sunBounce,
      0,
      sunBounce,
      bounce,
      -bounce,
      sunUp,
      openAlbedo[0] / albedo || 1,
    ];
    for (let layer = 0; layer < layers; layer++) {
      const own = parent && !grid.whole ? inside * ease((layers - 1 - layer) / 3) : inside;
      if (own === 1) continue;
      const to = (column * layers + layer) * STORED;
      for (let n = 0; n < STORED; n++) light[to + n] = light[to + n] * own + (parent ? 0 : open[n] * (1 - own));
      if (parent)
        addInterpolated(
          parent.light,
          STORED,
          parent.columns,
          parent.layers,
          x,
          z,
          (layer * layerHeight) / parent.layerHeight,
          1 - own,
          light,
          to,
        );
    }
    if (inside === 1) continue;
    if (parent) {
      for (let n = 0; n < 4; n++) ground[column * 4 + n] *= inside;
      addInterpolated(parent.ground, 4, parent.columns, 1, x, z, 0, 1 - inside, ground, column * 4);
    } else {
      ground[column * 4 + 2] += ((openAlbedo[2] / albedo || 0) - ground[column * 4 + 2]) * (1 - inside);
    }
  }
}

export const K = ((globalThis as unknown as { K?: Record<string, number> }).K ??= { self: 0.5, blur: 0.25, open: 1 });

export function finishLevel(lit: Lit, solved: Float32Array, parent?: StoredLevel): StoredLevel {
  const { grid, sun } = lit;
  const { centreX, centreZ, cell, columns, layers, layerHeight, heights, hasGround } = grid;
  const sky = smooth(lit.sky, SKY, lit);
  const scatter = smooth(solved, SCATTER, lit);
  const sources = findSources(lit, scatter).cells;
  const light = new Float32Array(sun.length * STORED);
  const ground = new Float32Array(columns ** 2 * 4);
  for (let column = 0; column < columns ** 2; column++) {
    let blue = 0;
    let weights = 0;
    for (let layer = 0; layer < layers; layer++) {
      const at = column * layers + layer;
      const from = at * SCATTER;
      const to = at * STORED;
      // The sweeps gave the light that enters the cell. A surface within it is also shaded, and lit, by the rest.
      const clear = transmittance(meanDepth(grid, at) * K.self);
      const skyMean = scatter[from] * clear + sources[from] * (1 - clear);
      const sunMean = scatter[from + 1] * clear + sources[from + 1] * (1 - clear);
      const total = skyMean + sunMean + 1e-12;
      light[to] = sky[at * SKY + 1] * clear;
      for (let i = 1; i < 4; i++) {
        light[to + i] = sky[at * SKY + 2 + i] * clear;
        light[to + 3 + i] = scatter[from + 4 + i] * clear;
      }
      light[to + 7] = sunMean;
      light[to + 8] = skyMean;
      light[to + 9] = scatter[from + 4] * clear;
      light[to + 10] = sun[at];
      light[to + 11] = (scatter[from + 2] * clear + sources[from + 2] * (1 - clear)) / total;
      const weight = 1 / (1 + layer);
      blue += (weight * (scatter[from + 3] * clear + sources[from + 3] * (1 - clear))) / total;
      weights += weight;
    }
    ground.set([heights[column], hasGround[column], blue / weights], column * 4);
  }
  const level = { centreX, centreZ, cell, columns, layers, layerHeight, light, ground };
  fadeEdges(level, lit, parent);
  return level;
}
