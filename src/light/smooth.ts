/**
 * A gap in the canopy throws one patch of light along each swept direction, where really it throws one wide glow. On a
 * bare floor that shows as mottling, so the lowest layers are blurred, except near matter, whose contact shade is real.
 */
import { forEachColumn, type Area } from './grid.ts';
import type { Level } from './level.ts';
import { SKY_Z, STORED } from './stored.ts';

const FLOOR_LAYERS = 2;
/** Matter up to this layer counts as near the floor. */
const LOW_LAYERS = 5;
/** How much a unit of its optical depth holds the blur back. */
const BARRIER = 2;

/** A recursive edge-aware filter (Gastal and Oliveira 2011). `radius` is in cells. */
export function smoothFloor({ grid, walls, light }: Level, area: Area, radius: number): void {
  if (radius < 0.5) return;
  const { columns, layers, depths } = grid;
  const low = new Float32Array(columns ** 2);
  for (let column = 0; column < low.length; column++)
    for (let layer = 0; layer < Math.min(layers, LOW_LAYERS); layer++)
      low[column] += depths[column * layers + layer] / (1 + layer);
  const clear = new Float32Array(columns ** 2);
  forEachColumn(area, columns, (column) => {
    let sum = 0;
    for (let i = -2; i <= 2; i++) {
      for (let j = -2; j <= 2; j++) {
        const next = column + i * columns + j;
        if (next >= 0 && next < low.length) sum += low[next] / (1 + i * i + j * j);
      }
    }
    clear[column] = walls?.gated[column] ? 0 : Math.exp(-sum * BARRIER);
  });
  for (const reach of [radius * 0.9, radius * 0.45]) {
    const most = Math.exp(-Math.SQRT2 / reach);
    for (const step of [1, -1, columns, -columns]) {
      for (let n = Math.abs(step); n < clear.length; n++) {
        const column = step > 0 ? n : clear.length - 1 - n;
        // The first column of a row does not follow the last of the row before.
        if (!clear[column] || (step * step === 1 && !(n % columns))) continue;
        const carry = most * Math.min(clear[column], clear[column - step]);
        for (let layer = 0; layer < Math.min(layers, FLOOR_LAYERS); layer++) {
          const to = (column * layers + layer) * STORED;
          const from = to - step * layers * STORED;
          for (let i = 0; i <= SKY_Z; i++) light[to + i] += (light[from + i] - light[to + i]) * carry;
        }
      }
    }
  }
}
