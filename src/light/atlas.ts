/** All levels in one 3D texture, as src/shading/light/field.ts reads them. */
import { STORED, type StoredLevel } from './stored.ts';
import { toHalf } from '../core/half.ts';

export const MAX_LEVELS = 4;
/** Floats in a `FieldLayout`. */
export const LAYOUT = 24;

export interface Atlas {
  width: number;
  height: number;
  depth: number;
  /** RGBA half floats. */
  data: Uint16Array;
  /** A `FieldLayout`. Its last number, the weight, is 1. */
  layout: Float32Array;
}

const OPEN_SKY = {
  centreX: 0,
  centreZ: 0,
  cell: 1,
  columns: 1,
  layers: 1,
  layerHeight: 1,
  light: /* @__PURE__ */ Float32Array.of(1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1),
  ground: /* @__PURE__ */ Float32Array.of(0, 0, 1, 0),
};

/** `levels` go from coarsest to finest. Each takes one slice for its ground and one a layer. None means sky all round. */
export function packAtlas(levels: readonly StoredLevel[]): Atlas {
  if (!levels.length) return packAtlas([OPEN_SKY]);
  const { columns, ground: finestGround } = levels.at(-1)!;
  const depth = levels.reduce((sum, { layers }) => sum + layers + 1, 0);
  const slice = columns ** 2 * STORED;
  const data = new Uint16Array(slice * depth);
  const layout = new Float32Array(LAYOUT);
  // Half floats are finest near zero, so heights count from the ground nearest the focus.
  const base = finestGround[(columns >> 1) * (columns + 1) * 4];
  let first = depth;
  levels.forEach(({ centreX, centreZ, cell, layers, layerHeight, light, ground }, i) => {
    first -= layers + 1;
    const slot = MAX_LEVELS - 1 - i;
    layout.set([centreX, centreZ, cell, layerHeight], slot * 4);
    layout[MAX_LEVELS * 4 + slot] = first;
    for (let column = 0, from = 0; column < columns ** 2; column++) {
      let to = first * slice + (column + ((column / columns) | 0) * columns * 2) * 4;
      data[to] = toHalf((ground[column * 4] - base) / cell);
      for (let n = 1; n < 4; n++) data[to + n] = toHalf(ground[column * 4 + n]);
      for (let layer = 0; layer < layers; layer++) {
        to += slice;
        for (let n = 0; n < STORED; n++) data[to + (n >> 2) * columns * 4 + (n & 3)] = toHalf(light[from++]);
      }
    }
  });
  layout.set([columns, depth, base, 1], LAYOUT - 4);
  return { width: columns * 3, height: columns, depth, data, layout };
}
