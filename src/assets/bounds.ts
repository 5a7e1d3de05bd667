import type { MeshPart } from '../tree/part.ts';

export interface Bounds {
  low: number[];
  high: number[];
}

/** Vertices to transform for a part. Past this, a sample of them stands for the rest. */
const MOST_VERTICES = 300_000;

/** World bounds, with every instance applied. */
export function boundsOf(parts: readonly MeshPart[]): Bounds {
  const bounds = { low: [Infinity, Infinity, Infinity], high: [-Infinity, -Infinity, -Infinity] };
  for (const { geometry, transforms: m } of parts) {
    const { positions, indices } = geometry;
    const count = indices?.length ?? positions.length / 3;
    const step = Math.ceil(Math.min(count / 8, (count * m.length) / 16 / MOST_VERTICES));
    for (let at = 0; at < m.length; at += 16) {
      for (let i = 0; i < count; i += step) {
        const from = 3 * (indices ? indices[i] : i);
        for (let a = at; a < at + 3; a++) {
          const value =
            m[a] * positions[from] + m[a + 4] * positions[from + 1] + m[a + 8] * positions[from + 2] + m[a + 12];
          if (value < bounds.low[a - at]) bounds.low[a - at] = value;
          if (value > bounds.high[a - at]) bounds.high[a - at] = value;
        }
      }
    }
  }
  return bounds;
}
