/**
 * A gap in the canopy throws one patch of light along each swept direction, where really it throws one wide glow. On a
 * bare floor that shows as mottling, so the lowest layers are blurred, except near matter, whose contact shade is real.
 */
import { forEachColumn, type Area } from './grid.ts';
import type { Level } from './level.ts';
import { SKY_Z, STORED, SUN } from './stored.ts';
import { stridesOf } from './walls/faces.ts';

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

/** Together they spread light by about a cell. */
const ROOM_PASSES = 3;

/**
 * Under a roof, few rays find the windows, and a wall that is turned off the axes is a staircase of cells with darker
 * corners. So the light there is evened out between cells that no wall parts.
 */
export function smoothRooms({ grid, walls, light }: Level, area: Area): void {
  if (!walls) return;
  const { columns, layers } = grid;
  const strides = stridesOf(grid);
  const roofed = new Set<number>();
  forEachColumn(area, columns, (column) => {
    let isUnder = false;
    for (let at = column * layers + walls.gated[column] - 1; at >= column * layers; at--)
      if ((isUnder ||= walls.isShut(at, 2))) roofed.add(at);
  });
  const links = [...roofed].flatMap((at) =>
    strides.flatMap((stride, axis) =>
      roofed.has(at + stride) && !walls.isShut(at, axis * 2) ? [at, at + stride] : [],
    ),
  );
  const flows = new Float32Array((links.length / 2) * STORED);
  for (let pass = 0; pass < ROOM_PASSES; pass++) {
    for (let link = 0, n = 0; link < links.length; link += 2) {
      const [a, b] = [links[link] * STORED, links[link + 1] * STORED];
      // Six neighbours, and the cell itself.
      for (let i = 0; i < STORED; i++) flows[n++] = i === SUN ? 0 : (light[b + i] - light[a + i]) / 7;
    }
    for (let link = 0, n = 0; link < links.length; link += 2) {
      const [a, b] = [links[link] * STORED, links[link + 1] * STORED];
      for (let i = 0; i < STORED; i++, n++) {
        light[a + i] += flows[n];
        light[b + i] -= flows[n];
      }
    }
  }
}
