/** A solved field as two textures and their uniforms, and its lookup on the CPU. */
import type { DataTexture } from '../core/texture.ts';
import {
  fetchField,
  fieldGround,
  fieldHeight,
  fieldSky,
  fieldSkyScatter,
  fieldSun,
  fieldSunScatter,
  type FieldLayout,
  type FieldSample,
} from '../shading/light/field.ts';
import { vec3, vec4, type Texture3D, type Vec3 } from '../shading/gpu.ts';
import type { Point, Rgb } from '../core/part.ts';
import { LAYOUT, packAtlas, type Atlas } from './atlas.ts';
import { clamp } from './grid.ts';
import { fromHalf } from '../core/half.ts';

/** The light on a surface, as shares of the light above the canopy. */
export interface Light {
  /** The cosine-weighted share of its hemisphere that sees sky. */
  sky: number;
  /** Irradiance from scattered skylight ÷ (π × the sky's radiance). */
  skyScatter: Rgb;
  /** Irradiance from scattered sunlight ÷ the sun's facing irradiance. */
  sunScatter: Rgb;
  /** The share of the sun's beam that arrives. */
  sun: number;
  height: number;
  /** 1 over ground, 0 where there is none. */
  ground: number;
}

function trilinear(texture: DataTexture): Texture3D {
  return {
    sample(at) {
      const { width, height, depth, data } = texture;
      const x = clamp(at.x * width - 0.5, 0, width - 1);
      const y = clamp(at.y * height - 0.5, 0, height - 1);
      const z = clamp(at.z * depth - 0.5, 0, depth - 1);
      let [r, g, b, a] = [0, 0, 0, 0];
      for (let corner = 0; corner < 8; corner++) {
        const i = corner & 1;
        const j = (corner >> 1) & 1;
        const k = corner >> 2;
        const weight = Math.abs((1 - i - x + (x | 0)) * (1 - j - y + (y | 0)) * (1 - k - z + (z | 0)));
        if (!weight) continue;
        const texel = ((((z | 0) + k) * height + (y | 0) + j) * width + (x | 0) + i) * 4;
        r += fromHalf(data[texel]) * weight;
        g += fromHalf(data[texel + 1]) * weight;
        b += fromHalf(data[texel + 2]) * weight;
        a += fromHalf(data[texel + 3]) * weight;
      }
      return vec4(r, g, b, a);
    },
  };
}

function openTexture(): DataTexture {
  const { width, height, depth, data } = packAtlas([]);
  return { kind: '3d', format: 'rgba16f', wrap: 'clamp', mipmaps: false, width, height, depth, data, version: 0 };
}

export class LightField {
  /** `first` and `second` of `fetchField`. They change places with each new light. Both start as open sky. */
  readonly textures: [DataTexture, DataTexture] = [openTexture(), openTexture()];
  /** `firstLayout` then `secondLayout` of `fetchField`: twelve vec4s, updated in place. */
  readonly uniforms = new Float32Array(LAYOUT * 2);
  /** The option, or what was inferred from the plants. Known from first light on. */
  metresPerUnit = 1;
  private readonly samplers = this.textures.map(trilinear);

  constructor() {
    for (const slot of [0, 1]) this.uniforms.set(packAtlas([]).layout, slot * LAYOUT);
    this.weigh(1);
  }

  /** The new light becomes the first, and the last one the second. */
  store({ layout, ...texels }: Atlas): void {
    this.samplers.reverse();
    Object.assign(this.textures.reverse()[0], texels).version++;
    this.uniforms.copyWithin(LAYOUT, 0).set(layout);
    this.weigh(1);
  }

  /** Gives the first texture a share of the light, and the second the rest. */
  protected weigh(share: number): void {
    this.uniforms[2 * LAYOUT - 1] = 1 - share;
  }

  private layout(slot: number): FieldLayout {
    const u = this.uniforms;
    const row = (at: number): FieldLayout['near'] => vec4(u[(at += slot * LAYOUT)], u[at + 1], u[at + 2], u[at + 3]);
    return { near: row(0), middle: row(4), far: row(8), world: row(12), slices: row(16), shape: row(20) };
  }

  /** `fetchField` on the CPU. */
  fetch(position: Vec3, normal: Vec3): FieldSample {
    return fetchField(this.samplers[0], this.layout(0), this.samplers[1], this.layout(1), position, normal);
  }

  /** Writes the means over all directions: direct sky, sky scatter RGB, sun scatter RGB, and the sun's transmittance. */
  meanLight(x: number, y: number, z: number, target: Float32Array): void {
    const { sky, skyScatter, sunScatter, sun } = this.sample([x, y, z], [0, 0, 0]);
    target.set([sky, ...skyScatter, ...sunScatter, sun]);
  }

  /** The light on a surface at `position` that faces the unit vector `normal`, exactly as a shader reads it. */
  sample(position: Point, normal: Point = [0, 1, 0]): Light {
    const facing = vec3(...normal);
    const field = this.fetch(vec3(...position), facing);
    const rgb = ({ x, y, z }: Vec3): Rgb => [x, y, z];
    return {
      sky: fieldSky(field, facing),
      skyScatter: rgb(fieldSkyScatter(field, facing)),
      sunScatter: rgb(fieldSunScatter(field, facing)),
      sun: fieldSun(field),
      height: fieldHeight(field),
      ground: fieldGround(field),
    };
  }
}
