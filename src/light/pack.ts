/** Turns part of a level into half floats, with its edges faded into what lies beyond, so that a shader switches with no seam. */
import { halfOfBits } from '../core/half.ts';
import type { TexelBox } from '../core/texture.ts';
import { Column } from './beyond.ts';
import { firstX, firstZ } from './grid.ts';
import { FADED_LAYERS, FAR_FROM_WALLS, RED, rimWeight, STORED, topWeight, type StoredLevel } from './stored.ts';

export const BANDS = STORED / 4;

/** A level's place in the texture. Along X and Z it wraps round, so that a column keeps its texel while the window moves. */
export interface Placed {
  level: StoredLevel;
  /** Columns that are stored along each side. One more texel repeats the first. */
  period: number;
  /** Along X and Z: where column 0 stands, and the first column that is stored. */
  origin: readonly number[];
  start: readonly number[];
  /** Its first slice holds its ground. Its layers follow, and then the lowest of them again for the inner side. */
  slice: number;
  innerLayers: number;
}

/** Heights are stored as so many `unit` above `base`. Half floats are finest near zero. */
export interface Datum {
  base: number;
  unit: number;
}

export const columnAt = ({ period, start }: Placed, axis: number, texel: number): number =>
  start[axis] + ((((texel - start[axis]) % period) + period) % period);

/** The level's own column for a stored one. It is not whole if the two are out of step. */
export function ownColumnAt(placed: Placed, axis: number, texel: number): number {
  const { level, origin } = placed;
  const own = columnAt(placed, axis, texel) + (origin[axis] - (axis ? firstZ : firstX)(level)) / level.cell;
  return Math.abs(own - Math.round(own)) < 1e-3 ? Math.round(own) : own;
}

export function weightOf({ columns, faded }: StoredLevel, own: number): number {
  if (own < 0 || own >= columns || own % 1) return 0;
  return faded ? 1 : rimWeight(own, columns);
}

const beyond = /* @__PURE__ */ new Column();
const texels = /* @__PURE__ */ new Float32Array(STORED);
const texelBits = /* @__PURE__ */ new Int32Array(texels.buffer);

/** Writes the first `count` bands of `texels`. */
function put(boxes: TexelBox[], at: number, count: number): void {
  for (let band = 0; band < count; band++) {
    const { data } = boxes[band];
    for (let i = 0; i < 4; i++) data[at + i] = halfOfBits(texelBits[band * 4 + i]);
  }
}

/** Mixes one cell of one side with the coarser light that is in the same room. */
function mixCell(own: Float32Array, at: number, layer: number, weight: number, theirSide: number): void {
  const theirs = theirSide ? beyond.inner : beyond.light;
  for (let i = 0; i < STORED; i++) texels[i] = theirs[layer * STORED + i];
  if (theirSide) texels[RED] = beyond.ground[3];
  if (weight) for (let i = 0; i < STORED; i++) texels[i] += (own[at + i] - texels[i]) * weight;
}

/** The texels from `xs[0]` and `zs[0]` to just before `xs[1]` and `zs[1]`, a box a band. Without `own`, all come from `others`. */
export function packLevel(
  placed: Placed,
  xs: number[],
  zs: number[],
  others: readonly StoredLevel[],
  datum: Datum,
  own: boolean,
): TexelBox[] {
  const { level, period, origin, slice, innerLayers } = placed;
  const { cell, columns, layers, layerHeight, light, inner, ground, faded } = level;
  const [width, height, depth] = [xs[1] - xs[0], zs[1] - zs[0], 1 + layers + innerLayers];
  const boxes = Array.from({ length: BANDS }, (_, band) => {
    const data = new Uint16Array(width * height * depth * 4);
    return { x: xs[0] + band * (period + 1), y: zs[0], z: slice, width, height, depth, data };
  });
  const sliceLength = width * height * 4;
  const firstFaded = faded ? layers : Math.max(0, layers - FADED_LAYERS);

  const packColumn = (texelX: number, texelZ: number, to: number): void => {
    const i = ownColumnAt(placed, 0, texelX);
    const j = ownColumnAt(placed, 1, texelZ);
    const inside = own ? Math.min(weightOf(level, i), weightOf(level, j)) : 0;
    const column = inside && j * columns + i;
    const [x, z] = [origin[0] + columnAt(placed, 0, texelX) * cell, origin[1] + columnAt(placed, 1, texelZ) * cell];
    beyond.read(others, x, z, layerHeight, inside < 1 ? 0 : firstFaded, layers, innerLayers > 0);
    for (let n = 0; n < 4; n++) {
      const value =
        inside < 1 ? beyond.ground[n] + (ground[column * 4 + n] - beyond.ground[n]) * inside : ground[column * 4 + n];
      texels[n] = n ? value : (value - datum.base) / datum.unit;
    }
    put(boxes, to, 1);
    for (let layer = 0; layer < layers; layer++) {
      const at = (column * layers + layer) * STORED;
      const weight = layer < firstFaded ? inside : inside * topWeight(layer, layers);
      const theirs = beyond.inner[layer * STORED + RED];
      const distance = weight ? (inner ? inner[at + RED] : FAR_FROM_WALLS) : theirs;
      for (let side = 0; side <= +(layer < innerLayers); side++) {
        const values = (side && inner) || light;
        // A side's own cells lie in one room of the coarser level. Those that stand for cells beyond a wall do not.
        const borrowed = Math.abs(distance) < FAR_FROM_WALLS && +(distance < 0) !== side;
        if (weight < 1) mixCell(values, at, layer, weight, !weight || borrowed ? side : +(theirs < 0));
        else for (let n = 0; n < STORED; n++) texels[n] = values[at + n];
        // The last layer stands for all that is above it.
        if (side) texels[RED] = layer === innerLayers - 1 && innerLayers < layers ? FAR_FROM_WALLS : distance;
        put(boxes, to + (1 + layer + side * layers) * sliceLength, BANDS);
      }
    }
  };
  for (let z = zs[0], to = 0; z < zs[1]; z++) for (let x = xs[0]; x < xs[1]; x++, to += 4) packColumn(x, z, to);
  return boxes;
}
