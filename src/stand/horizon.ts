/** For each direction about the eye, the slope below which nearer trunks and terrain hide everything. */

const BINS = 4096;

/** Rises with the angle of (x, z), from 0 to `BINS`, at the cost of one division. */
function binOf(x: number, z: number): number {
  const share = z / (Math.abs(x) + Math.abs(z));
  return (BINS / 4) * (x < 0 ? 2 - share : z < 0 ? 4 + share : share);
}

/** Upright cylinders are given from the eye: the place of their axis, their radius and the height of their top. */
export class Horizon {
  readonly #slopes = new Float32Array(BINS);

  clear(): void {
    this.#slopes.fill(-Infinity);
  }

  /** The cylinder is solid, and stands in the ground. */
  raise(x: number, z: number, radius: number, top: number): void {
    const distance = Math.sqrt(x * x + z * z);
    if (distance < 2 * radius) return;
    const spread = radius / distance;
    const first = binOf(x + spread * z, z - spread * x);
    let last = binOf(x - spread * z, z + spread * x);
    if (last < first) last += BINS;
    const slope = top / distance;
    const slopes = this.#slopes;
    for (let bin = Math.ceil(first); bin + 1 <= last; bin++)
      if (slopes[bin & (BINS - 1)] < slope) slopes[bin & (BINS - 1)] = slope;
  }

  /** Only for what lies behind all that has been raised. */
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
}
