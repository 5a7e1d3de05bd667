/** The material's half of the split sum: what one bounce off GGX facets returns of a uniform sky. */
import { splitSumSample } from '../shading/brdf/sampling.ts';
import { roughnessToAlpha } from '../shading/brdf/brdf.ts';
import { mix, vec2, type Vec2 } from '../shading/gpu.ts';

/** Two floats a texel, F0's scale and a bias. The cosine of the view runs along a row, and roughness down the rows. */
export interface BrdfTable {
  size: number;
  data: Float32Array;
}

/** Neighbouring Fibonacci numbers make the most even lattice on a square. This pair is good to 0.002. */
const SAMPLES = 610;
const STRIDE = 377;
const MAX_SIZE = 256;

/** One entry: the specular albedo is F0 · x + y. */
export function integrateBrdf(cosView: number, roughness: number): Vec2 {
  const alpha = roughnessToAlpha(roughness);
  const cosine = Math.max(cosView, 1e-4);
  let [scale, bias] = [0, 0];
  for (let i = 0; i < SAMPLES; i++) {
    // Crowds the samples towards the steepest facets, which are rare and lose the most.
    const rest = 1 - (i + 0.5) / SAMPLES;
    const { x, y } = splitSumSample(cosine, alpha, vec2((((i * STRIDE) % SAMPLES) + 0.5) / SAMPLES, 1 - rest * rest));
    scale += 2 * rest * x;
    bias += 2 * rest * y;
  }
  return vec2(scale / SAMPLES, bias / SAMPLES);
}

/** Values stand at the texels' centres, as a GPU reads them. */
export function brdfTable(size = 32): BrdfTable {
  if (!(Number.isInteger(size) && size >= 2 && size <= MAX_SIZE)) {
    throw new RangeError(`The table's size must be a whole number from 2 to ${MAX_SIZE}, not ${size}.`);
  }
  const data = new Float32Array(2 * size * size);
  for (let i = 0; i < size * size; i++) {
    const { x, y } = integrateBrdf(((i % size) + 0.5) / size, (Math.floor(i / size) + 0.5) / size);
    data.set([x, y], 2 * i);
  }
  return { size, data };
}

/** Bilinear. In the last half texel it carries the slope on, since holding the value would lose 4% at roughness 1. */
export function sampleBrdfTable({ size, data }: BrdfTable, cosView: number, roughness: number): Vec2 {
  const [x, y] = [cosView * size - 0.5, roughness * size - 0.5];
  const [left, top] = [x, y].map((at) => Math.min(Math.max(Math.floor(at), 0), size - 2));
  const texel = (i: number): Vec2 => vec2(data[2 * i], data[2 * i + 1]);
  const along = (row: number): Vec2 => mix(texel(row * size + left), texel(row * size + left + 1), x - left);
  return mix(along(top), along(top + 1), y - top);
}

/** The albedo of white facets over all views, for `multipleScatteringLobe`. */
export function meanSpecularAlbedo(table: BrdfTable, roughness: number): number {
  let sum = 0;
  for (let i = 0; i < table.size; i++) {
    const cosView = (i + 0.5) / table.size;
    const { x, y } = sampleBrdfTable(table, cosView, roughness);
    sum += 2 * cosView * (x + y);
  }
  return sum / table.size;
}
