import type { Geometry } from './part.ts';

/** Vertex numbers, three a triangle. */
export const cornersOf = ({ positions, indices }: Geometry): Uint16Array | Uint32Array =>
  indices ?? new Uint32Array(Math.floor(positions.length / 9) * 3).map((_, i) => i);

export const hashTriple = (x: number, y: number, z: number): number => {
  const hash = Math.imul(Math.imul(Math.imul(x, 0x9e3779b1) ^ y, 0x85ebca6b) ^ z, 0xc2b2ae35);
  return hash ^ (hash >>> 15);
};

/** For each triple of integers, the index of the first that equals it. */
export function firstEqual(keys: Int32Array): Int32Array {
  const first = new Int32Array(keys.length / 3);
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * first.length + 2))).fill(-1);
  for (let item = 0; item < first.length; item++) {
    const x = keys[3 * item];
    const y = keys[3 * item + 1];
    const z = keys[3 * item + 2];
    for (let slot = hashTriple(x, y, z); ; slot++) {
      slot &= slots.length - 1;
      if (slots[slot] < 0) slots[slot] = item;
      const other = (first[item] = slots[slot]);
      if (keys[3 * other] === x && keys[3 * other + 1] === y && keys[3 * other + 2] === z) break;
    }
  }
  return first;
}

/** For each XYZ triple, the first at the same place. `tolerance` is a share of the largest coordinate. */
export function firstAtSamePlace(positions: Float32Array | Float64Array, tolerance: number): Int32Array {
  let size = 0;
  for (let i = 0; i < positions.length; i++) {
    const away = Math.abs(positions[i]);
    if (away > size && away < Infinity) size = away;
  }
  const cells = new Int32Array(positions.length);
  for (let i = 0; i < cells.length; i++) cells[i] = Math.round(positions[i] / (size * tolerance));
  return firstEqual(cells);
}
