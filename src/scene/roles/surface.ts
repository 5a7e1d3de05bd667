import type { Geometry, Image, Look } from '../../core/part.ts';
import { linearOfByte, texelAt } from '../../core/texels.ts';

const WHITE = [1, 1, 1];
/** Of 255. A blended texel under this is a halo, and its colour is often black or white. */
const LEAST_SEEN_ALPHA = 80;
/** Neighbouring texels of a gradient differ by less than this share, and those of a reduced photograph by more. */
const LEAST_GRAIN = 0.03;
/** Weights of points near a triangle's corners and edges, where a card is clear, and of its middle. */
export const PROBES = [0.08, 0.08, 0.84, 0.08, 0.08, 0.84, 0.46, 0.08, 0.08, 0.46, 0.46, 0.46, 0.33, 0.33];

/** A cursor over a mesh's triangles. Points on one are given by the weights `s` and `t` of its last two corners. */
export class Surface {
  readonly count: number;
  /** XYZ of the three corners, transformed. */
  readonly corners: Float64Array = new Float64Array(9);
  /** As long as the triangle's area. */
  readonly normal: Float64Array = new Float64Array(3);
  /** Linear RGB at the point last read. */
  readonly rgb: Float64Array = new Float64Array(3);
  readonly #vertices = new Uint32Array(3);
  readonly #geometry: Geometry;
  readonly #look: Look;
  readonly #cutOut?: Image;
  readonly #leastAlpha: number;

  constructor(geometry: Geometry, look: Look) {
    this.#geometry = geometry;
    this.#look = look;
    this.#cutOut = look.alphaMode === 'opaque' ? undefined : look.image;
    this.#leastAlpha = Math.max(LEAST_SEEN_ALPHA, look.alphaMode === 'mask' ? look.alphaCutoff * 255 : 0);
    this.count = Math.floor((geometry.indices?.length ?? geometry.positions.length / 3) / 3);
  }

  /** Moves to a triangle, placed by the first matrix in `m` if there is one, and returns its area: 0 if it is faulty. */
  select(triangle: number, m?: Float32Array): number {
    const { corners: c, normal } = this;
    const { positions: p, indices } = this.#geometry;
    for (let corner = 0; corner < 3; corner++) {
      const at = 3 * (this.#vertices[corner] = indices ? indices[3 * triangle + corner] : 3 * triangle + corner);
      for (let i = 0; i < 3; i++)
        c[3 * corner + i] = m ? m[i] * p[at] + m[4 + i] * p[at + 1] + m[8 + i] * p[at + 2] + m[12 + i] : p[at + i];
    }
    for (let axis = 0; axis < 3; axis++) {
      const i = (axis + 1) % 3;
      const j = (axis + 2) % 3;
      normal[axis] = ((c[3 + i] - c[i]) * (c[6 + j] - c[j]) - (c[3 + j] - c[j]) * (c[6 + i] - c[i])) / 2;
    }
    const area = Math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2);
    return area < Infinity ? area : 0;
  }

  position(axis: number, s: number, t: number): number {
    return this.corners[axis] * (1 - s - t) + this.corners[3 + axis] * s + this.corners[6 + axis] * t;
  }

  #mix(values: Float32Array, size: number, i: number, s: number, t: number): number {
    const v = this.#vertices;
    return values[v[0] * size + i] * (1 - s - t) + values[v[1] * size + i] * s + values[v[2] * size + i] * t || 0;
  }

  #texel(image: Image, s: number, t: number): number {
    const { uvs } = this.#geometry;
    return uvs ? texelAt(image, this.#mix(uvs, 2, 0, s, t), this.#mix(uvs, 2, 1, s, t)) : 0;
  }

  isDrawn(s: number, t: number): boolean {
    const image = this.#cutOut;
    return !image || image.data[this.#texel(image, s, t) + 3] >= this.#leastAlpha;
  }

  /** Whether alpha takes any of the triangle away. */
  isCut(): boolean {
    for (let i = 0; this.#cutOut && i < PROBES.length; i += 2) if (!this.isDrawn(PROBES[i], PROBES[i + 1])) return true;
    return false;
  }

  /** Fills `rgb`. */
  readColour(s: number, t: number): void {
    const { image, colorUnknown } = this.#look;
    // White is no evidence, where a dark grey would be.
    const color = colorUnknown ? WHITE : this.#look.color;
    const { colors } = this.#geometry;
    const texel = image ? this.#texel(image, s, t) : 0;
    for (let i = 0; i < 3; i++) {
      const painted = image ? linearOfByte(image.data[texel + i]) : 1;
      this.rgb[i] = color[i] * painted * (colors ? this.#mix(colors, 3, i, s, t) : 1);
    }
  }

  /** Whether the texture has fine detail there, as a photograph has and a palette has not. */
  isGrainy(s: number, t: number): boolean {
    const { image } = this.#look;
    if (!image) return false;
    const { data, width } = image;
    const green = this.#texel(image, s, t) + 1;
    const across = Math.abs(data[green] - data[(green + 4) % data.length]);
    const down = Math.abs(data[green] - data[(green + 4 * width) % data.length]);
    return Math.max(across, down) > LEAST_GRAIN * (data[green] + 1);
  }
}
