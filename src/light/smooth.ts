/**
 * A gap in the canopy throws one patch of light along each swept direction, where really it throws one wide glow. On a
 * bare floor that shows as mottling, so the lowest layers are blurred, except near matter, whose contact shade is real.
 */
import type { Grid } from './grid.ts';
import { STORED, SUN } from './stored.ts';

const FLOOR_LAYERS = 2;
/** Matter up to this layer counts as near the floor. */
const LOW_LAYERS = 5;
/** How much a unit of its optical depth holds the blur back. */
const BARRIER = 2;

/** A recursive edge-aware filter (Gastal and Oliveira 2011). `radius` is in cells. */
export function smoothFloor({ columns, layers, depths }: Grid, light: Float32Array, radius: number): void {
  if (radius < 0.5) return;
  const low = new Float32Array(columns ** 2).map((_, column) => {
    let depth = 0;
    for (let layer = 0; layer < Math.min(layers, LOW_LAYERS); layer++)
      depth += depths[column * layers + layer] / (1 + layer);
    return depth;
  });
  const barriers = low.map((_, column) => {
    let sum = 0;
    for (let i = -2; i <= 2; i++)
      for (let j = -2; j <= 2; j++) sum += (low[column + i * columns + j] ?? 0) / (1 + i * i + j * j);
    return sum * BARRIER;
  });
  for (const reach of [radius * 0.9, radius * 0.45]) {
    const carries = barriers.map((barrier) => Math.exp(-(Math.SQRT2 / reach + barrier)));
    for (const step of [1, -1, columns, -columns]) {
      const across = Math.abs(step) > 1 ? 1 : columns;
      for (let line = 0; line < columns; line++) {
        for (
          let n = 1, column = line * across + (step < 0 ? -step * (columns - 1) : 0);
          n < columns;
          n++, column += step
        ) {
          const carry = Math.min(carries[column], carries[column + step]);
          const from = column * layers * STORED;
          const to = (column + step) * layers * STORED;
          for (let i = 0; i < Math.min(layers, FLOOR_LAYERS) * STORED; i++) {
            if (i % STORED !== SUN) light[to + i] += (light[from + i] - light[to + i]) * carry;
          }
        }
      }
    }
  }
}
