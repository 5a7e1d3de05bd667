/** The one data texture that every wood shares: large pores, scattered pores, rays and noise. It tiles. */
import type { DataTexture } from '../../core/texture.ts';
import { tilingTexture } from '../../textures/generate.ts';
import { cellRandom, vec2, vec3, type Vec3 } from '../../shading/gpu.ts';
import { FIELD_SIZE, PORE_ROW } from '../../shading/wood/timber.ts';

/** The sizes at which the field draws things, from which a species works out its scale. */
export const LARGE_PORE_TEXELS = 12;
export const SMALL_PORE_TEXELS = 6;
export const RAY_TEXELS = /* @__PURE__ */ vec2(7, 70);

const WRAP = FIELD_SIZE - 1;
const random = (channel: number, i: number, j = 0): Vec3 => cellRandom(vec3(i, j, channel));

/** Draws an upright ellipse with a soft rim, or a spindle that comes to a point at each end. */
function stamp(data: Uint8Array, channel: number, x: number, y: number, size: Vec3, spindle = false): void {
  const { x: halfWidth, y: halfHeight, z: strength } = size;
  for (let row = Math.floor(y - halfHeight); row <= y + halfHeight; row++) {
    const up = ((row + 0.5 - y) / halfHeight) ** 2;
    for (let column = Math.floor(x - halfWidth - 1); column <= x + halfWidth + 1; column++) {
      const aside = (column + 0.5 - x) / halfWidth;
      const distance = spindle ? Math.abs(aside) + up : Math.sqrt(aside * aside + up);
      const value = 255 * strength * Math.min((1 - distance) * halfWidth * 0.7 + 0.5, 1);
      const at = 4 * ((row & WRAP) * FIELD_SIZE + (column & WRAP)) + channel;
      if (value > data[at]) data[at] = value;
    }
  }
}

function drawPores(data: Uint8Array): void {
  for (let row = 0; row < FIELD_SIZE / PORE_ROW; row++) {
    for (let x = 0, i = 0; x < FIELD_SIZE - LARGE_PORE_TEXELS; i++) {
      const { x: size, y: gap, z: lift } = random(0, i, row);
      const radius = (LARGE_PORE_TEXELS / 2) * (0.6 + 0.5 * size);
      const y = (row + 0.5) * PORE_ROW + (lift - 0.5) * (PORE_ROW - 2 * radius);
      stamp(data, 0, x + radius + row * 389, y, vec3(radius, radius * 1.15, 0.75 + 0.25 * lift));
      x += 2 * radius + 1 + 12 * gap ** 3;
    }
  }
  for (let i = 0; i < 6500; i++) {
    const { x, y, z } = random(1, i);
    const radius = (SMALL_PORE_TEXELS / 2) * (0.5 + 0.6 * z);
    stamp(data, 1, x * FIELD_SIZE, y * FIELD_SIZE, vec3(radius, radius * 1.2, 0.7 + 0.3 * z));
  }
}

/** A few broad rays among many fine ones. */
function drawRays(data: Uint8Array): void {
  for (let i = 0; i < 4700; i++) {
    const { x, y, z } = random(2, i);
    const size = i < 800 ? RAY_TEXELS.mul(0.17 + 0.4 * z ** 3) : vec2(0.7, 4 + 8 * z);
    stamp(data, 2, x * FIELD_SIZE, y * FIELD_SIZE, vec3(size, i < 800 ? 1 : 0.45), true);
  }
}

/** Doubles the rows of a tiling grid by a smooth rule (Chaikin's), and swaps rows with columns. */
function doubled(grid: Float32Array, rows: number): Float32Array {
  const columns = grid.length / rows;
  const result = new Float32Array(2 * grid.length);
  for (let row = 0; row < rows; row++) {
    const [here, next] = [row * columns, ((row + 1) % rows) * columns];
    for (let column = 0; column < columns; column++) {
      const step = (grid[next + column] - grid[here + column]) / 4;
      result[2 * (column * rows + row)] = grid[here + column] + step;
      result[2 * (column * rows + row) + 1] = grid[next + column] - step;
    }
  }
  return result;
}

/** Octaves of nearly equal strength, so that some grain is left at every distance. Its mean is exactly a half. */
function drawNoise(data: Uint8Array): void {
  let grid: Float32Array = new Float32Array(4 * 4);
  let state = 1;
  for (let side = 8; side <= FIELD_SIZE; side *= 2) {
    grid = doubled(doubled(grid, side / 2), side / 2);
    const strength = side === FIELD_SIZE ? 0.6 : side < 32 ? 0.7 : 1.1;
    for (let i = 0; i < grid.length; i++) {
      state = (Math.imul(state ^ (state >>> 15), 747796405) + 1013904223) | 0;
      grid[i] += (strength * state) / 2 ** 32;
    }
  }
  let sum = 0;
  for (let i = 0; i < grid.length; i++) sum += grid[i];
  for (let i = 0; i < grid.length; i++)
    data[4 * i + 3] = Math.min(Math.max(128 + 88 * (grid[i] - sum / grid.length), 0), 255);
}

let field: DataTexture | undefined;

export function woodField(): DataTexture {
  if (field) return field;
  const data = new Uint8Array(4 * FIELD_SIZE ** 2);
  drawPores(data);
  drawRays(data);
  drawNoise(data);
  return (field = tilingTexture('rgba8', FIELD_SIZE, FIELD_SIZE, data));
}
