import { clamp, ease, firstX, firstZ, fraction } from './grid.ts';
import { STORED, type StoredLevel } from './stored.ts';

/** The share of a level's width, on each side, over which it fades into the next. */
const SIDE = 0.1;
const TOP_LAYERS = 3;

/** Interpolates the first `target.length` floats of a column, at a place measured in columns. */
function readColumn(values: Float32Array, columns: number, x: number, z: number, target: Float32Array): void {
  const size = values.length / columns ** 2;
  const first = (((z | 0) * columns + (x | 0)) * size) | 0;
  const second = (first + columns * size) | 0;
  const next = size | 0;
  const u = fraction(x);
  const v = fraction(z);
  for (let i = 0; i < target.length; i++) {
    const near = values[first + i] + (values[first + next + i] - values[first + i]) * u;
    target[i] = near + (values[second + i] + (values[second + next + i] - values[second + i]) * u - near) * v;
  }
}

/** Fades a level's sides, and its top if asked, into what lies beyond, so that a shader can switch with no seam. */
export function fadeEdges(level: StoredLevel, beyond: StoredLevel, top: boolean): void {
  const { cell, columns, layers, layerHeight, light, ground } = level;
  const rise = layerHeight / beyond.layerHeight;
  const last = Math.min(Math.ceil((layers - 1) * rise), beyond.layers - 1);
  const [theirs, theirGround] = [new Float32Array((last + 1) * STORED), new Float32Array(4)];
  for (let column = 0; column < columns ** 2; column++) {
    const i = column % columns;
    const j = (column / columns) | 0;
    const inside = ease(Math.min(i, j, columns - 1 - i, columns - 1 - j) / (columns * SIDE));
    const x = clamp((firstX(level) + i * cell - firstX(beyond)) / beyond.cell, 0, beyond.columns - 1.0001);
    const z = clamp((firstZ(level) + j * cell - firstZ(beyond)) / beyond.cell, 0, beyond.columns - 1.0001);
    readColumn(beyond.light, beyond.columns, x, z, theirs);
    readColumn(beyond.ground, beyond.columns, x, z, theirGround);
    for (let n = 0; n < 4; n++) ground[column * 4 + n] += (theirGround[n] - ground[column * 4 + n]) * (1 - inside);
    for (let layer = 0; layer < layers; layer++) {
      const share = 1 - inside * (top ? ease((layers - 1 - layer) / TOP_LAYERS) : 1);
      if (!share) continue;
      const place = Math.min(layer * rise, last);
      const below = (place | 0) * STORED;
      const above = Math.ceil(place) * STORED;
      const up = fraction(place);
      for (let n = 0, to = (column * layers + layer) * STORED; n < STORED; n++, to++) {
        light[to] += (theirs[below + n] + (theirs[above + n] - theirs[below + n]) * up - light[to]) * share;
      }
    }
  }
}
