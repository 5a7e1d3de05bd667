import type { Geometry, Image, Look } from '../core/part.ts';
import { rasteriseTriangle, type PixelVisitor } from '../core/raster.ts';
import { channelAt, coverageOf, texelAt } from '../core/texels.ts';

export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** A cursor over a mesh's triangles. Points on one are given by the weights `s` and `t` of its last two corners. */
export class Triangles {
  readonly count: number;
  /** XYZ of the three corners, transformed. */
  readonly corners = new Float64Array(9);
  private readonly vertices = new Uint32Array(3);
  /** UV of the three corners. */
  private readonly uvs = new Float64Array(6);
  readonly geometry: Geometry;
  readonly look: Look;
  /** The image, if its alpha counts, and the coverage for each alpha. */
  private readonly cutOut?: Image;
  private readonly coverages: Float32Array;

  constructor(geometry: Geometry, look: Look) {
    this.geometry = geometry;
    this.look = look;
    this.cutOut = look.alphaMode === 'opaque' ? undefined : look.image;
    this.coverages = new Float32Array(256).map((_, alpha) => coverageOf(look, (alpha / 255) * look.opacity));
    this.count = Math.floor((geometry.indices?.length ?? geometry.positions.length / 3) / 3);
  }

  select(triangle: number, m: ArrayLike<number> = IDENTITY): void {
    const { corners } = this;
    const { positions, indices, uvs } = this.geometry;
    for (let corner = 0; corner < 3; corner++) {
      const vertex = (this.vertices[corner] = indices ? indices[triangle * 3 + corner] : triangle * 3 + corner);
      if (uvs) for (let i = 0; i < 2; i++) this.uvs[corner * 2 + i] = uvs[vertex * 2 + i] || 0;
      const x = positions[vertex * 3];
      const y = positions[vertex * 3 + 1];
      const z = positions[vertex * 3 + 2];
      for (let i = 0; i < 3; i++) corners[corner * 3 + i] = m[i] * x + m[i + 4] * y + m[i + 8] * z + m[i + 12];
    }
  }

  /** Signed area of its shadow on the plane of two axes. */
  shadowArea(i: number, j: number): number {
    const c = this.corners;
    return ((c[3 + i] - c[i]) * (c[6 + j] - c[j]) - (c[6 + i] - c[i]) * (c[3 + j] - c[j])) / 2;
  }

  area(): number {
    return Math.sqrt(this.shadowArea(0, 1) ** 2 + this.shadowArea(1, 2) ** 2 + this.shadowArea(2, 0) ** 2);
  }

  position(axis: number, s: number, t: number): number {
    return this.corners[axis] * (1 - s - t) + this.corners[3 + axis] * s + this.corners[6 + axis] * t;
  }

  least(axis: number): number {
    return Math.min(this.corners[axis], this.corners[3 + axis], this.corners[6 + axis]);
  }

  most(axis: number): number {
    return Math.max(this.corners[axis], this.corners[3 + axis], this.corners[6 + axis]);
  }

  private uv(i: number, s: number, t: number): number {
    const { uvs } = this;
    return uvs[i] + (uvs[2 + i] - uvs[i]) * s + (uvs[4 + i] - uvs[i]) * t;
  }

  private tint(channel: number, s: number, t: number): number {
    const { colors } = this.geometry;
    const v = this.vertices;
    if (!colors) return 1;
    return (
      colors[v[0] * 3 + channel] * (1 - s - t) + colors[v[1] * 3 + channel] * s + colors[v[2] * 3 + channel] * t || 0
    );
  }

  /** The share of light that the surface stops. */
  coverage(s: number, t: number): number {
    const { coverages, cutOut } = this;
    return coverages[cutOut ? cutOut.data[texelAt(cutOut, this.uv(0, s, t), this.uv(1, s, t)) + 3] : 255];
  }

  /** Writes reflectance plus transmittance as RGB, then the mean of reflectance less transmittance. */
  optics(s: number, t: number, target: Float32Array | number[], at: number): void {
    const { color, image, diffuseTransmission: through } = this.look;
    const u = this.uv(0, s, t);
    const v = this.uv(1, s, t);
    target[at + 3] = 0;
    for (let channel = 0; channel < 3; channel++) {
      const base = color[channel] * channelAt(image, u, v, channel) * this.tint(channel, s, t);
      const reflected = base * (1 - (through?.factor ?? 0));
      const passed = through ? through.factor * through.color[channel] * channelAt(through.image, u, v, channel) : 0;
      target[at + channel] = Math.max(0, Math.min(reflected + passed, 1));
      target[at + 3] += (reflected - passed) / 3;
    }
  }

  /** Visits the points of a square lattice, in the plane of axes `i` and `j`, that lie in the triangle's shadow. */
  rasterise(i: number, j: number, { firstI, firstJ, spacing, size }: Lattice, visit: PixelVisitor): void {
    const c = this.corners;
    const scale = 1 / spacing;
    rasteriseTriangle(
      (c[i] - firstI) * scale,
      (c[j] - firstJ) * scale,
      (c[3 + i] - firstI) * scale,
      (c[3 + j] - firstJ) * scale,
      (c[6 + i] - firstI) * scale,
      (c[6 + j] - firstJ) * scale,
      size,
      size,
      visit,
    );
  }
}

export interface Lattice {
  firstI: number;
  firstJ: number;
  spacing: number;
  size: number;
}
