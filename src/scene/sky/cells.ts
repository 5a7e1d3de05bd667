/** The sphere in cells of equal area, 32 to a patch, so that a sky can be turned without being read again. */
import { patchAt, SKY_PATCHES } from '../../core/sky-patches.ts';
import type { Work } from '../../core/slices.ts';
import { eachIndex } from '../../core/steps.ts';
import {
  PANORAMA_ALPHAS_A_STOP,
  PANORAMA_HEIGHT,
  PANORAMA_UNIT_ALPHA,
  PANORAMA_WIDTH,
} from '../../shading/texture/panorama.ts';
import type { SkyLight } from './reader.ts';

const [ROWS, COLUMNS] = [32, 64];
const CELLS = ROWS * COLUMNS;

/** Mean RGB radiance a cell, from the bytes of a panorama. */
export function* cellsOf(panorama: Uint8Array): Work<Float32Array> {
  const cells = new Float32Array(3 * CELLS);
  const pixelsAcross = PANORAMA_WIDTH / COLUMNS;
  const rowAt = (y: number): number => ((1 - Math.cos((Math.PI * y) / PANORAMA_HEIGHT)) * ROWS) / 2;
  const addLine = (y: number): void => {
    for (let row = Math.floor(rowAt(y)); row < rowAt(y + 1); row++) {
      const share = (Math.min(rowAt(y + 1), row + 1) - Math.max(rowAt(y), row)) / pixelsAcross / 255;
      for (let x = 0, at = 4 * y * PANORAMA_WIDTH; x < PANORAMA_WIDTH; x++, at += 4) {
        const scale = share * 2 ** ((panorama[at + 3] - PANORAMA_UNIT_ALPHA) / PANORAMA_ALPHAS_A_STOP);
        const cell = row * COLUMNS + Math.floor(x / pixelsAcross);
        for (let i = 0; i < 3; i++) cells[3 * cell + i] += panorama[at + i] * scale;
      }
    }
  };
  yield* eachIndex(PANORAMA_HEIGHT, addLine, 16);
  return cells;
}

export function meanOf(cells: Float32Array): number[] {
  const mean = [0, 0, 0];
  for (let i = 0; i < cells.length; i++) mean[i % 3] += cells[i] / CELLS;
  return mean;
}

/** Sums cells and lights into patches. It allocates nothing once it is made. */
export class PatchSums {
  readonly #directions = new Float32Array(3 * CELLS);
  readonly #patches = new Uint8Array(CELLS);
  readonly #counts = new Uint8Array(SKY_PATCHES);
  readonly #basis = new Float32Array(9);

  constructor() {
    for (let cell = 0; cell < CELLS; cell++) {
      const y = 1 - (2 * Math.floor(cell / COLUMNS) + 1) / ROWS;
      const [run, angle] = [Math.sqrt(1 - y * y), (2 * Math.PI * (cell + 0.5)) / COLUMNS];
      const [x, z] = [run * Math.cos(angle), run * Math.sin(angle)];
      this.#directions.set([x, y, z], 3 * cell);
      this.#patches[cell] = patchAt(x, y, z);
    }
  }

  /** Sets `radiance` to a map's cells as they lie in the world. */
  turn(cells: Float32Array, m: Float32Array, radiance: Float32Array): void {
    const directions = this.#directions;
    const counts = this.#counts.fill(0);
    radiance.fill(0);
    for (let at = 0; at < cells.length; at += 3) {
      const x = m[0] * directions[at] + m[1] * directions[at + 1] + m[2] * directions[at + 2];
      const y = m[3] * directions[at] + m[4] * directions[at + 1] + m[5] * directions[at + 2];
      const z = m[6] * directions[at] + m[7] * directions[at + 1] + m[8] * directions[at + 2];
      const patch = patchAt(x, y / Math.sqrt(x * x + y * y + z * z), z);
      counts[patch]++;
      for (let i = 0; i < 3; i++) radiance[3 * patch + i] += cells[at + i];
    }
    for (let i = 0; i < radiance.length; i++) radiance[i] /= counts[(i / 3) | 0] || 1;
  }

  add({ above, below, axis, harmonics }: SkyLight, radiance: Float32Array): void {
    const directions = this.#directions;
    const basis = this.#basis;
    const terms = harmonics[0] || harmonics[1] || harmonics[2] ? basis.length : 0;
    for (let cell = 0; cell < CELLS; cell++) {
      const x = directions[3 * cell];
      const y = directions[3 * cell + 1];
      const z = directions[3 * cell + 2];
      const half = axis[0] * x + axis[1] * y + axis[2] * z >= 0 ? above : below;
      if (terms) {
        // Ramamoorthi and Hanrahan 2001, equation 3.
        basis[0] = 0.282095;
        basis[1] = 0.488603 * y;
        basis[2] = 0.488603 * z;
        basis[3] = 0.488603 * x;
        basis[4] = 1.092548 * x * y;
        basis[5] = 1.092548 * y * z;
        basis[6] = 0.315392 * (3 * z * z - 1);
        basis[7] = 1.092548 * x * z;
        basis[8] = 0.546274 * (x * x - y * y);
      }
      for (let i = 0; i < 3; i++) {
        let light = half[i];
        for (let term = 0; term < terms; term++) light += harmonics[3 * term + i] * basis[term];
        radiance[3 * this.#patches[cell] + i] += (Math.max(light, 0) * SKY_PATCHES) / CELLS;
      }
    }
  }
}
