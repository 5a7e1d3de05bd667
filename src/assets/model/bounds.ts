import type { MeshPart } from '../../core/part.ts';

export interface Bounds {
  low: number[];
  high: number[];
}

/** Corners to transform for a part. Past this, a sample of them stands for the rest. */
const MOST_CORNERS = 60_000;

/** World bounds, with every instance applied. */
export function boundsOf(parts: readonly MeshPart[]): Bounds {
  const bounds = { low: [Infinity, Infinity, Infinity], high: [-Infinity, -Infinity, -Infinity] };
  for (const part of parts) for (let axis = 0; axis < 3; axis++) extend(bounds, part, axis);
  return bounds;
}

function extend(bounds: Bounds, { geometry: { positions, indices }, transforms: m }: MeshPart, axis: number): void {
  // Primitives may share one list of vertices, so only those that the indices name count.
  const count = indices?.length ?? positions.length / 3;
  const step = Math.ceil(Math.min(count / 8, (count * m.length) / 16 / MOST_CORNERS));
  let low = bounds.low[axis];
  let high = bounds.high[axis];
  for (let at = axis; at < m.length; at += 16) {
    for (let i = 0; i < count; i += step) {
      const from = 3 * (indices ? indices[i] : i);
      const value =
        m[at] * positions[from] + m[at + 4] * positions[from + 1] + m[at + 8] * positions[from + 2] + m[at + 12];
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  bounds.low[axis] = low;
  bounds.high[axis] = high;
}
