import type { Geometry, Look } from '../tree/part.ts';
import { channelAt, coverageAt } from './texels.ts';

export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** A cursor over a mesh's triangles. Points on one are given by the weights `s` and `t` of its last two corners. */
export class Triangles {
  readonly count: number;
  /** XYZ of the three corners, transformed. */
  readonly corners = new Float64Array(9);
  private readonly vertices = new Uint32Array(3);
  readonly geometry: Geometry;
  readonly look: Look;

  constructor(geometry: Geometry, look: Look) {
    this.geometry = geometry;
    this.look = look;
    this.count = Math.floor((geometry.indices?.length ?? geometry.positions.length / 3) / 3);
  }

  select(triangle: number, m: ArrayLike<number> = IDENTITY): void {
    const { corners } = this;
    const { positions, indices } = this.geometry;
    for (let corner = 0; corner < 3; corner++) {
      const vertex = (this.vertices[corner] = indices ? indices[triangle * 3 + corner] : triangle * 3 + corner);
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

  private attribute(values: Float32Array, size: number, component: number, s: number, t: number): number {
    const v = this.vertices;
    const first = values[v[0] * size + component];
    return first * (1 - s - t) + values[v[1] * size + component] * s + values[v[2] * size + component] * t || 0;
  }

  coverage(s: number, t: number): number {
    const { uvs } = this.geometry;
    if (!uvs || this.look.alphaMode === 'opaque') return coverageAt(this.look, 0, 0);
    return coverageAt(this.look, this.attribute(uvs, 2, 0, s, t), this.attribute(uvs, 2, 1, s, t));
  }

  /** Writes reflectance plus transmittance as RGB, then the mean of reflectance less transmittance. */
  optics(s: number, t: number, target: Float32Array, at: number): void {
    const { uvs, colors } = this.geometry;
    const { color, image, diffuseTransmission: through } = this.look;
    const u = uvs ? this.attribute(uvs, 2, 0, s, t) : 0;
    const v = uvs ? this.attribute(uvs, 2, 1, s, t) : 0;
    target[at + 3] = 0;
    for (let channel = 0; channel < 3; channel++) {
      const base =
        color[channel] * channelAt(image, u, v, channel) * (colors ? this.attribute(colors, 3, channel, s, t) : 1);
      const reflected = base * (1 - (through?.factor ?? 0));
      const passed = through ? through.factor * through.color[channel] * channelAt(through.image, u, v, channel) : 0;
      target[at + channel] = Math.max(0, Math.min(reflected + passed, 1));
      target[at + 3] += (reflected - passed) / 3;
    }
  }

  /** Visits the points of a square lattice, in the plane of axes `i` and `j`, that lie in the triangle's shadow. */
  rasterise(i: number, j: number, lattice: Lattice, visit: (point: number, s: number, t: number) => void): void {
    const { firstI, firstJ, spacing, size } = lattice;
    const fromI = Math.max(0, Math.ceil((this.least(i) - firstI) / spacing));
    const toI = Math.min(size - 1, (this.most(i) - firstI) / spacing);
    const toJ = Math.min(size - 1, (this.most(j) - firstJ) / spacing);
    const c = this.corners;
    const scale = 0.5 / this.shadowArea(i, j);
    for (let row = Math.max(0, Math.ceil((this.least(j) - firstJ) / spacing)); row <= toJ; row++) {
      for (let column = fromI; column <= toI; column++) {
        const di = (firstI + column * spacing - c[i]) * scale;
        const dj = (firstJ + row * spacing - c[j]) * scale;
        const s = di * (c[6 + j] - c[j]) - dj * (c[6 + i] - c[i]);
        const t = dj * (c[3 + i] - c[i]) - di * (c[3 + j] - c[j]);
        if (s >= -EDGE && t >= -EDGE && s + t <= 1 + EDGE) visit(row * size + column, s, t);
      }
    }
  }
}

/** A point on an edge belongs to both triangles, despite rounding. */
const EDGE = 1e-9;

export interface Lattice {
  firstI: number;
  firstJ: number;
  spacing: number;
  size: number;
}
