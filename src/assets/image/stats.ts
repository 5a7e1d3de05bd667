import { luminance } from '../../shading/brdf/convert.ts';
import { vec3 } from '../../shading/gpu.ts';
import type { Image } from '../../core/part.ts';
import { LINEAR_OF_BYTE } from './decode.ts';

/** A quantity at a set of points. Quantities of one surface share their points and weights. */
export class Samples {
  readonly values: Float32Array;
  readonly weights: Float32Array;
  readonly mean: number;
  readonly deviation: number;

  /** `weights` sum to 1, or to 0 where nothing is drawn. */
  constructor(weights: Float32Array, valueAt: (i: number) => number) {
    this.weights = weights;
    this.values = new Float32Array(weights.length);
    let [sum, squares] = [0, 0];
    for (let i = 0; i < weights.length; i++) {
      const value = weights[i] && valueAt(i);
      this.values[i] = value;
      sum += weights[i] * value;
      squares += weights[i] * value * value;
    }
    this.mean = sum;
    this.deviation = Math.sqrt(Math.max(0, squares - sum * sum));
  }

  /** More than compression noise does to a constant. */
  get varies(): boolean {
    return this.deviation > 0.015;
  }

  map(change: (value: number, i: number) => number): Samples {
    return new Samples(this.weights, (i) => change(this.values[i], i));
  }

  share(test: (value: number, i: number) => boolean): number {
    let sum = 0;
    for (let i = 0; i < this.values.length; i++) if (this.weights[i] && test(this.values[i], i)) sum += this.weights[i];
    return sum;
  }

  median(): number {
    let below = 0;
    const order = Array.from(this.values.keys()).sort((a, b) => this.values[a] - this.values[b]);
    return this.values[order.find((i) => (below += this.weights[i]) >= 0.5) ?? 0];
  }

  correlation(other: Samples): number {
    const product = this.map((value, i) => (value - this.mean) * (other.values[i] - other.mean));
    return product.mean / (this.deviation * other.deviation) || 0;
  }

  /** Whether two channels hold the same picture. */
  equals(other: Samples): boolean {
    return this.map((value, i) => Math.abs(value - other.values[i])).mean < 0.01;
  }
}

export function normalised(weights: Float32Array): Float32Array {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total || 0);
}

/** Red, green, blue and alpha from 0 to 1, as stored. */
export const channelsAt = (image: Image, offsets: Uint32Array, weights: Float32Array): Samples[] =>
  [0, 1, 2, 3].map((c) => new Samples(weights, (i) => image.data[offsets[i] + c] / 255));

export const toLinear = (channel: Samples): Samples => channel.map((value) => LINEAR_OF_BYTE[Math.round(value * 255)]);

export const luminanceOf = ([red, green, blue]: Samples[]): Samples =>
  red.map((value, i) => luminance(vec3(value, green.values[i], blue.values[i])));

/** Pairs of coordinates that cover the unit square evenly (Roberts' R2 sequence). */
export const evenPoints = (count: number): Float32Array =>
  new Float32Array(2 * count).map((_, i) => 0.999999 * ((0.5 + (i >> 1) * (i % 2 ? 0.569840291 : 0.7548776662)) % 1));
