/**
 * For each direction about the eye, the slope below which nearer things hide everything. Terrain and near trunks hide
 * it outright. Far trunks and crowns are each full of gaps, so their optical depth is summed until next to no ray is left.
 */

const BINS = 1024;
/** Bands of slope. The first also stands for all below it. */
const [ROWS, ROWS_A_SLOPE, LOWEST_SLOPE] = [32, 64, -0.125];
/** It leaves one ray in 150. */
const OPAQUE_DEPTH = 5;

/** Rises with the angle of (x, z), from 0 to `BINS`, at the cost of one division. */
function binOf(x: number, z: number): number {
  const share = z / (Math.abs(x) + Math.abs(z));
  return (BINS / 4) * (x < 0 ? 2 - share : z < 0 ? 4 + share : share);
}

/** Everything is given from the eye, and stands upright in the ground at (x, z). */
export class Horizon {
  readonly #slopes = new Float32Array(BINS);
  readonly #depths = new Float32Array(BINS * ROWS);
  /** The first row of each bin that is not known to be opaque. */
  readonly #open = new Uint8Array(BINS);

  clear(): void {
    this.#slopes.fill(-Infinity);
    this.#depths.fill(0);
    this.#open.fill(0);
  }

  /** A solid cylinder. */
  raise(x: number, z: number, radius: number, top: number): void {
    const distance = Math.sqrt(x * x + z * z);
    if (distance < 2 * radius) return;
    const spread = radius / distance;
    const first = binOf(x + spread * z, z - spread * x);
    let last = binOf(x - spread * z, z + spread * x);
    if (last < first) last += BINS;
    for (let bin = Math.ceil(first); bin + 1 <= last; bin++) this.#lift(bin & (BINS - 1), top / distance);
  }

  /** A plant. `widths` is how much it covers at even steps up its height, as shares of that height. */
  veil(x: number, z: number, foot: number, height: number, widths: Float32Array): void {
    const distance = Math.sqrt(x * x + z * z);
    // Nearer, it is too wide a part of the view to be told by one width.
    if (distance < height) return;
    const middle = binOf(x, z) + BINS;
    const binsAMetre = ((BINS / 4) * distance) / (Math.abs(x) + Math.abs(z)) ** 2;
    const depths = this.#depths;
    const open = this.#open;
    for (let row = open[middle & (BINS - 1)]; row < ROWS; row++) {
      const share = ((LOWEST_SLOPE + (row + 0.5) / ROWS_A_SLOPE) * distance - foot) / height;
      if (share >= 1) break;
      if (!row && share > 0) continue;
      // A ray that passes under its foot has met the ground.
      const half = 0.5 * height * binsAMetre * widths[share > 0 ? (share * widths.length) | 0 : 0];
      for (let bin = (middle - half) | 0; bin < middle + half; bin++) {
        const own = bin & (BINS - 1);
        const depth = (depths[own * ROWS + row] += Math.min(bin + 1, middle + half) - Math.max(bin, middle - half));
        if (depth >= OPAQUE_DEPTH && row === open[own]) this.#lift(own, LOWEST_SLOPE + (row + 1) / ROWS_A_SLOPE);
      }
    }
  }

  /** A cylinder that lies behind all that has been given. */
  hides(x: number, z: number, radius: number, top: number): boolean {
    const squared = x * x + z * z;
    if (squared < 2 * radius * radius) return false;
    const distance = Math.sqrt(squared);
    const spread = radius / Math.sqrt(squared - radius * radius);
    const first = binOf(x + spread * z, z - spread * x);
    let last = binOf(x - spread * z, z + spread * x);
    if (last < first) last += BINS;
    const slope = top / (top > 0 ? distance - radius : distance + radius);
    const slopes = this.#slopes;
    for (let bin = first | 0; bin <= last; bin++) if (slopes[bin & (BINS - 1)] < slope) return false;
    return true;
  }

  /** Up to `slope`, and on through the rows above it that are opaque already. */
  #lift(bin: number, slope: number): void {
    if (slope <= this.#slopes[bin]) return;
    const own = Math.min(Math.max(Math.floor((slope - LOWEST_SLOPE) * ROWS_A_SLOPE), 0), ROWS);
    let row = own;
    while (row < ROWS && this.#depths[bin * ROWS + row] >= OPAQUE_DEPTH) row++;
    this.#open[bin] = row;
    this.#slopes[bin] = row > own ? LOWEST_SLOPE + row / ROWS_A_SLOPE : slope;
  }
}
