/** Reads stored levels at a finer level's cells, on the right side of their walls. */
import { clamp, firstX, firstZ, fraction } from './grid.ts';
import { RED, rimWeight, STORED, topWeight, type StoredLevel } from './stored.ts';

/** The most layers of a level, in a baked file too. */
export const MOST_LAYERS = 512;

/** Interpolates a stretch of each column's floats, at a place measured in columns. */
function readColumn(
  values: Float32Array,
  columns: number,
  x: number,
  z: number,
  from: number,
  to: number,
  target: Float32Array,
): void {
  const size = (values.length / columns ** 2) | 0;
  const first = (((z | 0) * columns + (x | 0)) * size) | 0;
  const second = (first + columns * size) | 0;
  const u = fraction(x);
  const v = fraction(z);
  for (let i = from; i < to; i++) {
    const near = values[first + i] + (values[first + size + i] - values[first + i]) * u;
    target[i] = near + (values[second + i] + (values[second + size + i] - values[second + i]) * u - near) * v;
  }
}

/** One column of light, as a `StoredLevel` has it. */
export class Column {
  readonly light = new Float32Array(MOST_LAYERS * STORED);
  readonly inner = new Float32Array(MOST_LAYERS * STORED);
  readonly ground = new Float32Array(4);
  /** The coarser column, for each side. */
  readonly #theirs = [this.light.slice(), this.light.slice()];

  /**
   * Fills the layers from `from` to just before `to` with what `levels` show there, each faded into the last, and the
   * ground if `from` is 0. `inner` is filled only if asked for, but for its distances.
   */
  read(
    levels: readonly StoredLevel[],
    x: number,
    z: number,
    layerHeight: number,
    from: number,
    to: number,
    withInner: boolean,
  ): void {
    const weightOf = (level: StoredLevel): number => {
      const { cell, columns, faded } = level;
      const weight = Math.min(
        rimWeight((x - firstX(level)) / cell, columns),
        rimWeight((z - firstZ(level)) / cell, columns),
      );
      return faded && weight ? 1 : weight;
    };
    const isWhole = (level: StoredLevel): boolean =>
      weightOf(level) === 1 && topWeight(((to - 1) * layerHeight) / level.layerHeight, level.layers) === 1;
    const first = Math.max(0, levels.findLastIndex(isWhole));
    for (const values of [this.light, this.inner]) values.fill(0, from * STORED, to * STORED);
    this.ground.fill(0);
    for (let index = first; from < to && index < levels.length; index++) {
      const level = levels[index];
      const { cell, columns, layers, light, inner, ground } = level;
      const inside = index > first ? weightOf(level) : 1;
      const rise = layerHeight / level.layerHeight;
      if (!inside) continue;
      const u = clamp((x - firstX(level)) / cell, 0, columns - 1.0001);
      const v = clamp((z - firstZ(level)) / cell, 0, columns - 1.0001);
      const low = Math.min(Math.floor(from * rise), layers - 1);
      const high = Math.min(Math.ceil((to - 1) * rise), layers - 1);
      const [outer, own] = this.#theirs;
      if (!from) {
        readColumn(ground, columns, u, v, 0, 4, outer);
        for (let n = 0; n < 4; n++) this.ground[n] = this.ground[n] * (1 - inside) + outer[n] * inside;
      }
      readColumn(light, columns, u, v, low * STORED, (high + 1) * STORED, outer);
      if (inner) readColumn(inner, columns, u, v, low * STORED, (high + 1) * STORED, own);
      for (let layer = from; layer < to; layer++) {
        const place = Math.min(layer * rise, high);
        const weight = index > first ? inside * topWeight(layer * rise, layers) : 1;
        if (!weight) break;
        const distance = this.inner[layer * STORED + RED];
        mixLayer(outer, place, this.light, layer, weight);
        if (withInner || inner) mixLayer(inner ? own : outer, place, this.inner, layer, weight);
        if (!inner) this.inner[layer * STORED + RED] = distance * (1 - weight) + weight;
      }
    }
  }
}

function mixLayer(theirs: Float32Array, place: number, target: Float32Array, layer: number, weight: number): void {
  const below = (place | 0) * STORED;
  const above = Math.ceil(place) * STORED;
  const up = fraction(place) * weight;
  const down = weight - up;
  for (let n = 0, to = layer * STORED; n < STORED; n++, to++)
    target[to] = target[to] * (1 - weight) + theirs[below + n] * down + theirs[above + n] * up;
}
